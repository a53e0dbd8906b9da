package runner

import (
	"cmp"
	"context"
	"slices"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
)

// freezeReferee makes the referee's version part of the plan's game, and so of its pool.
func (s *session) freezeReferee(ctx context.Context, folders *folder.Freezer, plan *frozenPlan, last *leaderboard.Tournament) (err error) {
	if plan.referee, err = folders.FreezeProgram(ctx, plan.RefereeSource()); err != nil {
		return err
	}
	if last != nil {
		err = s.carryRefereeOver(ctx, folders, plan, last)
	}
	plan.Variant = replay.Refereed(plan.Variant.Game, plan.referee.ID, plan.Variant.Players)
	return err
}

// carryRefereeOver gives the referee the version that it has in the last run, if it is still that program.
func (s *session) carryRefereeOver(ctx context.Context, folders *folder.Freezer, plan *frozenPlan, last *leaderboard.Tournament) error {
	now, id := plan.referee, replay.RefereeOf(last.Pool.Config)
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
	case unfinished && s.options.Resume && slices.Equal(old.Command, now.Command) && folders.Revive(ctx, old.Folder, now.Folder):
		now.ID, now.Folder = id, old.Folder
	default:
		plan.refereeChanges = now.Changes(old)
	}
	return err
}

func (s *session) openReferee(ctx context.Context, plan *frozenPlan, bots []*bot.Bot) (err error) {
	entrants := make([]referee.Entrant, len(bots))
	for i, b := range bots {
		entrants[i] = referee.Entrant{Name: b.Name, Folder: b.Folder, Program: b.Program}
	}
	s.referee, err = referee.Open(ctx, s.runtime.Copies, s.runtime.Processes, plan.referee, entrants, plan.Limits.Match)
	if err == nil {
		s.referee.Warn = func(text string) { s.options.Notify(Notice(text)) }
	}
	return err
}

func (s *session) playRefereed(ctx context.Context, setup bot.Setup, entrants []int) (result arena.Result, err error) {
	seats := make([]referee.Seat, len(entrants))
	for i, seat := range setup.Seats {
		seats[i] = referee.Seat{Entrant: entrants[i], Command: seat.Bot.Line(seat.Params)}
	}
	stopped := s.options.SharedCores.Hold(ctx, s.refereeCores, func() { result, err = s.referee.Play(ctx, setup.Seed, seats) })
	return result, cmp.Or(stopped, err)
}
