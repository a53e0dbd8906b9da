package room

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

// strikes turns missed in a row forfeit a round, so that nobody holds a room up for long.
const strikes = 3

// openRound is an open room's round in progress.
type openRound struct {
	// lineup is who plays in each seat now, and named who last did.
	lineup []*member
	named  []wire.Seat
	// played has the devices of the people who have played. Dropping in again would give them a fresh life.
	played  map[[sha256.Size]byte]bool
	changes arena.Changes
	cancel  context.CancelFunc
}

// seat puts a member in the lineup, and returns its player.
func (g *openRound) seat(seat int, m *member) arena.Player {
	g.lineup[seat], g.named[seat].Name = m, m.name
	if m.kind == wire.SeatPerson {
		g.played[m.device] = true
	}
	return m.player()
}

// startRound plays a round with those who are seated.
func (o *openRoom) startRound() {
	stop(&o.pause)
	o.stalled = false
	size := len(o.seats)
	if !o.info.DropIn {
		size = o.filled()
		o.seats = slices.DeleteFunc(o.seats, func(m *member) bool { return m == nil })[:len(o.seats)]
	}
	variant, err := o.game.variant(o.info.Preset, size)
	if o.position != nil {
		variant, err = o.position, nil
	}
	if err != nil {
		o.stall(err)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	g := &openRound{lineup: slices.Clone(o.seats[:size]), named: make([]wire.Seat, size), played: map[[sha256.Size]byte]bool{}, cancel: cancel}
	o.rounds++
	match := arena.Match{
		// The top-level generator is ChaCha8 with a key from the system.
		ID: fmt.Sprint("round ", o.rounds), Variant: variant, Seed: rand.Uint64(),
		Players: make([]arena.Player, size), Changes: &g.changes, Watch: o.watch, Unlogged: true,
		Wait: o.showClock, Limits: roundLimits(variant),
	}
	match.Pace = o.hub.options.Timing.pace(&match)
	match.Pace.RealTime = !variant.Spec.Turns()
	for seat, m := range g.lineup {
		match.BotSeeds = append(match.BotSeeds, uint64(rand.Uint32()))
		if m != nil {
			match.Players[seat] = g.seat(seat, m)
		}
	}
	o.playing = g
	o.advance(0, match.Pace.Countdown)
	o.announce()
	o.room.begin(&match, g.lineup)
	o.hub.spawn(func() {
		defer cancel()
		result, err := arena.Run(ctx, match)
		o.change(func() { o.endRound(&result, err) })
	})
}

// roundLimits matter only in a game of turns, but for the start.
func roundLimits(variant *rules.Variant) arena.Limits {
	return arena.Limits{
		Start: botStart, Move: max(botMove, variant.Limits.Move), FirstMove: variant.Limits.FirstMove,
		Strikes: strikes,
		// It is the room that frees the seat of one who stays away.
		Reconnect: math.MaxInt64,
	}
}

func (o *openRoom) showClock(seat int, until time.Time) {
	if o.room.countingDown() {
		o.change(func() { o.advance(0, 0) })
	}
	o.room.showClock(seat, until)
}

func (o *openRoom) watch(sim rules.Sim, events []rules.Event) {
	if played := sim.Tick() - o.firstTick; played <= 1 {
		o.change(func() { o.advance(played, o.hub.options.Timing.Countdown) })
	}
	o.room.showFrame(sim, events)
}

func (o *openRoom) endRound(result *arena.Result, err error) {
	g := o.playing
	o.playing = nil
	o.wait("")
	if err != nil || o.closed {
		o.room.finish(nil)
		if err != nil && !errors.Is(err, context.Canceled) {
			o.stall(err)
		}
		return
	}
	o.room.finish(result)
	pause := o.hub.options.Timing.Pause
	if o.info.Turns {
		// The last position is left in sight before the results cover it.
		pause *= 2
	}
	o.showResults(g.named, result, pause)
	for _, winner := range o.info.Winners() {
		if m := g.lineup[winner.Seat]; m != nil {
			m.wins++
		}
	}
	o.after(&o.pause, pause, func() {
		o.wait("")
		if o.present > 0 && o.filled() >= o.needed() {
			o.startRound()
		}
	})
}

func (o *openRoom) stall(err error) {
	o.stalled = true
	o.wait(fmt.Sprintf("The round failed: %v. The host can start another.", err))
}

// dropIn puts a member that has just sat down into the round, if the game allows it and they
// have not yet played in it. A round that everybody has left ends by itself.
func (o *openRoom) dropIn(seat int) {
	if g, m := o.playing, o.seats[seat]; g != nil && o.info.DropIn && !g.played[m.device] {
		g.changes.Join(seat, g.seat(seat, m))
		o.room.changeLineup(g.lineup)
	}
}

func (o *openRoom) dropOut(seat int) {
	if g := o.playing; g != nil && seat < len(g.lineup) && g.lineup[seat] != nil {
		g.lineup[seat] = nil
		g.changes.Leave(seat)
		o.room.changeLineup(g.lineup)
	}
}
