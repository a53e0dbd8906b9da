package board

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/botarena/botarena/internal/scoreboard"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
)

// How many matches one JSON answer holds. CSV has no limit, since it is written as it is read.
const (
	defaultLimit = 100
	maxLimit     = 1000
)

func (b *board) indexData(w http.ResponseWriter, r *http.Request) error {
	list, err := b.list(r, 0)
	if err != nil {
		return err
	}
	pools, err := b.ledger.Pools(r.Context())
	if err != nil || b.unchanged(w, r, pools, list) {
		return err
	}
	rows := table.New("id", "ref", "name", "run", "pool", "game", "players", "bots", "planned", "matches", "finished", "created")
	for _, t := range list.Tournaments {
		rows.Add(t.ID, t.Ref, t.Name, t.Run, t.Pool, t.Game, t.Players, t.Bots, t.Planned, t.Matches, t.Finished, t.Created.Format(time.RFC3339))
	}
	return b.data(w, r, "tournaments", struct {
		Games []leaderboard.PoolSummary `json:"games"`
		*listing
	}{pools, list}, rows)
}

func (b *board) poolData(w http.ResponseWriter, r *http.Request, p *poolResults, list *listing) error {
	return b.data(w, r, p.Game+"-standings", struct {
		Game  leaderboard.PoolSummary `json:"game"`
		Rows  []leaderboard.Row       `json:"standings"`
		Notes []string                `json:"notes,omitempty"`
		*listing
	}{p.PoolSummary, p.standings.Rows, p.standings.Notes, list}, scoreboard.Data(p.standings))
}

func (b *board) tournamentData(w http.ResponseWriter, r *http.Request, t *tournament, _ address) error {
	return b.data(w, r, t.Ref+"-standings", t.document(b.room(t.Ref)), scoreboard.Data(t.standings))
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

func (b *board) poolCrosstable(w http.ResponseWriter, r *http.Request, p *poolResults, _ *listing) error {
	return b.crosstableData(w, r, p.Game, p.standings)
}

func (b *board) tournamentCrosstable(w http.ResponseWriter, r *http.Request, t *tournament, _ address) error {
	return b.crosstableData(w, r, t.Ref, t.standings)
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
	pairs := table.New("bot", "opponent", "wins", "draws", "losses", "version", "opponent_version")
	for i := first; i < end; i++ {
		for j := i + 1; j < len(s.Rows); j++ {
			if record := s.Cross[i][j]; record != (leaderboard.Record{}) {
				pairs.Add(s.Rows[i].Name, s.Rows[j].Name, record.Wins, record.Draws, record.Losses, s.Rows[i].Version, s.Rows[j].Version)
			}
		}
	}
	return b.data(w, r, name+"-crosstable", map[string]any{"pairs": pairs, "pages": pageCount(s)}, pairs)
}

func (b *board) botData(w http.ResponseWriter, r *http.Request, t *tournament, p address) error {
	found, err := t.bot(r.Context(), b.ledger, p.Bot)
	if err != nil {
		return err
	}
	rows := table.New("opponent", "seat", "wins", "draws", "losses", "points")
	for _, o := range found.Opponents {
		rows.Add(o.Name, nil, o.Wins, o.Draws, o.Losses, scoreboard.Points(o.Points))
	}
	for i, seat := range found.BySeat {
		rows.Add(nil, i, seat.Wins, seat.Draws, seat.Losses, scoreboard.Points(seat.Points))
	}
	return b.data(w, r, t.Ref+"-"+p.Bot, found, rows)
}

func (b *board) historyData(w http.ResponseWriter, r *http.Request, t *tournament, p address) error {
	found, err := t.bot(r.Context(), b.ledger, p.Bot)
	if err != nil {
		return err
	}
	rows := table.New("match", "elo")
	for _, point := range found.History {
		rows.Add(point.Match, point.Elo)
	}
	return b.data(w, r, t.Ref+"-"+p.Bot+"-history", map[string]any{"history": found.History}, rows)
}

// publicMatch is a match whose seed is null while it is private.
type publicMatch struct {
	*leaderboard.Match
	Seed *int64 `json:"seed"`
}

func (b *board) matchesData(w http.ResponseWriter, r *http.Request, t *tournament, p address) error {
	limit, badLimit := positive(r, "limit")
	if err := cmp.Or(badLimit, checkFilter(p)); err != nil {
		return err
	}
	if limit > maxLimit {
		return badValue("limit", strconv.FormatInt(limit, 10), fmt.Sprintf("Ask for at most %d and follow next, or take them all with format=csv.", maxLimit))
	}
	filter := p.filter()
	filter.After, filter.Limit = p.before, int(limit)
	if r.URL.Query().Get("format") == "csv" {
		b.sendCSV(w, r, t.Ref+"-matches", func(w io.Writer) error { return t.writeMatchesCSV(r.Context(), w, b.ledger, filter) })
		return nil
	}
	matches, next, err := t.readMatches(r.Context(), b.ledger, filter, cmp.Or(filter.Limit, defaultLimit))
	if err != nil {
		return err
	}
	public := make([]publicMatch, len(matches))
	for i := range matches {
		public[i].Match = &matches[i]
		if t.seedIsPublic(&matches[i]) {
			public[i].Seed = &matches[i].Seed
		}
	}
	total, err := b.ledger.Count(r.Context(), t.stored, filter)
	if err != nil {
		return err
	}
	return b.data(w, r, "", map[string]any{"matches": public, "next": next, "total": total}, nil)
}
