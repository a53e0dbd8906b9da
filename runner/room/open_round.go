package room

import (
	"context"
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

// openRound is an open room's round in progress.
type openRound struct {
	// lineup is who plays in each seat now, and named who last did.
	lineup  []*member
	named   []wire.Seat
	changes arena.Changes
	cancel  context.CancelFunc
}

// startRound plays a round with those who are seated.
func (o *openRoom) startRound() {
	stop(&o.pause)
	o.stalled, o.until = false, time.Time{}
	size := len(o.seats)
	if !o.info.DropIn {
		size = o.filled()
		o.seats = slices.DeleteFunc(o.seats, func(m *member) bool { return m == nil })[:len(o.seats)]
	}
	variant, err := o.game.Configure(rules.Settings{Preset: o.info.Preset, Players: size})
	if err != nil {
		o.stall(err)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	g := &openRound{lineup: slices.Clone(o.seats[:size]), named: make([]wire.Seat, size), cancel: cancel}
	o.rounds++
	match := arena.Match{
		// The top-level generator is ChaCha8 with a key from the system.
		ID: fmt.Sprint("round ", o.rounds), Variant: variant, Seed: rand.Uint64(),
		Players: make([]arena.Player, size), Changes: &g.changes, Watch: o.watch, Unlogged: true,
		Pace: arena.Pace{Period: variant.Spec.Period(), RealTime: true, Countdown: o.hub.options.Timing.Countdown},
		// It is the room that frees the seat of one who stays away.
		Limits: arena.Limits{Start: botStart, Reconnect: math.MaxInt64},
	}
	for seat, m := range g.lineup {
		match.BotSeeds = append(match.BotSeeds, uint64(rand.Uint32()))
		if m != nil {
			match.Players[seat], g.named[seat].Name = m.player(), m.name
		}
	}
	o.playing, o.until = g, time.Now().Add(match.Pace.Countdown)
	setPhase(&o.info, wire.PhaseCountdown)
	o.announce()
	o.room.begin(&match, g.lineup)
	o.hub.spawn(func() {
		defer cancel()
		result, err := arena.Run(ctx, match)
		o.change(func() { o.endRound(&result, err) })
	})
}

func (o *openRoom) watch(sim rules.Sim, events []rules.Event) {
	switch sim.Tick() {
	case 0:
		// Connected bots may have taken a while to get ready.
		o.change(func() { o.until = time.Now().Add(o.hub.options.Timing.Countdown) })
	case 1:
		o.change(func() { o.info.Phase, o.until = wire.PhasePlaying, time.Time{} })
	}
	o.room.showFrame(sim, events)
}

func (o *openRoom) endRound(result *arena.Result, err error) {
	g := o.playing
	o.playing, o.until, o.info.Phase = nil, time.Time{}, wire.PhaseWaiting
	if err != nil || o.closed {
		o.room.finish(nil)
		if err != nil && !errors.Is(err, context.Canceled) {
			o.stall(err)
		}
		return
	}
	o.room.finish(result)
	setResults(&o.info, g.named, result)
	if ranked := o.info.Results; len(ranked) > 1 && ranked[1].Rank > 1 && g.lineup[ranked[0].Seat] != nil {
		g.lineup[ranked[0].Seat].wins++
	}
	pause := o.hub.options.Timing.Pause
	o.until = time.Now().Add(pause)
	o.after(&o.pause, pause, func() {
		o.info.Phase, o.until = wire.PhaseWaiting, time.Time{}
		if o.present > 0 && o.filled() >= o.info.MinSeats {
			o.startRound()
		}
	})
}

func (o *openRoom) stall(err error) {
	o.stalled, o.info.Phase = true, wire.PhaseWaiting
	o.info.Notice = fmt.Sprintf("The round failed: %v. The host can start another.", err)
}

// dropIn puts a member that has just sat down into the round, if the game allows it.
func (o *openRoom) dropIn(seat int) {
	if g, m := o.playing, o.seats[seat]; g != nil && o.info.DropIn {
		g.lineup[seat], g.named[seat].Name = m, m.name
		g.changes.Join(seat, m.player())
		o.room.changeLineup(g.lineup)
	}
}

func (o *openRoom) dropOut(seat int) {
	if g := o.playing; g != nil && seat < len(g.lineup) {
		g.lineup[seat] = nil
		g.changes.Leave(seat)
		o.room.changeLineup(g.lineup)
	}
}
