package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/program/host"
	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// cacheSuffix follows the database's path to name the folder of the bots' copies.
const cacheSuffix = "-bots"

// session is what a run holds from its start to its end.
type session struct {
	options Options
	// ledger is nil for a single match that needs no stored bot.
	ledger  *leaderboard.Ledger
	runtime *bot.Runtime
	// referee is nil unless one plays the matches.
	referee *referee.Referee
	// refereeCores is how many cores each of its matches holds.
	refereeCores int
	// game is nil unless the game is a program.
	game *host.Game
	// inPlace runs programs in their real folders, since nothing is stored.
	inPlace bool
	// unclaim lets other runners have the tournament.
	unclaim func()
}

func newSession(plan *config.Plan, ledger *leaderboard.Ledger, options Options) *session {
	var refereeCores int
	if options.Concurrency < 1 {
		// A referee keeps its bots' clocks, and charges them for any wait for a processor.
		if plan.Game.Referee != nil {
			refereeCores = plan.Variant.Players
		}
		options.Concurrency = max(1, options.Cores/max(1, refereeCores))
	}
	// Even when memory is short, a small tournament's bots stay alive throughout.
	runtime := bot.RuntimeOptions{Cores: options.SharedCores, Idle: options.Concurrency * (plan.Variant.Players + 2), Engine: plan.Engine}
	if ledger != nil {
		runtime.Cache = options.Database + cacheSuffix
	}
	return &session{options: options, ledger: ledger, runtime: bot.NewRuntime(runtime), refereeCores: refereeCores, unclaim: func() {}}
}

// claimSession opens the database, and keeps other runners off the tournament until the session is closed.
func claimSession(ctx context.Context, plan *config.Plan, options Options) (*session, error) {
	ledger, err := leaderboard.Open(ctx, options.Database)
	if err != nil {
		return nil, err
	}
	unclaim, err := ledger.Claim(plan.Name)
	if err != nil {
		ledger.Close()
		return nil, err
	}
	s := newSession(plan, ledger, options)
	s.unclaim = unclaim
	return s, nil
}

func (s *session) close() {
	s.runtime.Close()
	s.unclaim()
	if s.ledger != nil {
		s.ledger.Close()
	}
}

// frozenPlan is a plan with the version of each of its programs.
type frozenPlan struct {
	*config.Plan
	bots []*bot.Frozen
	// program is the referee or the game's program, if any. programChanges says how it differs from the last run's.
	program        *folder.Program
	programChanges []string
}

// freeze builds a plan's programs and stores their files. Last, if set, is the run that they may go on in.
func (s *session) freeze(ctx context.Context, plan *config.Plan, last *leaderboard.Tournament) (_ *frozenPlan, err error) {
	options := folder.Options{Config: plan.File, Processes: s.runtime.Processes, InPlace: s.inPlace}
	if s.ledger != nil {
		options.Blobs, options.Database, options.Cache = s.ledger, s.options.Database, s.options.Database+cacheSuffix
	}
	folders := folder.NewFreezer(options)
	defer folders.Close()
	// A game's program was built when the plan was checked.
	if plan.Game.Referee != nil {
		if err := folders.Build(ctx, plan.GameSource()); err != nil {
			return nil, fmt.Errorf("the referee: %w", err)
		}
	}
	folders.Claim(plan.GameSource())
	freezer := bot.Freezer{
		Dir: plan.Dir, Variant: plan.Variant, Folders: folders, Ledger: s.ledger,
		Last: last, Ladder: plan.IsLadder(), Resume: s.options.Resume && !plan.IsLadder(),
	}
	frozen := &frozenPlan{Plan: plan}
	if frozen.bots, err = freezer.Freeze(ctx, plan.Bots); err != nil {
		return nil, err
	}
	if plan.Game.Referee != nil {
		err = s.freezeReferee(ctx, folders, frozen, last)
	} else if plan.Game.Program != nil {
		err = s.freezeGame(ctx, folders, frozen, last)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", frozen.programName(), err)
	}
	return frozen, nil
}

