package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// ladderLead is how many matches a ladder plans ahead for each that it plays at once.
const ladderLead = 4

// Ladder is a tournament of kind "ladder" that is being played. Its methods are safe for
// concurrent use, and return once the change is on disk. Matches that were already planned,
// a few for each worker or a second's worth, are still played.
type Ladder struct {
	// config has no bots of its own.
	config config.Tournament
	format *format.Ladder
	// scheduler belongs to the goroutine that coordinates, which also makes every change.
	scheduler *scheduler
	// field is the latest, for other goroutines.
	field atomic.Pointer[field]
	// renewing lets one match at a time replace a bot that has changed.
	renewing sync.Mutex
	pace     pace

	stopped chan struct{}
	err     error
}

// ErrStopped is the error of a change to a [Ladder] that is no longer being played.
var ErrStopped = errors.New("the ladder has stopped")

// StartLadder starts or resumes a ladder, enters the tournament's bots, if any, and plays
// until ctx ends. Ratings, states and a pause survive a restart. Each bot keeps its line, and
// plays once it is entered again.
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
	l.config.Bots, l.config.Game.Rules = nil, plan.Game.Rules
	l.config.Game = l.config.Game.WithoutPartners()
	s, err := claimSession(ctx, plan, options)
	if err != nil {
		return nil, err
	}
	dismiss := func(bool) {}
	stop := func() {
		dismiss(l.scheduler != nil && l.scheduler.planner.Done())
		s.close()
		close(l.stopped)
	}
	if err := l.open(ctx, s, plan, &dismiss); err != nil {
		stop()
		return nil, err
	}
	go func() {
		defer stop()
		l.err = options.halt(ctx, plan.Name, l.scheduler.run(ctx, l.field.Load().newLocal(l.play)))
	}()
	return l, nil
}

func (l *Ladder) open(ctx context.Context, s *session, plan *config.Plan, dismiss *func(bool)) error {
	options := s.options
	frozen, began, err := s.begin(ctx, plan)
	if err != nil {
		return err
	}
	f, err := s.admit(ctx, frozen, true)
	if err != nil {
		return err
	}
	first, t := f.bots, began.Tournament
	f.bots, f.plan.Bots, f.tournament = nil, nil, t
	f.renew = func(setup bot.Setup) { l.renew(ctx, setup) }
	planned, err := plan.NewFormat(formatSeed(t.Seed))
	l.format, _ = planned.(*format.Ladder)
	if l.format == nil {
		return errors.Join(err, fmt.Errorf(`%s is not a ladder; set kind = "ladder"`, t.Name))
	}
	l.format.Pace = func() int64 { return int64(options.Concurrency) * l.pace.perSecond() }
	l.format.Lead = func() int {
		if options.Workers != nil {
			return ladderLead * (options.Concurrency + options.Workers.Slots())
		}
		return ladderLead * options.Concurrency
	}
	recorder, err := recorderOf(ctx, s.ledger, t)
	if err != nil {
		return err
	}
	if _, *dismiss, err = f.invite(nil); err != nil {
		return err
	}
	l.scheduler = &scheduler{field: f, recorder: recorder, planner: format.NewPlanner(l.format), changes: make(chan func() error)}
	l.scheduler.planner.Skip(recorder.Settled())
	f = f.clone()
	if err := f.enter(first); err != nil {
		return err
	}
	if err := l.amend(ctx, f, nil); err != nil {
		return err
	}
	began.Tournament, began.Endless = l.Tournament(), true
	options.Notify(began)
	return nil
}

func (l *Ladder) play(ctx context.Context, next Job) (Report, error) {
	// Entrants keep their index, so the latest field can play any job.
	next.field = l.field.Load()
	began, setup := time.Now(), next.Setup()
	result, err := next.field.play(ctx, setup, next.Seats)
	l.pace.add(time.Since(began))
	if errors.Is(err, bot.ErrAway) {
		played, err := next.Report(setup, result, &VoidError{Reason: "a bot had disconnected"})
		played.News = nil
		return played, err
	}
	return next.Report(setup, result, err)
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
func (l *Ladder) Tournament() *leaderboard.Tournament { return l.field.Load().tournament }

// Wait returns why the ladder stopped, once it has, and has stored what it played. That is
// nil if it came to its [Ladder.End].
func (l *Ladder) Wait() error {
	<-l.stopped
	return l.err
}

// SetState disables, disqualifies or reinstates a bot, and has the ratings fitted again.
func (l *Ladder) SetState(ctx context.Context, name string, state leaderboard.State) error {
	if state < leaderboard.Active || state > leaderboard.Disqualified {
		return fmt.Errorf("a bot can be made active, disabled or disqualified, not %d", state)
	}
	return l.change(ctx, func(f *field) error {
		index, err := f.tournament.Entrant(name)
		if err == nil {
			f.tournament.Entrants[index].State = state
		}
		return err
	}, nil)
}

// Pause stops the planning of matches, or with false lets it go on.
func (l *Ladder) Pause(ctx context.Context, paused bool) error {
	return l.change(ctx, func(f *field) error {
		f.tournament.Paused = paused
		return nil
	}, nil)
}

// End says when the ladder is to finish, after which its table is final. A restart forgets it.
func (l *Ladder) End(ctx context.Context, ending format.Ending) error {
	return l.change(ctx, func(*field) error { return nil }, func() { l.format.End(ending) })
}

// edit changes a copy of a ladder's field. After an error the ladder is as it was.
type edit func(*field) error

// change makes an edit, and also has the ladder look at which guests are present. Once the
// edit is stored and before any more is planned, it calls then, if that is set.
func (l *Ladder) change(ctx context.Context, apply edit, then func()) error {
	result := make(chan error, 1)
	work := func() error {
		f := l.scheduler.clone()
		if refused := apply(f); refused != nil {
			result <- refused
			return nil
		}
		err := l.amend(context.WithoutCancel(ctx), f, then)
		result <- err
		return err
	}
	select {
	case l.scheduler.changes <- work:
		return <-result
	case <-l.stopped:
		return ErrStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// amend stores a changed field, and plans with it from now on.
func (l *Ladder) amend(ctx context.Context, f *field, then func()) error {
	s, t := l.scheduler, f.tournament
	if err := s.recorder.Amend(ctx, t.Entrants, t.Paused); err != nil {
		return err
	}
	var members []format.Member
	for i, e := range t.Entrants {
		if e.State.Listed() && !e.IsPerson() {
			bot := f.plan.Bots[i]
			absent := e.State != leaderboard.Active || bot.Name == "" || bot.Guest != nil && !bot.Guest.Present()
			members = append(members, format.Member{Entrant: i, Name: e.Name, Absent: absent})
		}
	}
	s.field = f
	l.field.Store(f)
	if !l.format.Keep(members, t.Paused) {
		results, err := f.ledger.Pairs(ctx, t)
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
