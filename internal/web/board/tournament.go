package board

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"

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
	hidesLogs bool
	// histories is by row. splits take much longer to load, so they are kept from one fit to the next.
	histories cache[eloHistory]
	splits    *cache[*botSplits]
}

// progress changes whenever something on a tournament's pages does.
type progress struct {
	leaderboard.Summary
	// structure is a checksum of the format's structure, which is stored a moment after the results.
	structure uint32
	// states changes when an admin renames or stops a bot.
	states string
}

// settings is the part of a tournament's stored settings that the pages show.
type settings struct {
	Format struct{ Kind string }
	Limits struct{ Move string }
}

func (t *tournament) weight() int { return weightOf(t.standings) }

// seedIsPublic reports whether no match that is still to be played has this one's seed.
func (t *tournament) seedIsPublic(m *leaderboard.Match) bool {
	return t.stored.Settled >= m.SeedSharedUntil
}

func loadTournament(ctx context.Context, ledger *leaderboard.Ledger, summary progress, splits *cache[*botSplits]) (t *tournament, err error) {
	t = &tournament{progress: summary, rowOf: map[string]int{}, splits: splits}
	t.stored, err = ledger.Tournament(ctx, summary.Ref)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(t.stored.Settings, &t.Settings); err != nil {
		return nil, fmt.Errorf("reading the settings of %s: %w", summary.Ref, err)
	}
	t.hidesLogs, err = ledger.HidesLogs(ctx, t.stored)
	if err != nil {
		return nil, err
	}
	t.Structure, err = runner.Structure(ctx, ledger, t.stored)
	if err != nil {
		return nil, err
	}
	t.standings, err = ledger.Ranking(ctx, t.stored)
	if err != nil {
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
	now.states, err = b.ledger.States(ctx, summary.ID, 0)
	if err != nil {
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
		return loadTournament(context.WithoutCancel(ctx), b.ledger, now, &b.splits)
	})
}

// requested returns the tournament and the address that a request names.
func (b *board) requested(r *http.Request, v view) (*tournament, address, error) {
	a, err := parseAddress(r, v)
	if err != nil {
		return nil, a, err
	}
	t, err := b.tournament(r.Context(), layout.Name(r, "ref"))
	if err != nil {
		return nil, a, err
	}
	for i, bot := range []botVersion{{a.Bot, a.Version}, {a.Opponent, a.OpponentVersion}} {
		optional := i > 0 || v != botView
		if !t.has(bot) && (bot.name != "" || !optional) {
			return nil, a, missing("The run's standings list its bots.", "%s has no bot %.80q", t.Name, bot.name)
		}
	}
	return t, a, t.checkWhere(a.Where)
}

// has reports whether a bot is in the standings or, if a version is given, whether that has entered.
func (t *tournament) has(bot botVersion) bool {
	if bot.version == "" {
		_, listed := t.rowOf[bot.name]
		return listed
	}
	return slices.ContainsFunc(t.stored.Entrants, func(e leaderboard.Entrant) bool { return botVersion{e.Name, e.Version} == bot })
}

// withTournament serves a request for a tournament's data, unless it is wrong or its answer has not changed.
func (b *board) withTournament(v view, serve func(http.ResponseWriter, *http.Request, *tournament, address) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		t, a, err := b.requested(r, v)
		if err != nil || b.unchanged(w, r, t.progress, t.stored.Settled, b.room(t.Ref)) {
			return err
		}
		return serve(w, r, t, a)
	}
}
