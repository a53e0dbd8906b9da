// Package runner plays tournaments: it takes a [config.Tournament], plays its matches in
// parallel and keeps the results in a [leaderboard.Ledger].
//
// What is left to play follows from the ledger alone, so a run that was stopped in
// any way is resumed by starting it again.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/config"
)

// DefaultDatabase is the database's path unless another is given.
const DefaultDatabase = "botarena.db"

// Options say where and how a tournament is played. None changes its results. The zero
// value is ready to use.
type Options struct {
	// Database is the SQLite file, which is created if need be.
	Database string
	// Cores is the most local bots that think at once. It defaults to the processors
	// that this program may use.
	Cores int
	// SharedCores, if set, takes the place of Cores. Give the same to tournaments that run side by side.
	SharedCores arena.Cores
	// Concurrency is the most matches played at once, beside those that have a person in them.
	// It defaults to Cores or, under a referee, to as many as leave each bot a core.
	Concurrency int
	// Fresh starts a new run even if the last one could be resumed or reused.
	Fresh bool
	// Resume finishes an unfinished run with the files that its programs began with, where these
	// have since changed.
	Resume bool
	// Host, if set, shows the matches and lets connecting bots and people in.
	Host Host
	// Listen is where connecting bots are awaited if there is no Host; see [Listen].
	Listen string
	// Workers, if set, plays matches too. With OnlyWorkers it plays them all: a tournament
	// with a bot that they cannot play is refused, though a ladder plays such a bot here.
	Workers     Workers
	OnlyWorkers bool
	// Executor, if set, is given what would play the matches, and returns what is to
	// play them instead.
	Executor func(local Executor) Executor
	// Notify, if set, is told of each [Event], one at a time. It should be quick.
	Notify func(Event)
}

func (o Options) withDefaults() Options {
	o.Database = cmp.Or(o.Database, DefaultDatabase)
	o.Cores = max(1, cmp.Or(o.Cores, runtime.GOMAXPROCS(0)))
	o.SharedCores = cmp.Or(o.SharedCores, arena.NewCores(o.Cores))
	o.Notify = oneAtATime(o.Notify)
	return o
}

// ErrVoid is wrapped by the error of a run in which the game failed in some matches.
// Such a run returns its standings but is not finished: the next run plays those matches again.
var ErrVoid = errors.New("void matches")

// Run plays a tournament to its end and returns the standings. It resumes the latest
// run of that name if that is unfinished, and only reads it if it is finished. If the
// config or a bot has changed since, a finished run is followed by a new one, and an
// unfinished one is a [*ChangedError].
//
// A bad config is a [*config.Error], and a bot that cannot start a [*bot.StartError].
// When ctx is cancelled, every match that has ended is stored before Run returns. A ladder
// ends only in that way; see [StartLadder].
func Run(ctx context.Context, tournament config.Tournament, options Options) (*leaderboard.Standings, error) {
	options = options.withDefaults()
	plan, err := tournament.Check()
	if err != nil {
		return nil, err
	} else if options.OnlyWorkers && options.Workers == nil {
		return nil, errors.New("nothing would play the matches: OnlyWorkers needs Workers")
	}
	if plan.IsLadder() {
		ladder, err := StartLadder(ctx, tournament, options)
		if err != nil {
			return nil, options.halt(ctx, plan.Name, err)
		}
		return nil, ladder.Wait()
	}
	standings, err := runPlan(ctx, plan, options)
	if standings == nil {
		err = options.halt(ctx, plan.Name, err)
	}
	return standings, err
}

// halt reports an error that has stopped play, and returns it with any advice that there is.
func (o Options) halt(ctx context.Context, tournament string, err error) error {
	if leaderboard.IsFull(err) {
		err = fmt.Errorf("the disk of %s is full, so play has stopped. What was stored is safe: make room and start again to resume (%w)", o.Database, err)
	}
	if err != nil && ctx.Err() == nil {
		o.Notify(Halted{tournament, err})
	}
	return err
}

func runPlan(ctx context.Context, plan *config.Plan, options Options) (*leaderboard.Standings, error) {
	s, err := claimSession(ctx, plan, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	frozen, began, err := s.begin(ctx, plan)
	if err != nil {
		return nil, err
	}
	if !began.Tournament.Finished.IsZero() {
		options.Notify(began)
		err = s.showFinishedRooms(ctx, frozen)
	} else {
		err = s.playRemaining(ctx, frozen, began)
	}
	if err != nil {
		return nil, err
	}
	standings, err := s.ledger.Ranking(ctx, began.Tournament)
	if err == nil && standings.Void > 0 {
		err = fmt.Errorf("%d %w: the game failed in them, so they decide nothing", standings.Void, ErrVoid)
		if !standings.Finished {
			err = fmt.Errorf("%w and the run is not finished. The same command plays them again", err)
		}
	}
	return standings, err
}

// recorderOf stores the tournament first, if it is new.
func recorderOf(ctx context.Context, ledger *leaderboard.Ledger, t *leaderboard.Tournament) (*leaderboard.Recorder, error) {
	if t.ID == 0 {
		if err := ledger.Create(ctx, t); err != nil {
			return nil, err
		}
	}
	return ledger.Recorder(ctx, t)
}

// playRemaining plays what is left of a tournament. A new one is stored only once its bots have started.
func (s *session) playRemaining(ctx context.Context, plan *frozenPlan, began Began) (err error) {
	f, err := s.admit(ctx, plan, len(began.Changes) == 0)
	if err != nil {
		return err
	}
	secret, err := s.ledger.Secret(ctx)
	if err != nil {
		return err
	}
	invitations, dismiss, err := f.invite(secret)
	defer func() { dismiss(err == nil) }()
	if err != nil {
		return err
	}
	f.tournament = began.Tournament
	recorder, err := recorderOf(ctx, s.ledger, began.Tournament)
	if err != nil {
		return err
	}
	planner, err := replan(ctx, s.ledger, plan.Plan, began.Tournament, recorder)
	if err != nil {
		return err
	}
	began.MayStop = plan.Format.MayStop()
	s.options.Notify(began)
	for _, invitation := range invitations {
		s.options.Notify(invitation)
	}
	loop := &scheduler{field: f, recorder: recorder, planner: planner}
	return loop.run(ctx, f.newLocal(playJob))
}
