package board

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

// FrontPage is the file of an export that holds the tournament's own page.
const FrontPage = "index.html"

// Export describes a tournament's pages as files. Paths are from the export's root.
type Export struct {
	// ReplayPages holds, by match, the page that plays it, which the caller writes.
	ReplayPages map[int64]string
	// Pruned counts the matches that have lost their replays.
	Pruned int
	// ReplayFiles is a pattern that matches the replay files, which the caller writes
	// too. It is empty if there are none.
	ReplayFiles string
	// Create stores what write writes as a new file.
	Create func(path string, write func(io.Writer) error) error
}

// staticSite names a file for each page that is linked to, and so finds all pages to write.
type staticSite struct {
	Export
	files map[place]string
	queue []place
}

func (s *staticSite) file(p place) string {
	if s.files[p] == "" {
		s.files[p] = fmt.Sprintf("pages/%d.html", len(s.files))
		s.queue = append(s.queue, p)
	}
	return s.files[p]
}

// Write writes a finished tournament's pages, which publish its master seed, and its tables
// as tournament.json, standings.csv and matches.csv. The pages need [Files] and [layout.Files].
func (e Export) Write(ctx context.Context, site *layout.Site, ledger *leaderboard.Ledger, ref string) error {
	summary, err := ledger.Summary(ctx, ref)
	if err != nil {
		return err
	}
	if !summary.Finished {
		return fmt.Errorf("%s is not finished, so its seeds are private; play it to the end first, or if it is a contest, close it and wait until its table is final", summary.Ref)
	}
	t, err := loadTournament(ctx, ledger, progress{Summary: summary})
	if err != nil {
		return err
	}
	for path, write := range map[string]func(io.Writer) error{
		"tournament.json": func(w io.Writer) error { return json.NewEncoder(w).Encode(t.document("")) },
		"standings.csv":   standingsCSV(t.standings),
		"matches.csv":     func(w io.Writer) error { return t.writeMatchesCSV(ctx, w, ledger, leaderboard.Filter{}) },
	} {
		if err := e.Create(path, write); err != nil {
			return err
		}
	}
	return e.writePages(ctx, site, ledger, t)
}

func (e Export) writePages(ctx context.Context, site *layout.Site, ledger *leaderboard.Ledger, t *tournament) error {
	s := &staticSite{Export: e, files: map[place]string{{}: FrontPage}, queue: []place{{}}}
	for i := 0; i < len(s.queue); i++ {
		path := s.files[s.queue[i]]
		root := layout.RootOf(path)
		page, err := visit{ledger: ledger, Tournament: t, Place: s.queue[i], Links: links{root, t.Ref, s}}.page(ctx)
		if err != nil {
			return err
		}
		if err := e.Create(path, func(w io.Writer) error { return site.Write(w, root, page) }); err != nil {
			return err
		}
	}
	return nil
}

// proof is what the front page of an export says about checking it.
type proof struct {
	Seed        int64
	Entrants    []leaderboard.Entrant
	ReplayFiles string
	Pruned      int
}

// Proof returns nil unless the page is part of an export.
func (v visit) Proof() *proof {
	if v.Links.static == nil {
		return nil
	}
	return &proof{v.Tournament.stored.Seed, v.Tournament.stored.Entrants, v.Links.static.ReplayFiles, v.Links.static.Pruned}
}
