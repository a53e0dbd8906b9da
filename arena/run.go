package arena

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/rules"
)

// Run plays a match to its end. A player's failure is part of the Result. An error
// means that we failed or were cancelled, and that there is no result.
func Run(ctx context.Context, match Match) (result Result, err error) {
	r, err := newRun(match)
	if err != nil {
		return Result{}, err
	}
	defer func() {
		err = r.panicError(recover(), err)
		records := r.finish(result.Standings)
		if err == nil {
			result.Records = records
		}
	}()
	return r.play(ctx)
}

// panicError returns the error for what was recovered, or err if nothing was.
func (r *run) panicError(cause any, err error) error {
	if cause == nil {
		return err
	}
	return &PanicError{Game: r.Variant.Game, Cause: cause, Stack: debug.Stack()}
}

// PanicError is the error of a match in which the game's own code panicked.
type PanicError struct {
	Game  string
	Cause any
	Stack []byte
}

// Unwrap returns the cause if it is a *[rules.Failure].
func (e *PanicError) Unwrap() error {
	if failure, ok := e.Cause.(*rules.Failure); ok {
		return failure
	}
	return nil
}

func (e *PanicError) Error() string {
	if failure := e.Unwrap(); failure != nil {
		return failure.Error()
	}
	return fmt.Sprintf("the rules of %s panicked: %v", e.Game, e.Cause)
}

// Greet starts the player of the match's first seat as Run would, but plays nothing. It
// returns what the player logged, and an error if it did not get ready.
func Greet(ctx context.Context, match Match) ([]LogEntry, error) {
	r, err := newRun(match)
	if err != nil {
		return nil, err
	}
	r.participants[0].started = true
	err = r.participants[0].start(ctx)
	return r.finish(nil)[0].Log, err
}

// run is a match in progress. One goroutine owns it; players reach it only through their seats.
type run struct {
	Match
	sim          rules.Sim
	began        time.Time
	participants []participant
	// inline are the seats of in-process bots, and leaving those that have failed to start.
	inline, leaving rules.Seats
	// vacant are the seats that started empty.
	vacant rules.Seats
	// holdsCore says that the match has a core in hand, for in-process bots or for the next turn.
	holdsCore bool
	// coreSince is when it last got a core from the queue.
	coreSince time.Time
	// pausing says that local bots rest between their turns.
	pausing bool
	// opened says that the opening has been played.
	opened atomic.Bool
	*buffers

	// wake has room for one signal. More would say nothing new.
	wake  chan struct{}
	alarm *time.Timer
	// alarmAt is when the alarm was last set to ring.
	alarmAt time.Time
}

