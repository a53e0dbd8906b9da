package board

import (
	"context"
	"io"
	"net/http"

	"github.com/botarena/botarena/internal/scoreboard"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

// data answers with a value as JSON, or with a table as CSV if the request asks for that.
func (b *board) data(w http.ResponseWriter, r *http.Request, name string, value any, rows *table.Table) error {
	asked, err := choice(r, "format", "json", "csv")
	if asked == "csv" {
		b.sendCSV(w, r, name, func(w io.Writer) error { return rows.Write(w, table.CSV) })
	} else if err == nil {
		b.site.JSON(w, r, http.StatusOK, value)
	}
	return err
}

func (b *board) sendCSV(w http.ResponseWriter, r *http.Request, name string, write func(io.Writer) error) {
	layout.Attach(w, name+".csv", "text/csv; charset=utf-8")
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