// open makes a plan's programs ready to play.
func (s *session) open(ctx context.Context, plan *frozenPlan) (*field, error) {
	f := &field{session: s, plan: plan.Plan, game: bot.Game{Variant: plan.Variant, Variants: plan.EachVariant(), Limits: plan.Limits.ForMatch(), Program: s.game}}
	for _, version := range plan.bots {
		opened, err := s.runtime.Open(ctx, version, plan.Info())
		if err != nil {
			return nil, err
		}
		f.bots = append(f.bots, opened)
	}
	if plan.Game.Referee != nil {
		return f, s.openReferee(ctx, plan, f.bots)
	}
	return f, nil
}

// admit opens a plan's programs and starts each once. If all is well, it stores their versions.
func (s *session) admit(ctx context.Context, plan *frozenPlan, sayChanges bool) (*field, error) {
	if err := s.checkWorkers(plan); err != nil {
		return nil, err
	}
	f, err := s.open(ctx, plan)
	// A referee starts the bots itself.
	if err == nil && s.referee == nil {
		err = s.runtime.Try(ctx, f.game, f.bots...)
	}
	if err == nil && sayChanges {
		err = s.sayChanges(ctx, plan.bots)
	}
	if err != nil {
		return nil, err
	}
	manifests := map[string][]byte{}
	for _, entrant := range plan.bots {
		for _, version := range entrant.Members() {
			if version.Folder != nil {
				manifests[version.ID] = version.Manifest()
			}
		}
	}
	if plan.program != nil {
		manifests[plan.program.ID] = plan.program.Manifest()
	}
	return f, s.ledger.PutManifests(ctx, manifests)
}

// sayChanges names the files by which each bot differs from its last version.
func (s *session) sayChanges(ctx context.Context, versions []*bot.Frozen) error {
	for _, version := range versions {
		if version.Folder == nil {
			continue
		}
		latest, found, err := s.ledger.LatestVersion(ctx, version.Name)
		if err != nil {
			return err
		} else if !found || latest.Version == version.ID {
			continue
		}
		old, err := bot.LoadEntrant(ctx, s.ledger, latest.Entrant)
		if err != nil {
			return err
		}
		if changes := version.Changes(old); len(changes) > 0 {
			s.options.Notify(Notice(fmt.Sprintf("%s differs from %[1]s@%d: %s.", version.Name, latest.Number, bot.Summary(changes))))
		}
	}
	return nil
}

// checkWorkers says which bots the workers cannot play, and refuses them if nobody else would.
func (s *session) checkWorkers(plan *frozenPlan) error {
	for _, version := range plan.bots {
		why := version.WhyLocal()
		if plan.Game.Referee != nil {
			why = "a referee plays its matches, and they have no replay to verify"
		} else if plan.program != nil && plan.program.Folder.Private != "" {
			why = "the game's " + plan.program.Folder.Private
		}
		switch {
		case why == "" || s.options.Workers == nil:
		case s.options.OnlyWorkers && !plan.IsLadder():
			message := fmt.Sprintf("bot %s cannot play on a worker, since %s; use --concurrency 1 or more", version.Name, why)
			return &config.Error{File: plan.File, Problems: []config.Problem{{Message: message}}}
		default:
			s.options.Notify(Notice(fmt.Sprintf("%s plays only on this machine, since %s.", version.Name, why)))
		}
	}
	return nil
}

// lastRun returns the latest run of a tournament, or nil if there is none or a fresh one is wanted.
func (s *session) lastRun(ctx context.Context, name string) (*leaderboard.Tournament, error) {
	last, err := s.ledger.Tournament(ctx, name)
	if s.options.Fresh || errors.Is(err, leaderboard.ErrNotFound) {
		return nil, nil
	}
	return last, err
}