// buffers grow with a match and are used again by later ones, so that a tick allocates nothing.
type buffers struct {
	// trace is the first view, and then the input log.
	trace  []byte
	micros [rules.MaxSeats][]uint32
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

func newRun(match Match) (*run, error) {
	seats := match.Variant.Players
	if len(match.Players) != seats || len(match.BotSeeds) != seats {
		return nil, fmt.Errorf("a match with %d seats has %d players and %d bot seeds", seats, len(match.Players), len(match.BotSeeds))
	}
	if match.Pace.RealTime {
		if match.Pace.Period <= 0 {
			return nil, errors.New("a real-time match needs a period")
		}
		match.Cores, match.Pace.Turn = Cores{}, 0
	}
	r := &run{Match: match, began: time.Now(), participants: make([]participant, seats), wake: make(chan struct{}, 1), buffers: spareBuffers.Get().(*buffers)}
	for seat, player := range match.Players {
		r.participants[seat].init(r, seat)
		if player == nil {
			r.vacant = r.vacant.With(seat)
		} else if err := r.seat(seat, player); err != nil {
			return nil, err
		}
	}
	if match.Changes != nil {
		match.Changes.attach(r.notify)
	}
	return r, nil
}

// seat puts a player that has not yet started in an empty seat.
func (r *run) seat(seat int, player Player) error {
	p := &r.participants[seat]
	switch kind := player.(type) {
	case inline:
		if !r.Variant.Accepts(kind.bot) {
			return fmt.Errorf("the bot in seat %d was not written for %s", seat, r.Variant.Game)
		}
		r.inline = r.inline.With(seat)
	case *Person:
		if r.Pace.Period <= 0 && r.Pace.Turn <= 0 {
			return fmt.Errorf("the person in seat %d needs a match with a period, or with turns", seat)
		}
		p.person = kind
	}
	p.player, p.grace, p.bank = player, r.Limits.Reconnect, r.Limits.Bank
	p.local, _ = player.(Local)
	return nil
}

func (r *run) play(ctx context.Context) (Result, error) {
	if r.vacant != 0 && !r.Variant.Spec.DropIn {
		return Result{}, fmt.Errorf("%s needs a player in every seat", r.Variant.Game)
	}
	// In real time it is always a bot's turn, and a debugger would be paused with its bot.
	r.pausing = !r.Pace.RealTime && ctx.Value(debugKey{}) == nil
	r.sim = r.Variant.New(r.Seed, rules.FirstSeats(len(r.participants))&^r.vacant)
	r.trace = r.sim.AppendView(r.trace[:0], rules.Omniscient, rules.JSON)
	logStart := len(r.trace)
	if err := r.startPlayers(ctx); err != nil {
		return Result{}, err
	}
	if err := r.playOpening(ctx, nil); err != nil {
		return Result{}, err
	}
	r.watch(nil, logStart)
	if r.Pace.Countdown > 0 {
		if err := r.sleepUntil(ctx, time.Now().Add(r.Pace.Countdown)); err != nil {
			return Result{}, err
		}
	}
	for slot := time.Now(); !r.sim.Over(); slot = r.nextSlot(slot) {
		if err := r.collectInputs(ctx, slot); err != nil {
			return Result{}, err
		}
		if !r.Unlogged {
			r.trace = r.sim.AppendInputs(r.trace)
		}
		r.watch(r.sim.Step(), logStart)
	}
	result := Result{
		Ticks: r.sim.Tick(), Standings: r.sim.Outcome(), Checksum: r.sim.Checksum(),
		Vacant: r.vacant, Inputs: slices.Clone(r.trace[logStart:]), Transcript: r.sim.Transcript(), Traits: r.traits(),
	}
	result.Fingerprint = fingerprint(r.trace, result.Standings, r.sim.Chance())
	return result, nil
}

// Fingerprint returns what [Run] gives a result of the match, so that one from elsewhere can be checked.
func (m Match) Fingerprint(result *Result) uint64 {
	sim := m.Variant.New(m.Seed, rules.FirstSeats(m.Variant.Players)&^result.Vacant)
	trace := append(sim.AppendView(nil, rules.Omniscient, rules.JSON), result.Inputs...)
	for log, err := result.Inputs, error(nil); len(log) > 0 && err == nil; sim.Step() {
		log, err = sim.LoadInputs(log)
	}
	return fingerprint(trace, result.Standings, sim.Chance())
}

// fingerprint is stored, so that of a match without chance cannot change.
func fingerprint(trace []byte, standings []rules.Standing, chance uint64) uint64 {
	for _, standing := range standings {
		trace = append(trace, byte(standing.Rank))
	}
	if chance != 0 {
		trace = binary.LittleEndian.AppendUint64(trace, chance)
	}
	digest := sha256.Sum256(trace)
	return binary.LittleEndian.Uint64(digest[:])
}

// startPlayers starts all players at once. Those that fail leave on the first tick.
func (r *run) startPlayers(ctx context.Context) error {
	failures := make([]error, len(r.participants))
	var starting sync.WaitGroup
	for seat := range (rules.FirstSeats(len(r.participants)) &^ r.vacant).All() {
		p := &r.participants[seat]
		p.started = true
		if builtin, ok := p.player.(inline); ok {
			failures[seat] = p.bind(builtin.bot)
		} else {
			starting.Go(func() { failures[seat] = p.start(ctx) })
		}
	}
	starting.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	for seat, failure := range failures {
		if fault, ok := errors.AsType[*Fault](failure); ok {
			r.participants[seat].forfeit(*fault)
			r.leaving = r.leaving.With(seat)
		} else if failure != nil {
			return fmt.Errorf("starting the player in seat %d: %w", seat, failure)
		}
	}
	return nil
}

// nextSlot returns when the next tick starts: on schedule if we have kept it, and
// otherwise now, so that there is neither drift nor a burst to catch up. Turns have no schedule.
func (r *run) nextSlot(slot time.Time) time.Time {
	if r.Pace.Period == 0 {
		return slot
	}
	slot = slot.Add(r.Pace.Period)
	if r.Pace.Turn > 0 || time.Since(slot) > r.Pace.Period/4 {
		return time.Now()
	}
	return slot
}

func (r *run) watch(events []rules.Event, logStart int) {
	for _, event := range events {
		if event.Seat >= 0 && event.Seat < len(r.participants) {
			r.participants[event.Seat].lastEvent = event.Kind
		}
	}
	if r.Watch != nil {
		r.Watch(r.sim, events)
	}
	if r.Follow != nil {
		r.Follow(r.sim.Tick(), r.trace[logStart:])
	}
}

// allowedLag returns how many ticks old an answer may be.
func (r *run) allowedLag() int {
	if r.realTime() {
		return maxLag
	}
	return 0
}

// finish releases the players and the cores, however the match ended.
func (r *run) finish(standings []rules.Standing) []Record {
	if r.alarm != nil {
		r.alarm.Stop()
	}
	r.releaseCore()
	records := make([]Record, len(r.participants))
	for seat := range r.participants {
		r.participants[seat].claim.release()
	}
	for seat := range r.participants {
		records[seat] = r.participants[seat].end(standings)
	}
	spareBuffers.Put(r.buffers)
	return records
}
