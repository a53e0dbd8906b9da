package board

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/botarena/botarena/internal/scoreboard"
	"github.com/botarena/botarena/internal/table"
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

// maxPairSeats is the most seats with which an export has a list of matches for each pair of bots.
// A match is in the list of each of its pairs, so those lists grow with the cube of the seats.
const maxPairSeats = 8

// staticSite names a file for each page that is linked to, and so finds all pages to write.
type staticSite struct {
	Export
	seats int
	files map[address]string
	queue []address
}

func (s *staticSite) file(p address) string {
	if p.Opponent != "" && s.seats > maxPairSeats {
		p = address{view: botView, Bot: p.Bot}
	}
	if s.files[p] == "" {
		s.files[p] = fmt.Sprintf("pages/%d.html", len(s.files))
		s.queue = append(s.queue, p)
	}
	return s.files[p]
}

// Write writes a finished tournament's pages, which publish the run's seed, and its tables
// as tournament.json, standings.csv and matches.csv. The pages need [Files] and [layout.Files].
func (e Export) Write(ctx context.Context, site *layout.Site, ledger *leaderboard.Ledger, ref string) error {
	summary, err := ledger.Summary(ctx, ref)
	if err != nil {
		return err
	}
	if !summary.Finished {
		return fmt.Errorf("%s is not finished, so its seeds are private; play it to the end first, or if it is a contest, close it and wait until its standings are final", summary.Ref)
	}
	t, err := loadTournament(ctx, ledger, progress{Summary: summary}, &cache[*botSplits]{})
	if err != nil {
		return err
	}
	for path, write := range map[string]func(io.Writer) error{
		"tournament.json": func(w io.Writer) error { return json.NewEncoder(w).Encode(t.document("")) },
		"standings.csv":   func(w io.Writer) error { return scoreboard.Data(t.standings).Write(w, table.CSV) },
		"matches.csv":     func(w io.Writer) error { return t.writeMatchesCSV(ctx, w, ledger, leaderboard.Filter{}) },
	} {
		if err := e.Create(path, write); err != nil {
			return err
		}
	}
	return e.writePages(ctx, site, ledger, t)
}

func (e Export) writePages(ctx context.Context, site *layout.Site, ledger *leaderboard.Ledger, t *tournament) error {
	s := &staticSite{Export: e, seats: t.Players, files: map[address]string{{}: FrontPage}, queue: []address{{}}}
	for i := 0; i < len(s.queue); i++ {
		path := s.files[s.queue[i]]
		root := layout.RootOf(path)
		v := pageRequest{ledger, t, s.queue[i], links{root, t.Ref, s}, listed{Summary: t.Summary, Status: leaderboard.Finished}}
		list, err := v.matches(ctx)
		if err != nil {
			return err
		}
		page, err := v.page(ctx, list)
		if err != nil {
			return err
		}
		if err := e.Create(path, func(w io.Writer) error { return site.Write(w, root, page) }); err != nil {
			return err
		}
	}
	return nil
}

// verification is what the front page of an export says about checking it.
type verification struct {
	Seed        int64
	Entrants    *table.Table
	ReplayFiles string
	Pruned      int
}

// Verification returns nil unless the page is part of an export.
func (v pageRequest) Verification() *verification {
	if v.Links.static == nil {
		return nil
	}
	entrants := table.New("Bot", "Kind", "Hash")
	for _, e := range v.Tournament.stored.Entrants {
		entrants.Add(e.Name, e.Kind, e.Version)
	}
	return &verification{v.Tournament.stored.Seed, entrants, v.Links.static.ReplayFiles, v.Links.static.Pruned}
}
