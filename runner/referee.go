package runner

import (
	"cmp"
	"context"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
)

// freezeReferee makes the referee's version part of the plan's game, and so of its pool.
func (s *session) freezeReferee(ctx context.Context, folders *folder.Freezer, plan *frozenPlan, last *leaderboard.Tournament) error {
	if err := s.freezeProgram(ctx, folders, plan, last); err != nil {
		return err
	}
	plan.Variant = replay.Refereed(plan.Variant.Game, plan.program.ID, plan.Variant.Players)
	for i, v := range plan.Variants {
		plan.Variants[i].Variant = replay.Refereed(v.Game, plan.program.ID, v.Players)
	}
	return nil
}

func (s *session) openReferee(ctx context.Context, plan *frozenPlan, bots []*bot.Bot) (err error) {
	entrants := make([]referee.Entrant, len(bots))
	for i, b := range bots {
		entrants[i] = referee.Entrant{Name: b.Name, Folder: b.Folder, Program: b.Program}
	}
	s.referee, err = referee.Open(ctx, s.runtime.Copies, s.runtime.Processes, plan.program, entrants, plan.Limits.Match)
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
