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

func checkRoom(t *leaderboard.Tournament) error {
	listed := slices.DeleteFunc(slices.Clone(t.Entrants), func(e leaderboard.Entrant) bool { return !e.State.Listed() })
	if len(listed) > leaderboard.MaxPoolBots {
		return fmt.Errorf("%s has room for %d bots, not %d", t.Ref(), leaderboard.MaxPoolBots, len(listed))
	}
	return nil
}
