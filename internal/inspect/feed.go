package inspect

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/playback"
	"github.com/botarena/botarena/rules"
)

// Answer compares what a seat did on one turn of a recorded match with what a player does
// now. An action is in the game's own JSON, and nil if there was no valid one.
type Answer struct {
	Tick          int
	Recorded, Fed json.RawMessage
}

// Differs says whether the two actions differ.
func (a Answer) Differs() bool { return !bytes.Equal(a.Recorded, a.Fed) }

// Feed gives a player each view that a seat had in a match, which keeps its recorded course
// whatever the player answers. It stops early if the player forfeits. The record holds the
// player's faults, times and log.
func Feed(ctx context.Context, match *replay.Replay, seat int, player arena.Player, botSeed uint64, limits arena.Limits) ([]Answer, arena.Record, error) {
	seats := match.Variant.Players
	state := &rerun{match: match, seat: seat, playback: match.Play(), reader: match.Variant.New(match.Seed, rules.FirstSeats(seats))}
	// The recording is wrapped as a game, so that the arena's loop and clocks can be reused.
	game := &rules.Game[json.RawMessage, json.RawMessage, json.RawMessage]{
		Name:    match.Variant.Game,
		Resolve: func(*json.RawMessage) (rules.Spec, error) { return match.Variant.Spec, nil },
		New: func(*json.RawMessage, int, rules.Seats, *rules.Env) rules.State[json.RawMessage, json.RawMessage] {
			return state
		},
	}
	variant, err := game.Load(match.Variant.Config, seats)
	if err != nil {
		return nil, arena.Record{}, err
	}
	players := slices.Repeat([]arena.Player{arena.Inline(rules.BotFunc(func(_, _ *json.RawMessage) {}))}, seats)
	players[seat] = player
	result, err := arena.Run(ctx, arena.Match{
		ID: match.Match, Variant: variant, Players: players, BotSeeds: slices.Repeat([]uint64{botSeed}, seats), Limits: limits,
	})
	if err != nil {
		return nil, arena.Record{}, err
	}
	record := result.Records[seat]
	record.Faults = append(record.Faults, state.refused...)
	return state.answers, record, state.err
}

// rerun is a [rules.State] that follows a recording, and only takes note of one seat's actions.
type rerun struct {
	match    *replay.Replay
	seat     int
	playback *playback.Playback
	// reader is never stepped. It puts an action in the form in which it would be recorded.
	reader  rules.Sim
	answers []Answer
	refused []arena.Fault
	left    bool
	err     error
}

func (r *rerun) Acting() rules.Seats { return r.playback.Sim.Acting() & rules.Seats(0).With(r.seat) }
func (r *rerun) Over() bool          { return r.left || r.err != nil || r.playback.Ended() }

func (r *rerun) Outcome(standings []rules.Standing) { copy(standings, r.match.Standings) }

func (r *rerun) Observe(seat int, view *json.RawMessage) {
	*view = r.playback.Sim.AppendView((*view)[:0], seat, rules.JSON)
}

func (r *rerun) Step(inputs []rules.Input[json.RawMessage], env *rules.Env) {
	input := inputs[r.seat]
	r.left = input.Status == rules.Left
	if input.Status != rules.Idle {
		// Step reports the same error below.
		frame, _ := r.playback.Frame(len(inputs))
		answer := Answer{Tick: env.Tick, Recorded: frame.Actions[r.seat]}
		if input.Status == rules.Acted {
			if err := r.reader.SetAction(r.seat, input.Action, rules.JSON); err != nil {
				r.refused = append(r.refused, arena.Fault{Tick: env.Tick, Kind: arena.Invalid, Reason: "bad action: " + err.Error()})
			}
			_, answer.Fed = r.reader.Input(r.seat)
		}
		r.answers = append(r.answers, answer)
	}
	_, r.err = r.playback.Step()
}
