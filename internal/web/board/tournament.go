package board

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/format"
)

// tournament is a tournament as it was last fitted. Visitors share it, so it never changes.
type tournament struct {
	progress
	stored    *leaderboard.Tournament
	standings *leaderboard.Standings
	// rowOf finds a bot in the standings by name.
	rowOf     map[string]int
	Settings  settings
	Structure *format.Structure
}

// progress changes whenever something on a tournament's pages does.
type progress struct {
	leaderboard.Summary
	// structure is a checksum of the format's structure, which is stored a moment after the results.
	structure uint32
	// states changes with an admin's rulings.
	states string
}

// settings is the part of a tournament's stored settings that the pages show.
type settings struct {
	Format struct{ Kind string }
	Limits struct{ Move string }
}

func (t *tournament) weight() int { return len(t.rowOf) * len(t.rowOf) }

// seedIsPublic reports whether no match that is still to be played has this one's seed.
func (t *tournament) seedIsPublic(m *leaderboard.Match) bool {
	return t.stored.Settled >= m.SeedSharedUntil
}

func loadTournament(ctx context.Context, ledger *leaderboard.Ledger, summary progress) (t *tournament, err error) {
	t = &tournament{progress: summary, rowOf: map[string]int{}}
	if t.stored, err = ledger.Tournament(ctx, summary.Ref); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(t.stored.Settings, &t.Settings); err != nil {
		return nil, fmt.Errorf("reading the settings of %s: %w", summary.Ref, err)
	}
	if t.Structure, err = runner.Structure(ctx, ledger, t.stored); err != nil {
		return nil, err
	}
	if t.standings, err = ledger.Ranking(ctx, t.stored); err != nil {
		return nil, err
	}
	// Matches may have been stored since the summary was read, and the counts must match the table.
	t.Matches, t.Planned = t.standings.Matches, t.standings.Planned
	for i, row := range t.standings.Rows {
		t.rowOf[row.Name] = i
	}
	return t, nil
}

func (b *board) tournament(ctx context.Context, ref string) (*tournament, error) {
	summary, err := b.ledger.Summary(ctx, ref)
	if errors.Is(err, leaderboard.ErrNotFound) {
		return nil, missing("The leaderboards list every tournament.", "There is no tournament %.80q", ref)
	} else if err != nil {
		return nil, err
	}
	now := progress{Summary: summary}
	if now.states, err = b.ledger.States(ctx, summary.ID, 0); err != nil {
		return nil, err
	}
	if !summary.Finished {
		structure, err := b.ledger.Structure(ctx, &leaderboard.Tournament{ID: summary.ID, Name: summary.Name, Run: summary.Run})
		if err != nil {
			return nil, err
		}
		now.structure = crc32.ChecksumIEEE(structure)
	}
	return b.tournaments.get(summary.ID, now, summary.Finished, func() (*tournament, error) {
		// Others wait for this fit too, so it goes on if this visitor leaves.
		return loadTournament(context.WithoutCancel(ctx), b.ledger, now)
	})
}

// withTournament serves a request about a tournament, unless it is wrong or its answer has not changed.
func (b *board) withTournament(v view, serve func(http.ResponseWriter, *http.Request, *tournament, place) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		p, err := parsePlace(r, v)
		if err != nil {
			return err
		}
		t, err := b.tournament(r.Context(), layout.Name(r, "ref"))
		if err != nil {
			return err
		}
		for _, name := range []string{p.Bot, p.Opponent} {
			if _, known := t.rowOf[name]; !known && (name != "" || v == botView && p.Bot == "") {
				return missing("The tournament's standings list its bots.", "%s has no bot %.80q", t.Name, name)
			}
		}
		if b.unchanged(w, r, t.progress, t.stored.Settled, b.room(t.Ref)) {
			return nil
		}
		return serve(w, r, t, p)
	}
}

func (b *board) tournamentPage(w http.ResponseWriter, r *http.Request, t *tournament, p place) error {
	v := visit{ledger: b.ledger, Tournament: t, Place: p, Links: links{root: layout.Root(r), ref: t.Ref}, Room: b.room(t.Ref)}
	page, err := v.page(r.Context())
	if err == nil {
		b.render(w, r, page, !t.Finished)
	}
	return err
}

// visit is one look at one of a tournament's pages, from a browser or for an export.
type visit struct {
	ledger     *leaderboard.Ledger
	Tournament *tournament
	Place      place
	Links      links
	Room       string
}

func (v visit) page(ctx context.Context) (layout.Page, error) {
	switch v.Place.view {
	case botView:
		return v.botPage(ctx)
	case matchList:
		list, err := v.matches(ctx)
		return newPage("matches", "Matches · "+v.Tournament.Name, list), err
	}
	return v.overviewPage(ctx)
}

// recentMatches is how many matches a tournament's own page lists.
const recentMatches = 8

func (v visit) overviewPage(ctx context.Context) (layout.Page, error) {
	t := v.Tournament
	ratings, err := newTable(t.standings, v.Place.page, tournamentLinks{v.Links, t.standings.Rows})
	if err != nil {
		return layout.Page{}, err
	}
	ratings.Downloads = v.Links.downloads(place{})
	// The status has its own place at the top of the page.
	ratings.Notes = slices.DeleteFunc(slices.Clone(ratings.Notes), func(note string) bool {
		return t.Structure.Status != "" && strings.Contains(note, t.Structure.Status)
	})
	recent, _, err := v.readMatches(ctx, place{}, recentMatches)
	return newPage("tournament", t.Name, struct {
		visit
		Table   *standingsView
		Stages  []stageView
		Recent  []matchRow
		Options []option
	}{v, ratings, v.stages(ratings.Pages), recent, poolOptions(t.stored.Pool)}), err
}

// Status returns the tournament's progress, for the templates.
func (v visit) Status() listed {
	return listed{Summary: v.Tournament.Summary, Room: v.Room}
}

// tournamentLinks leads from a tournament's table to its other pages.
type tournamentLinks struct {
	links
	rows []leaderboard.Row
}

func (l tournamentLinks) row(i int, result, fault string) string {
	return l.to(place{view: botView, Bot: l.rows[i].Name, Result: result, Fault: fault})
}

func (l tournamentLinks) pair(i, j int) string { return l.Matches(l.rows[i].Name, l.rows[j].Name) }

func (l tournamentLinks) page(n int64) string {
	if n == 1 {
		n = 0
	}
	return l.to(place{page: n})
}
