package room

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/room/wire"
)

const (
	betweenMatches = "Waiting for the next match."
	// longestLull is how long results outstay their pause when no match follows, as on a ladder at rest.
	longestLull = time.Second
)

// channel shows a tournament live. Most matches are over in milliseconds, so while
// somebody watches it taps one, plays it again from its inputs at the game's own pace,
// and then taps another. With nobody watching, a match pays for one atomic load.
type channel struct {
	venue *venue
	room  *room
	// wanted is set while the channel needs a match. Whichever clears it sends its tap.
	wanted atomic.Bool
	taps   chan *tap
	// wake has room for one signal that the viewers have changed or a tap has grown.
	wake    chan struct{}
	viewers atomic.Int32
	// watched is closed once there has been a viewer.
	watched     chan struct{}
	markWatched func()
	// over is closed when no more matches will come, and done when the channel has stopped.
	over, done chan struct{}
	ctx        context.Context
	cancel     context.CancelFunc

	// info belongs to the goroutine of run.
	info wire.Info
}

// tap is a match as far as it has been played. Its game's tick limit bounds it.
type tap struct {
	match arena.Match
	seats []wire.Seat
	// from is the tick at which it was tapped.
	from int

	mu     sync.Mutex
	inputs []byte
	ended  bool
	result *arena.Result
}

func newChannel(v *venue) *channel {
	c := &channel{
		venue: v, info: v.describe(LiveID(v.plan.Name), wire.KindLive), taps: make(chan *tap, 1),
		wake: make(chan struct{}, 1), watched: make(chan struct{}), over: make(chan struct{}), done: make(chan struct{}),
	}
	c.info.Notice = betweenMatches
	c.markWatched = sync.OnceFunc(func() { close(c.watched) })
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.room = newRoom(v.hub, c.info, v.plan.Variant, c)
	return c
}

func (c *channel) enter(*client, *wire.Request) {
	c.viewers.Add(1)
	c.markWatched()
	poke(c.wake)
}

func (c *channel) leave(*client) { c.viewers.Add(-1) }

func (c *channel) handle(*client, *wire.Request) error {
	return errors.New("this room shows a tournament, so it has no seat to take; to play, make a room in the lobby")
}

func (c *channel) close(int, string) { c.cancel() }

