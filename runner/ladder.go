package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// ladderLead is how many matches a ladder plans ahead for each that it plays at once.
const ladderLead = 4

// Ladder is a tournament of kind "ladder" that is being played. Its methods are safe for
// concurrent use, and return once the change is on disk. Matches that were already planned,
// a few for each worker or a second's worth, are still played.
type Ladder struct {
	// config has no bots.
	config config.Tournament
	ledger *leaderboard.Ledger
	format *format.Ladder
	// schedule belongs to the goroutine that coordinates, which also makes every change.
	schedule *schedule
	// cast is the latest, for other goroutines. Entrants keep their index, so it can play any job.
	cast atomic.Pointer[cast]
	pace pace

	stopped chan struct{}
	err     error
}

// ErrStopped is the error of a change to a [Ladder] that is no longer being played.
var ErrStopped = errors.New("the ladder has stopped")

// StartLadder starts or resumes a ladder, enters the tournament's bots, if any, and plays
// until ctx ends. Ratings, states and a pause survive a restart, but the ledger does not
// hold the bots themselves: each one keeps its line, and plays once it is entered again.
func StartLadder(ctx context.Context, tournament config.Tournament, options Options) (*Ladder, error) {
	options = options.withDefaults()
	plan, err := tournament.Check()
	if err != nil {
		return nil, err
	}
	if plan.Contest != nil {
		problem := config.Problem{Key: "contest", Message: `a contest needs its site; start it with "botarena serve" in place of "run"`}
		return nil, &config.Error{File: plan.File, Problems: []config.Problem{problem}}
	}
	l := &Ladder{config: tournament, stopped: make(chan struct{})}
	l.config.Bots, plan.Bots = nil, nil
	wanted, err := describe(plan)
	if err != nil {
		return nil, err
	}
	ledger, closeLedger, err := claim(ctx, options.Database, plan.Name)
	if err != nil {
		return nil, err
	}
	l.ledger = ledger
	roster := newRoster(plan, options)
	stop := func() {
		roster.close(l.schedule != nil && l.schedule.planner.Done())
		closeLedger()
		close(l.stopped)
	}
	if err := l.open(ctx, wanted, roster, tournament.Bots); err != nil {
		stop()
		return nil, err
	}
	go func() {
		defer stop()
		l.err = options.halt(ctx, plan.Name, l.schedule.run(ctx, roster.newPool(l.play)))
	}()
	return l, nil
}

func (l *Ladder) open(ctx context.Context, wanted *description, roster *roster, bots []config.Bot) error {
	options := roster.options
	l.cast.Store(&cast{roster: roster})
	first, err := l.admit(ctx, bots)
	if err != nil {
		return err
	}
	began, err := wanted.choose(ctx, l.ledger, options.Fresh)
	if err != nil {
		return err
	}
	t := began.Tournament
	plan, err := wanted.plan.NewFormat(formatSeed(t.Seed))
	if l.format, _ = plan.(*format.Ladder); l.format == nil {
		return errors.Join(err, fmt.Errorf(`%s is not a ladder; set kind = "ladder"`, t.Name))
	}
	l.format.Pace = func() int64 { return int64(options.Concurrency) * l.pace.perSecond() }
	l.format.Lead = func() int {
		if options.Workers != nil {
			return ladderLead * (options.Concurrency + options.Workers.Slots())
		}
		return ladderLead * options.Concurrency
	}
	recorder, err := recorderOf(ctx, l.ledger, t)
	if err != nil {
		return err
	}
	l.schedule = &schedule{
		cast: &cast{roster, t}, recorder: recorder, options: options,
		planner: format.NewPlanner(l.format), changes: make(chan func() error),
	}
	l.schedule.planner.Skip(recorder.Settled())
	if err := l.amend(ctx, first.enter, nil); err != nil {
		return err
	}
	if options.Host != nil {
		if err := options.Host.Open(roster.plan); err != nil {
			return err
		}
	}
	began.Tournament, began.Endless = l.Tournament(), true
	options.Notify(began)
	return nil
}

func (l *Ladder) play(ctx context.Context, next Job) (Report, error) {
	began := time.Now()
	played, err := l.cast.Load().play(ctx, next)
	l.pace.add(time.Since(began))
	if !errors.Is(err, ErrAway) {
		return played, err
	}
	played.Match = next.unplayed()
	played.Match.Void = "a bot had disconnected"
	return played, nil
}

