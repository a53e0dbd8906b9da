package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// Enter adds bots, or new versions that replace the old ones of the same names and
// take over their states. A version that was entered before gets its results back. If a bot
// is refused, with a [*config.Error] or a [*bot.StartError], none is entered.
func (l *Ladder) Enter(ctx context.Context, bots ...config.Bot) error {
	tournament, current := l.config, l.field.Load()
	tournament.Bots = bots
	plan, err := tournament.Check()
	if err != nil {
		return err
	}
	frozen, err := current.freeze(ctx, plan, current.tournament)
	if err != nil {
		return err
	}
	admitted, err := current.admit(ctx, frozen, true)
	if err != nil {
		return err
	}
	return l.change(ctx, func(f *field) error { return f.enter(admitted.bots) }, nil)
}

// enter is an [edit].
func (f *field) enter(bots []*bot.Bot) error {
	t := f.tournament
	f.place(len(t.Entrants)-1, nil)
	for _, b := range bots {
		entrant := entrantOf(b.Frozen)
		if old, err := t.Entrant(entrant.Name); err == nil {
			entrant.State, t.Entrants[old].State = t.Entrants[old].State, leaderboard.Replaced
		}
		index := slices.IndexFunc(t.Entrants, func(e leaderboard.Entrant) bool { return e.Name == entrant.Name && e.Version == entrant.Version })
		if index < 0 {
			index, t.Entrants = len(t.Entrants), append(t.Entrants, entrant)
		}
		t.Entrants[index].State = entrant.State
		f.place(index, b)
	}
	return checkRoom(t)
}

// Rename gives an entrant, by its index, the name that the ledger now has for it.
func (l *Ladder) Rename(ctx context.Context, entrant int, name string) error {
	return l.change(ctx, func(f *field) error {
		f.tournament.Entrants[entrant].Name = name
		if old := f.bots[entrant]; old != nil {
			renamed := *old
			renamed.Frozen = new(*old.Frozen)
			renamed.Name = name
			f.place(entrant, &renamed)
		}
		return nil
	}, nil)
}

func checkRoom(t *leaderboard.Tournament) error {
	listed := slices.DeleteFunc(slices.Clone(t.Entrants), func(e leaderboard.Entrant) bool { return !e.State.Listed() })
	if len(listed) > leaderboard.MaxPoolBots {
		return fmt.Errorf("%s has room for %d bots, not %d", t.Ref(), leaderboard.MaxPoolBots, len(listed))
	}
	return nil
}

// renew enters a new version of each bot whose files outside its copy have changed, as when its
// interpreter is upgraded. One that no longer starts stops playing.
func (l *Ladder) renew(ctx context.Context, setup bot.Setup) {
	l.renewing.Lock()
	defer l.renewing.Unlock()
	for _, seat := range setup.Seats {
		f := l.field.Load()
		i := slices.IndexFunc(f.bots, func(b *bot.Bot) bool { return b != nil && slices.Contains(b.Members(), seat.Bot) })
		if i < 0 || f.tournament.Entrants[i].State == leaderboard.Replaced || seat.Bot.Folder.Check() == nil {
			continue
		}
		stale := f.bots[i]
		err := l.Enter(ctx, stale.Asked())
		if err != nil && ctx.Err() == nil && !errors.Is(err, ErrStopped) {
			f.options.Notify(Notice(fmt.Sprintf("%s has stopped playing: %v", stale.Name, err)))
			_ = l.change(ctx, func(f *field) error { f.plan.Bots[i] = config.Bot{}; return nil }, nil)
		}
	}
}
