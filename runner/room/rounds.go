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

// game is a table's round in progress.
type game struct {
	// cast is who plays in each seat now, and named who last did.
	cast    []*member
	named   []wire.Seat
	changes arena.Changes
	cancel  context.CancelFunc
}

// startRound plays a round with those who are seated.
func (t *table) startRound() {
	stop(&t.pause)
	t.stalled, t.until = false, time.Time{}
	size := len(t.seats)
	if !t.info.DropIn {
		size = t.filled()
		t.seats = slices.DeleteFunc(t.seats, func(m *member) bool { return m == nil })[:len(t.seats)]
	}
	variant, err := t.game.Configure(rules.Settings{Preset: t.info.Preset, Players: size})
	if err != nil {
		t.stall(err)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	g := &game{cast: slices.Clone(t.seats[:size]), named: make([]wire.Seat, size), cancel: cancel}
	t.rounds++
	match := arena.Match{
		// The top-level generator is ChaCha8 with a key from the system.
		ID: fmt.Sprint("round ", t.rounds), Variant: variant, Seed: rand.Uint64(),
		Players: make([]arena.Player, size), Changes: &g.changes, Watch: t.watch, Unlogged: true,
		Pace: arena.Pace{Period: tickOf(variant), RealTime: true, Countdown: t.hub.options.Timing.Countdown},
		// It is the table that frees the seat of one who stays away.
		Limits: arena.Limits{Start: botStart, Reconnect: math.MaxInt64},
	}
	for seat, m := range g.cast {
		match.BotSeeds = append(match.BotSeeds, uint64(rand.Uint32()))
		if m != nil {
			match.Players[seat], g.named[seat].Name = m.player(), m.name
		}
	}
	t.playing, t.until = g, time.Now().Add(match.Pace.Countdown)
	setPhase(&t.info, wire.PhaseCountdown)
	t.announce()
	t.room.begin(&match, g.cast)
	t.hub.spawn(func() {
		defer cancel()
		result, err := arena.Run(ctx, match)
		t.change(func() { t.endRound(&result, err) })
	})
}

func (t *table) watch(sim rules.Sim, events []rules.Event) {
	switch sim.Tick() {
	case 0:
		// Connected bots may have taken a while to get ready.
		t.change(func() { t.until = time.Now().Add(t.hub.options.Timing.Countdown) })
	case 1:
		t.change(func() { t.info.Phase, t.until = wire.PhasePlaying, time.Time{} })
	}
	t.room.film(sim, events)
}

func (t *table) endRound(result *arena.Result, err error) {
	g := t.playing
	t.playing, t.until, t.info.Phase = nil, time.Time{}, wire.PhaseWaiting
	if err != nil || t.closed {
		t.room.finish(nil)
		if err != nil && !errors.Is(err, context.Canceled) {
			t.stall(err)
		}
		return
	}
	t.room.finish(result)
	setResults(&t.info, g.named, result)
	if ranked := t.info.Results; len(ranked) > 1 && ranked[1].Rank > 1 && g.cast[ranked[0].Seat] != nil {
		g.cast[ranked[0].Seat].wins++
	}
	pause := t.hub.options.Timing.Pause
	t.until = time.Now().Add(pause)
	t.after(&t.pause, pause, func() {
		t.info.Phase, t.until = wire.PhaseWaiting, time.Time{}
		if t.present > 0 && t.filled() >= t.info.MinSeats {
			t.startRound()
		}
	})
}

func (t *table) stall(err error) {
	t.stalled, t.info.Phase = true, wire.PhaseWaiting
	t.info.Notice = fmt.Sprintf("The round failed: %v. The host can start another.", err)
}

// dropIn puts a member that has just sat down into the round, if the game allows it.
func (t *table) dropIn(seat int) {
	if g, m := t.playing, t.seats[seat]; g != nil && t.info.DropIn {
		g.cast[seat], g.named[seat].Name = m, m.name
		g.changes.Join(seat, m.player())
		t.room.recast(g.cast)
	}
}

func (t *table) dropOut(seat int) {
	if g := t.playing; g != nil && seat < len(g.cast) {
		g.cast[seat] = nil
		g.changes.Leave(seat)
		t.room.recast(g.cast)
	}
}
