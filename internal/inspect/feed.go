package inspect

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/position"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
)

// Answer compares what a seat did on one turn of a recorded match with what a bot does
// now. An action is in the game's own JSON, and nil if there was no valid one.
type Answer struct {
	Tick          int
	Recorded, Fed json.RawMessage
}

// Differs says whether the two actions differ.
func (a Answer) Differs() bool { return !bytes.Equal(a.Recorded, a.Fed) }

// Feed gives a bot each view that a seat had in a match, which keeps its recorded course whatever
// the bot answers. It stops early if the bot forfeits. The answers leave out the match's opening.
func Feed(ctx context.Context, solo *runner.Solo, match *replay.Replay, seat int, seating bot.Seat) ([]Answer, arena.Record, error) {
	setup := bot.Setup{ID: match.Match, Seed: match.Seed, Opening: arena.Opening{Ticks: match.Ticks, Inputs: match.Inputs}}
	variant := solo.Game.Variant.From(func() rules.Sim { return match.Play().Sim })
	answers, record, err := ask(ctx, solo, variant, setup, match.Bots, seat, seating)
	answers = slices.DeleteFunc(answers, func(answer Answer) bool { return answer.Tick < match.Opening })
	recorded := match.Play()
	for i := 0; i < len(answers) && err == nil; i++ {
		err = cmp.Or(recorded.Seek(answers[i].Tick), recorded.Peek())
		_, answers[i].Recorded = recorded.Sim.Input(seat)
	}
	return answers, record, err
}

// Test asks a bot for its move in a position, and returns whether that passes. The move is nil if it made
// none. With history, the bot is first shown each earlier turn.
func Test(ctx context.Context, solo *runner.Solo, p *position.Position, history bool) (passed bool, move json.RawMessage, record arena.Record, err error) {
	defer rules.Recover(&err)
	variant := solo.Game.Variant
	sim, err := p.Start(variant)
	if err != nil {
		return false, nil, record, err
	}
	for seat := range sim.Acting().All() {
		sim.SetStatus(seat, rules.Missed)
	}
	setup := bot.Setup{ID: "position", Seed: uint64(p.Seed), Opening: arena.Opening{Ticks: 1, Inputs: sim.AppendInputs(nil)}}
	judge, err := p.NewJudge(sim)
	if err != nil {
		return false, nil, record, err
	}
	if history && p.Tick > 0 {
		setup.Opening = arena.Opening{Ticks: p.Tick + 1, Inputs: slices.Concat(p.History(), setup.Opening.Inputs)}
	} else {
		variant = variant.From(func() rules.Sim {
			start, _ := p.Start(solo.Game.Variant) // it has just worked
			return start
		})
	}
	answers, record, err := ask(ctx, solo, variant, setup, slices.Repeat([]string{"opponent"}, p.Players), p.Seat, bot.Seat{Seed: uint64(p.BotSeed)})
	if last := len(answers) - 1; last >= 0 && answers[last].Tick == p.Tick {
		move = answers[last].Fed
	}
	return move != nil && judge.Passes(move), move, record, err
}

// ask seats the bot alone, and returns its answers to the turns of the setup's opening.
func ask(ctx context.Context, solo *runner.Solo, variant *rules.Variant, setup bot.Setup, names []string, seat int, seating bot.Seat) (answers []Answer, record arena.Record, err error) {
	for _, name := range names {
		setup.Seats = append(setup.Seats, bot.Seat{Bot: bot.Absent(name)})
	}
	seating.Bot = solo.Bot
	setup.Seats[seat] = seating
	game := bot.Game{Variant: variant, Limits: solo.Game.Limits}
	// A miss is listed, and ends nothing.
	game.Limits.Strikes = 0
	_, err = solo.Runtime.Play(ctx, game, setup, func(ctx context.Context, match arena.Match) (arena.Result, error) {
		records, err := arena.Feed(ctx, match, func(sim rules.Sim) {
			if status, action := sim.Input(seat); status != rules.Idle {
				answers = append(answers, Answer{Tick: sim.Tick(), Fed: action})
			}
		})
		if err == nil {
			record = records[seat]
		}
		return arena.Result{}, err
	})
	return answers, record, err
}
