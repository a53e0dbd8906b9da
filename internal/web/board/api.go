package board

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/report"
)

// How many matches one JSON answer holds. CSV has no limit, since it is written as it is read.
const (
	defaultLimit = 100
	maxLimit     = 1000
)

// data answers with a value as JSON, or with what writeCSV writes if the request asks for that.
func (b *board) data(w http.ResponseWriter, r *http.Request, name string, value func() (any, error), writeCSV func(io.Writer) error) error {
	asked, err := choice(r, "format", "json", "csv")
	if err != nil {
		return err
	}
	if asked == "csv" {
		b.sendCSV(w, r, name, writeCSV)
		return nil
	}
	v, err := value()
	if err == nil {
		b.site.JSON(w, r, http.StatusOK, v)
	}
	return err
}

// ready is the value of an answer that needs no more work.
func ready(v any) func() (any, error) { return func() (any, error) { return v, nil } }

func (b *board) indexData(w http.ResponseWriter, r *http.Request) error {
	list, err := b.list(r, 0)
	if err != nil {
		return err
	}
	pools, err := b.ledger.Pools(r.Context())
	if err != nil || b.unchanged(w, r, pools, list) {
		return err
	}
	return b.data(w, r, "tournaments", ready(struct {
		Games []leaderboard.PoolSummary `json:"games"`
		*listing
	}{pools, list}), list.writeCSV)
}

func standingsCSV(s *leaderboard.Standings) func(io.Writer) error {
	return func(w io.Writer) error { return report.Standings(w, s, report.CSV) }
}

func (b *board) poolData(w http.ResponseWriter, r *http.Request, p *pool, list *listing) error {
	return b.data(w, r, p.Game+"-standings", ready(struct {
		Game  leaderboard.PoolSummary `json:"game"`
		Rows  []leaderboard.Row       `json:"standings"`
		Notes []string                `json:"notes,omitempty"`
		*listing
	}{p.PoolSummary, p.standings.Rows, p.standings.Notes, list}), standingsCSV(p.standings))
}

func (b *board) tournamentData(w http.ResponseWriter, r *http.Request, t *tournament, _ place) error {
	return b.data(w, r, t.Ref+"-standings", ready(t.document(b.room(t.Ref))), standingsCSV(t.standings))
}

// document returns the tournament as the API shows it: its standings, with a few more fields.
func (t *tournament) document(room string) any {
	return struct {
		Ref       string            `json:"ref"`
		Pool      int64             `json:"pool"`
		Game      string            `json:"game"`
		Players   int               `json:"players"`
		Config    json.RawMessage   `json:"config"`
		Format    string            `json:"format"`
		Room      string            `json:"room"`
		Structure *format.Structure `json:"structure"`
		*leaderboard.Standings
	}{t.Ref, t.Pool, t.Game, t.Players, t.stored.Pool.Config, t.Settings.Format.Kind, room, t.Structure, t.standings}
}

func (b *board) poolCrosstable(w http.ResponseWriter, r *http.Request, p *pool, _ *listing) error {
	return b.crosstableData(w, r, p.Game, p.standings)
}

func (b *board) tournamentCrosstable(w http.ResponseWriter, r *http.Request, t *tournament, _ place) error {
	return b.crosstableData(w, r, t.Ref, t.standings)
}

// pair holds the results of the higher-ranked of two bots against the other.
type pair struct {
	Bot             string `json:"bot"`
	Version         string `json:"version"`
	Opponent        string `json:"opponent"`
	OpponentVersion string `json:"opponent_version"`
	leaderboard.Record
}

// crosstableData answers with the pairs of one page of the standings, which bounds its size.
func (b *board) crosstableData(w http.ResponseWriter, r *http.Request, name string, s *leaderboard.Standings) error {
	page, err := positive(r, "page")
	if err != nil {
		return err
	}
	first, end, err := pageOf(s, page)
	if err != nil {
		return err
	}
	pairs := []pair{}
	for i := first; i < end; i++ {
		for j := i + 1; j < len(s.Rows); j++ {
			if record := s.Cross[i][j]; record != (leaderboard.Record{}) {
				pairs = append(pairs, pair{s.Rows[i].Name, s.Rows[i].Version, s.Rows[j].Name, s.Rows[j].Version, record})
			}
		}
	}
	return b.data(w, r, name+"-crosstable", ready(map[string]any{"pairs": pairs, "pages": pageCount(s)}), pairsCSV(pairs))
}

func (b *board) botData(w http.ResponseWriter, r *http.Request, t *tournament, p place) error {
	found, err := t.bot(r.Context(), b.ledger, p.Bot)
	if err != nil {
		return err
	}
	return b.data(w, r, t.Ref+"-"+p.Bot, ready(found), found.writeCSV)
}

func (b *board) historyData(w http.ResponseWriter, r *http.Request, t *tournament, p place) error {
	found, err := t.bot(r.Context(), b.ledger, p.Bot)
	if err != nil {
		return err
	}
	return b.data(w, r, t.Ref+"-"+p.Bot+"-history", ready(map[string]any{"history": found.History}), found.writeHistoryCSV)
}

// publicMatch is a match whose seed is null while it is private.
type publicMatch struct {
	*leaderboard.Match
	Seed *int64 `json:"seed"`
}

func (b *board) matchesData(w http.ResponseWriter, r *http.Request, t *tournament, p place) error {
	limit, err := positive(r, "limit")
	if err != nil {
		return err
	}
	if limit > maxLimit {
		return badValue("limit", strconv.FormatInt(limit, 10), fmt.Sprintf("Ask for at most %d and follow next, or take them all with format=csv.", maxLimit))
	}
	return b.data(w, r, t.Ref+"-matches", func() (any, error) {
		matches, next, err := t.readMatches(r.Context(), b.ledger, p, cmp.Or(int(limit), defaultLimit))
		public := make([]publicMatch, len(matches))
		for i := range matches {
			if public[i].Match = &matches[i]; t.seedIsPublic(&matches[i]) {
				public[i].Seed = &matches[i].Seed
			}
		}
		return map[string]any{"matches": public, "next": next}, err
	}, func(w io.Writer) error { return t.writeMatchesCSV(r.Context(), w, b.ledger, p.filter(int(limit))) })
}