func poke(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (c *channel) awaitViewer(ctx context.Context) error {
	select {
	case <-c.watched:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func ignoreResult(*arena.Result) {}

// offer lets the channel tap a match, and returns what to call after it. A match that
// can take a while may be tapped at any tick, so that a new viewer need not wait for the next.
func (c *channel) offer(plan *config.Plan, bots []int, match *arena.Match) (done func(*arena.Result)) {
	instant := match.Pace.Period == 0 && !slices.ContainsFunc(bots, func(bot int) bool { return plan.Bots[bot].Go == rules.Bot{} })
	if instant && !c.wanted.Load() {
		return ignoreResult
	}
	var tapped *tap
	match.Follow = func(tick int, inputs []byte) {
		if tapped == nil {
			if !c.wanted.Load() || !c.wanted.Swap(false) {
				return
			}
			tapped = &tap{match: *match, seats: seatsOf(plan, bots, match.Players), from: tick, inputs: slices.Clone(inputs)}
			c.taps <- tapped
		}
		tapped.mu.Lock()
		defer tapped.mu.Unlock()
		tapped.inputs = append(tapped.inputs, inputs[len(tapped.inputs):]...)
		poke(c.wake)
	}
	return func(result *arena.Result) {
		if tapped != nil {
			tapped.mu.Lock()
			defer tapped.mu.Unlock()
			tapped.ended, tapped.result = true, result
			poke(c.wake)
		}
	}
}

// signOff closes the room once it has shown the match that it has. A paced run waits for that.
func (c *channel) signOff(finished bool) {
	hub := c.venue.hub
	code, reason := runner.Farewell(finished)
	remove := func() {
		<-c.done
		hub.remove(c.room, code, reason)
	}
	close(c.over)
	if !finished || c.viewers.Load() == 0 {
		c.cancel()
	}
	if hub.options.Paced || c.ctx.Err() != nil {
		remove()
	} else {
		hub.spawn(remove)
	}
}

// lingers says that the run is over, and its last match is still being shown.
func (c *channel) lingers() bool {
	select {
	case <-c.over:
		return true
	default:
		return false
	}
}

func (c *channel) run() {
	defer close(c.done)
	for next := c.next(); next != nil; next = c.next() {
		result := c.play(next)
		c.room.finish(result)
		if result == nil {
			c.announceWait()
			continue
		}
		setResults(&c.info, c.info.Seats, result)
		_, c.info.Replay = links(next.match.ID)
		until := time.Now().Add(c.venue.hub.options.Timing.Pause)
		c.room.announce(status{info: c.info, until: until})
		select {
		case <-time.After(time.Until(until)):
		case <-c.over:
		case <-c.ctx.Done():
		}
	}
}

// next returns a match once there is a viewer, or nil if there will be no more.
func (c *channel) next() *tap {
	lull := time.After(longestLull)
	// A paced match waits for its viewer, and must then be tapped from its first tick.
	for asked := false; c.ctx.Err() == nil; {
		if !asked && c.followed() {
			asked = true
			c.wanted.Store(true)
		}
		select {
		case next := <-c.taps:
			return next
		case <-c.over:
			if len(c.taps) == 0 {
				return nil
			}
		case <-lull:
			if c.info.Phase == wire.PhaseResults {
				c.announceWait()
			}
		case <-c.wake:
		case <-c.ctx.Done():
		}
	}
	return nil
}

// play shows a match. There is no result if it was abandoned, or if everybody has left.
func (c *channel) play(t *tap) (result *arena.Result) {
	// A game that panics has made its match void, and must not take the server with it.
	defer func() { _ = recover() }()
	variant := t.match.Variant
	sim := variant.New(t.match.Seed, rules.FirstSeats(variant.Players))
	c.info.Seats = t.seats
	c.info.Tournament, _ = links(t.match.ID)
	slot := time.Now()
	if countdown := t.match.Pace.Countdown; countdown > 0 && t.from == 0 {
		slot = slot.Add(countdown)
		setPhase(&c.info, wire.PhaseCountdown)
		c.room.announce(status{info: c.info, until: slot})
	} else {
		c.announcePlay()
	}
	c.room.begin(&t.match, nil)

	var events []rules.Event
	for read := 0; ; events = sim.Step() {
		if sim.Tick() >= t.from {
			if sim.Tick() > 0 && c.info.Phase != wire.PhasePlaying {
				c.announcePlay()
			}
			c.room.film(sim, events)
			if slot = later(slot.Add(tickOf(variant)), time.Now()); !sleepUntil(c.ctx, slot) || !c.followed() {
				return nil
			}
		}
		inputs, result := c.await(t, read)
		if len(inputs) == 0 {
			return result
		}
		rest, err := sim.LoadInputs(inputs)
		if err != nil {
			return nil
		}
		read += len(inputs) - len(rest)
	}
}

func (c *channel) announcePlay() {
	setPhase(&c.info, wire.PhasePlaying)
	c.room.announce(status{info: c.info})
}

func (c *channel) announceWait() {
	setPhase(&c.info, wire.PhaseWaiting)
	c.info.Notice = betweenMatches
	c.room.announce(status{info: c.info})
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// sleepUntil returns false if ctx ends first.
func sleepUntil(ctx context.Context, end time.Time) bool {
	select {
	case <-time.After(time.Until(end)):
		return true
	case <-ctx.Done():
		return false
	}
}

// followed says whether a match is worth showing. A paced run has no other for one who comes back.
func (c *channel) followed() bool { return c.viewers.Load() > 0 || c.venue.hub.options.Paced }

// await returns the inputs after the first read bytes or, once there will be none, the result.
func (c *channel) await(t *tap, read int) ([]byte, *arena.Result) {
	for {
		t.mu.Lock()
		inputs, ended, result := t.inputs[read:], t.ended, t.result
		t.mu.Unlock()
		if ended && result == nil {
			return nil, nil
		} else if len(inputs) > 0 || ended {
			return inputs, result
		}
		select {
		case <-c.wake:
		case <-c.ctx.Done():
			return nil, nil
		}
	}
}
