package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/config"
)

// admitted is some bots that are fit to enter a ladder.
type admitted struct {
	entrants []leaderboard.Entrant
	roster   *roster
}

// admit checks, versions and tries bots, while the ladder plays on.
func (l *Ladder) admit(ctx context.Context, bots []config.Bot) (admitted, error) {
	tournament := l.config
	tournament.Bots = bots
	plan, err := tournament.Check()
	if err != nil {
		return admitted{}, err
	}
	described, err := describe(plan)
	if err != nil {
		return admitted{}, err
	}
	roster := l.cast.Load().roster.sharing(plan)
	roster.watchFiles(described.manifests)
	return admitted{described.tournament.Entrants, roster}, roster.tryPrograms(ctx)
}

// enter is an [edit].
func (a admitted) enter(t *leaderboard.Tournament, r *roster) error {
	r.grow(len(t.Entrants))
	for i, entrant := range a.entrants {
		if old, err := t.Entrant(entrant.Name); err == nil {
			entrant.State, t.Entrants[old].State = t.Entrants[old].State, leaderboard.Replaced
		}
		index := slices.IndexFunc(t.Entrants, func(e leaderboard.Entrant) bool { return e.Name == entrant.Name && e.Version == entrant.Version })
		if index < 0 {
			index, t.Entrants = len(t.Entrants), append(t.Entrants, entrant)
			r.grow(len(t.Entrants))
		}
		t.Entrants[index].State = entrant.State
		r.place(index, a.roster, i)
	}
	return checkRoom(t)
}

// place puts another roster's bot at an index of this one.
func (r *roster) place(index int, from *roster, bot int) {
	r.plan.Bots[index], r.inline[index], r.programs[index], r.snakes[index] = from.plan.Bots[bot], from.inline[bot], from.programs[bot], from.snakes[bot]
}

func checkRoom(t *leaderboard.Tournament) error {
	listed := slices.DeleteFunc(slices.Clone(t.Entrants), func(e leaderboard.Entrant) bool { return !e.State.Listed() })
	if len(listed) > leaderboard.MaxPoolBots {
		return fmt.Errorf("%s has room for %d bots, not %d", t.Ref(), leaderboard.MaxPoolBots, len(listed))
	}
	return nil
}

// sharing returns a roster of other bots that uses this one's cores and processes, and needs no closing.
func (r *roster) sharing(plan *config.Plan) *roster {
	shared := newRoster(plan, r.options)
	shared.cores, shared.pool, shared.servers, shared.modules = r.cores, r.pool, r.servers, r.modules
	return shared
}

// copy returns a roster that can be changed while this one plays.
func (r *roster) copy() *roster {
	plan := *r.plan
	plan.Bots = slices.Clone(plan.Bots)
	next := r.sharing(&plan)
	next.inline, next.programs, next.snakes = slices.Clone(r.inline), slices.Clone(r.programs), slices.Clone(r.snakes)
	return next
}

// grow adds empty places until there are enough for some bots.
func (r *roster) grow(bots int) {
	for len(r.plan.Bots) < bots {
		r.plan.Bots, r.inline, r.programs = append(r.plan.Bots, config.Bot{}), append(r.inline, nil), append(r.programs, nil)
		r.snakes, r.remote = append(r.snakes, nil), append(r.remote, nil)
	}
}