// pace is a moving mean of the time that a match takes. It follows a rise at once, since a
// long queue of slow matches would hold up every change.
type pace struct{ mean atomic.Int64 }

func (p *pace) add(took time.Duration) {
	mean := p.mean.Load()
	p.mean.Store(max(mean+(int64(took)-mean)/32, int64(took)/4))
}

func (p *pace) perSecond() int64 {
	if mean := p.mean.Load(); mean > 0 {
		return int64(time.Second) / mean
	}
	return 0
}

// Tournament returns the ladder with its entrants as they are now, for the ledger's
// questions. Its counts of matches are those at the start.
func (l *Ladder) Tournament() *leaderboard.Tournament { return l.cast.Load().tournament }

// Wait returns why the ladder stopped, once it has, and has stored what it played. That is
// nil if it came to its [Ladder.End].
func (l *Ladder) Wait() error {
	<-l.stopped
	return l.err
}

// Enter adds bots, or new versions that replace the old ones of the same names and
// take over their states. A version that was entered before gets its results back. If a bot
// is refused, with a [*config.Error] or a [*StartError], none is entered.
func (l *Ladder) Enter(ctx context.Context, bots ...config.Bot) error {
	admitted, err := l.admit(ctx, bots)
	if err != nil {
		return err
	}
	return l.change(ctx, admitted.enter, nil)
}

// SetState disables, disqualifies or reinstates a bot, and has the ratings fitted again.
func (l *Ladder) SetState(ctx context.Context, name string, state leaderboard.State) error {
	if state < leaderboard.Active || state > leaderboard.Disqualified {
		return fmt.Errorf("a bot can be made active, disabled or disqualified, not %d", state)
	}
	return l.change(ctx, func(t *leaderboard.Tournament, _ *roster) error {
		index, err := t.Entrant(name)
		if err == nil {
			t.Entrants[index].State = state
		}
		return err
	}, nil)
}

// Pause stops the planning of matches, or with false lets it go on.
func (l *Ladder) Pause(ctx context.Context, paused bool) error {
	return l.change(ctx, func(t *leaderboard.Tournament, _ *roster) error {
		t.Paused = paused
		return nil
	}, nil)
}

// End says when the ladder is to finish, after which its table is final. A restart forgets it.
func (l *Ladder) End(ctx context.Context, ending format.Ending) error {
	return l.change(ctx, func(*leaderboard.Tournament, *roster) error { return nil }, func() { l.format.End(ending) })
}

// edit changes copies of a ladder's tournament and roster.
type edit func(*leaderboard.Tournament, *roster) error

// refusal is an edit's own error, after which the ladder is as it was.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// change makes an edit, and also has the ladder look at which guests are present. Once the
// edit is stored and before any more is planned, it calls then, if that is set.
func (l *Ladder) change(ctx context.Context, apply edit, then func()) error {
	result := make(chan error, 1)
	work := func() error {
		err := l.amend(context.WithoutCancel(ctx), apply, then)
		result <- err
		if _, harmless := errors.AsType[refusal](err); harmless {
			return nil
		}
		return err
	}
	select {
	case l.schedule.changes <- work:
		return <-result
	case <-l.stopped:
		return ErrStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *Ladder) amend(ctx context.Context, apply edit, then func()) error {
	s := l.schedule
	t := *s.tournament
	t.Entrants = slices.Clone(t.Entrants)
	roster := s.roster.copy()
	if err := apply(&t, roster); err != nil {
		return refusal{err}
	}
	if err := s.recorder.Amend(ctx, t.Entrants, t.Paused); err != nil {
		return err
	}
	var members []format.Member
	for i, e := range t.Entrants {
		if e.State.Listed() && !e.IsPerson() {
			bot := roster.plan.Bots[i]
			absent := e.State != leaderboard.Active || bot.Name == "" || bot.Guest != nil && !bot.Guest.Present()
			members = append(members, format.Member{Entrant: i, Name: e.Name, Absent: absent})
		}
	}
	s.cast = &cast{roster, &t}
	l.cast.Store(s.cast)
	if !l.format.Keep(members, t.Paused) {
		results, err := l.ledger.Pairs(ctx, &t)
		if err != nil {
			return err
		}
		l.format.Set(members, results, t.Paused)
	}
	if then != nil {
		then()
	}
	s.planner.Fill()
	return nil
}
