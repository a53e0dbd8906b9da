package board

import (
	"context"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/botarena/botarena/internal/scoreboard"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
)

func (b *board) sendCSV(w http.ResponseWriter, r *http.Request, name string, write func(io.Writer) error) {
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + ".csv"}))
	if err := write(w); err != nil {
		if r.Context().Err() == nil {
			b.site.Log.Error("a download failed", "route", r.Pattern, "error", err)
		}
		// Breaking the connection keeps half a file from passing for a whole one.
		panic(http.ErrAbortHandler)
	}
}

// writeMatchesCSV leaves out the matches whose seeds are still private.
func (t *tournament) writeMatchesCSV(ctx context.Context, w io.Writer, ledger *leaderboard.Ledger, filter leaderboard.Filter) error {
	public := func(yield func(leaderboard.Match, error) bool) {
		for m, err := range t.matches(ctx, ledger, filter) {
			if (err != nil || t.seedIsPublic(&m)) && !yield(m, err) {
				return
			}
		}
	}
	_, err := scoreboard.WriteMatches(w, t.stored, public, table.CSV)
	return err
}

func newSheet(titles string) *table.Table { return table.New(strings.Fields(titles)...) }

func (l *listing) writeCSV(w io.Writer) error {
	s := newSheet("id ref name run pool game players bots planned matches finished created")
	for _, t := range l.Tournaments {
		s.Add(t.ID, t.Ref, t.Name, t.Run, t.Pool, t.Game, t.Players, t.Bots, t.Planned, t.Matches, t.Finished, t.Created.Format(time.RFC3339))
	}
	return s.Write(w, table.CSV)
}

func pairsCSV(pairs []pair) func(io.Writer) error {
	return func(w io.Writer) error {
		s := newSheet("bot opponent wins draws losses version opponent_version")
		for _, p := range pairs {
			s.Add(p.Bot, p.Opponent, p.Wins, p.Draws, p.Losses, p.Version, p.OpponentVersion)
		}
		return s.Write(w, table.CSV)
	}
}

func (b *bot) writeCSV(w io.Writer) error {
	s := newSheet("opponent seat wins draws losses points")
	for _, o := range b.Opponents {
		s.Add(o.Name, "", o.Wins, o.Draws, o.Losses, scoreboard.Points(o.Points))
	}
	for i, seat := range b.BySeat {
		s.Add("", i, seat.Wins, seat.Draws, seat.Losses, scoreboard.Points(seat.Points))
	}
	return s.Write(w, table.CSV)
}

func (b *bot) writeHistoryCSV(w io.Writer) error {
	s := newSheet("match elo")
	for _, p := range b.History {
		s.Add(p.Match, p.Elo)
	}
	return s.Write(w, table.CSV)
}
