package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/program"
	"github.com/botarena/botarena/internal/program/host"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// freezeGame gives a plan the frozen copy of its game's program, whose version is part of its pool.
// A ladder keeps the copy that it began with, and a game from [OpenGame] is played as it is.
func (s *session) freezeGame(ctx context.Context, folders *folder.Freezer, plan *frozenPlan, last *leaderboard.Tournament) (err error) {
	if given, ok := plan.Game.Rules.(*host.Game); ok && s.game == nil && given.IsFrozen() {
		s.game, plan.program = given, given.Options.Version
	}
	if s.game == nil {
		if err := s.freezeProgram(ctx, folders, plan, last); err != nil {
			return err
		}
		if s.game, err = s.runtime.OpenGame(ctx, plan.program, plan.Limits.Game); err != nil {
			return err
		}
	}
	return plan.UseRules(s.game)
}

// OpenGame returns a plan's game as a stored run plays it. For a program that is the version in the
// ledger, whatever its folder holds now. Release it once its matches are over.
func OpenGame(ctx context.Context, plan *config.Plan, ledger *leaderboard.Ledger, run *leaderboard.Tournament, options Options) (game rules.Ruleset, release func(), err error) {
	id := program.VersionOf(run.Pool.Config)
	if id == "" {
		return plan.Game.Rules, func() {}, nil
	}
	manifest, err := ledger.Manifest(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	version, err := folder.LoadProgram(ctx, manifest, ledger.Blob)
	if err != nil {
		return nil, nil, err
	}
	version.ID = id
	version.Folder.Relocate(plan.GameSource().Dir)
	if err := folder.NewFreezer(folder.Options{Blobs: ledger}).Reopen(ctx, version.Folder); err != nil {
		return nil, nil, fmt.Errorf("the game of %s: %w", run.Ref(), err)
	}
	runtime := bot.NewRuntime(bot.RuntimeOptions{Cache: options.withDefaults().Database + cacheSuffix, Engine: plan.Engine})
	if game, err = runtime.OpenGame(ctx, version, plan.Limits.Game); err != nil {
		runtime.Close()
		return nil, nil, err
	}
	return game, runtime.Close, nil
}

// freezeProgram freezes a referee or a game. It keeps the version that it has in the last run, if it is still that program.
func (s *session) freezeProgram(ctx context.Context, folders *folder.Freezer, plan *frozenPlan, last *leaderboard.Tournament) (err error) {
	if plan.program, err = folders.FreezeProgram(ctx, plan.GameSource()); err != nil || last == nil {
		return err
	}
	now, id := plan.program, cmp.Or(replay.RefereeOf(last.Pool.Config), program.VersionOf(last.Pool.Config))
	if id == "" || id == now.ID {
		return nil
	}
	unfinished := last.Finished.IsZero() && last.Played > last.Void
	manifest, err := s.ledger.Manifest(ctx, id)
	if manifest == nil {
		if unfinished && (s.options.Resume || bot.HadVersion(now, id)) {
			now.ID = id
		}
		return err
	}
	old, err := folder.LoadProgram(ctx, manifest, s.ledger.Blob)
	switch {
	case err != nil:
	case old.ID == now.ID:
		now.ID = id
	case unfinished && s.options.Resume && slices.Equal(old.Command, now.Command) && folders.ReopenInstead(ctx, old.Folder, now.Folder):
		now.ID, now.Folder = id, old.Folder
	default:
		plan.programChanges = now.Changes(old)
	}
	return err
}

// programName returns what messages call the plan's program.
func (p *frozenPlan) programName() string {
	if p.Game.Referee != nil {
		return "the referee"
	}
	return "the game"
}
