package contest

import (
	"errors"
	"time"

	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/format"
)

// wakeUp has the contest read the database now, and not at its next tick.
func (c *Contest) wakeUp() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// supervise keeps the ladder in step with the database and the clock. It returns nil once the standings are final.
func (c *Contest) supervise() error {
	ended := make(chan error, 1)
	go func() { ended <- c.ladder.Wait() }()
	last := synced{revision: -1}
	for tick := time.Tick(syncEvery); ; {
		if err := c.sync(&last); err != nil && !errors.Is(err, runner.ErrStopped) {
			return err
		}
		select {
		case err := <-ended:
			return err
		case <-tick:
		case <-c.wake:
		}
	}
}

// synced is what the ladder was last told.
type synced struct {
	revision int64
	ending   format.Ending
}

func (c *Contest) sync(last *synced) error {
	stored, err := c.Ledger.Contest(c.ctx)
	if err != nil {
		return err
	}
	if stored.Paused || c.ladder.Tournament().Paused {
		c.restartSettling()
	}
	// The ending comes first, or a ladder that is resumed could stop on an outdated one.
	if ending := c.ending(deadlineOf(stored)); ending != last.ending {
		last.ending, err = ending, c.ladder.End(c.ctx, ending)
	}
	remotesChanged := c.remotesChanged.Swap(false)
	if stored.Revision != last.revision || remotesChanged {
		err = errors.Join(err, c.syncRemotes(), c.syncNames(), c.syncStates(stored.Paused), c.syncRatedMatches())
	}
	last.revision = stored.Revision
	return err
}

// syncNames tells the ladder of accounts that have been renamed in the database.
func (c *Contest) syncNames() error {
	_, stored, err := c.Admin.ladder(c.ctx)
	if err != nil {
		return err
	}
	playing := c.ladder.Tournament().Entrants
	for i, e := range stored.Entrants[:min(len(stored.Entrants), len(playing))] {
		if e.Name != playing[i].Name {
			err = errors.Join(err, c.ladder.Rename(c.ctx, i, e.Name))
		}
	}
	return err
}

func (c *Contest) syncStates(paused bool) error {
	states, err := c.unapplied(c.ctx, c.ladder.Tournament())
	for _, s := range states {
		err = errors.Join(err, c.ladder.SetState(c.ctx, s.Bot, s.State))
	}
	// Any change also has the ladder look at who is connected.
	return errors.Join(err, c.ladder.Pause(c.ctx, paused))
}

func (c *Contest) restartSettling() { c.settlingSince.Store(new(time.Now())) }

// ending holds the end back while a submission that came in time is being checked, or a person's match is open.
func (c *Contest) ending(deadline time.Time) format.Ending {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case !hasCome(deadline) || len(c.busy) > 0 || len(c.ratedMatches) > 0:
		return format.Endless
	case min(time.Since(deadline), time.Since(*c.settlingSince.Load())) < c.Rules.Finals:
		return format.WhenSettled
	}
	return format.AtOnce
}
