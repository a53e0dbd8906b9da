package room

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/playback"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/room/wire"
)

const (
	betweenMatches = "Waiting for the next match."
	// longestIdle is how long results outstay their pause when no match follows, as on a ladder at rest.
	longestIdle = time.Second
)

// liveRoom shows a tournament live. Most matches are over in milliseconds, so while
// somebody watches it records one, plays it again from its inputs at the game's own pace,
// and then records another. With nobody watching, a match pays for one atomic load.
type liveRoom struct {
	run  *hostedRun
	room *room
	// wanted is set while the live room needs a match. Whichever clears it sends its recording.
	wanted     atomic.Bool
	recordings chan *recording
	// wake has room for one signal that the viewers have changed or a recording has grown.
	wake    chan struct{}
	viewers atomic.Int32
	// watched is closed once there has been a viewer.
	watched     chan struct{}
	markWatched func()
	// over is closed when no more matches will come, and done when the live room has stopped.
	over, done chan struct{}
	ctx        context.Context
	cancel     context.CancelFunc

	// These belong to the goroutine of serve. lastMatch is the ID of the match whose results are on show.
	status
	lastMatch string
}

// recording is a match as far as it has been played. Its game's tick limit bounds it.
type recording struct {
	match arena.Match
	seats []wire.Seat
	// from is the tick at which it was recorded.
	from int

	mu     sync.Mutex
	inputs []byte
	ended  bool
	result *arena.Result
}

func newLiveRoom(run *hostedRun) *liveRoom {
	l := &liveRoom{
		run: run, status: status{info: run.describe(LiveID(run.plan.Name), wire.KindLive)}, recordings: make(chan *recording, 1),
		wake: make(chan struct{}, 1), watched: make(chan struct{}), over: make(chan struct{}), done: make(chan struct{}),
	}
	l.wait(betweenMatches)
	l.markWatched = sync.OnceFunc(func() { close(l.watched) })
	l.ctx, l.cancel = context.WithCancel(context.Background())
	l.room = newRoom(run.hub, l.info, run.plan.Variant, l)
	return l
}

func (l *liveRoom) enter(*client, *wire.Request) {
	l.viewers.Add(1)
	l.markWatched()
	signal(l.wake)
}

func (l *liveRoom) leave(*client) { l.viewers.Add(-1) }

func (l *liveRoom) handle(*client, *wire.Request) error {
	return errors.New("this room shows a tournament, so it has no seat to take; to play, make a room in the lobby")
}

func (l *liveRoom) close(int, string) { l.cancel() }

func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (l *liveRoom) awaitViewer(ctx context.Context) error {
	select {
	case <-l.watched:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func ignoreResult(*arena.Result) {}

// offer lets the live room record a match, and returns what to call after it. A match that
// can take a while may be recorded at any tick, so that a new viewer need not wait for the next.
func (l *liveRoom) offer(plan *config.Plan, bots []int, match *arena.Match) (done func(*arena.Result)) {
	instant := match.Pace.Period == 0 && !slices.ContainsFunc(bots, func(bot int) bool { return plan.Bots[bot].Go == rules.Bot{} })
	if instant && !l.wanted.Load() {
		return ignoreResult
	}
	var recorded *recording
	match.Follow = func(tick int, inputs []byte) {
		if recorded == nil {
			claimed := l.wanted.Load() && l.wanted.Swap(false)
			if !claimed {
				return
			}
			recorded = &recording{match: *match, seats: seatsOf(plan, bots, match.Players), from: tick, inputs: slices.Clone(inputs)}
			l.recordings <- recorded
		}
		recorded.mu.Lock()
		defer recorded.mu.Unlock()
		recorded.inputs = append(recorded.inputs, inputs[len(recorded.inputs):]...)
		signal(l.wake)
	}
	return func(result *arena.Result) {
		if recorded != nil {
			recorded.mu.Lock()
			defer recorded.mu.Unlock()
			recorded.ended, recorded.result = true, result
			signal(l.wake)
		}
	}
}

// shutDown closes the room once it has shown the match that it has. A paced run waits for that.
func (l *liveRoom) shutDown(finished bool) {
	hub := l.run.hub
	code, reason := socket.EndOfRun(finished)
	remove := func() {
		<-l.done
		if finished && hub.find(l.room.id) == l.room {
			l.info.Replay = hub.replayPage(hub.ctx, l.lastMatch, 0)
			l.run.conclude(l.room, &l.status, reason)
		}
		hub.remove(l.room, code, reason)
	}
	close(l.over)
	if !finished || l.viewers.Load() == 0 || hub.options.EndsWithRun && !hub.options.Paced {
		l.cancel()
	}
	if hub.options.Paced || l.ctx.Err() != nil {
		remove()
	} else {
		hub.spawn(remove)
	}
}

// lingers says that the run is over, and its last match is still being shown.
func (l *liveRoom) lingers() bool {
	select {
	case <-l.over:
		return true
	default:
		return false
	}
}

func (l *liveRoom) serve() {
	defer close(l.done)
	for next := l.next(); next != nil; next = l.next() {
		result := l.play(next)
		l.room.finish(result)
		if result == nil {
			l.announceWait()
			continue
		}
		hub := l.run.hub
		l.showResults(l.info.Seats, result, hub.options.Timing.Pause)
		l.room.announce(l.status)
		l.lastMatch = next.match.ID
		l.info.Replay = hub.replayPage(l.ctx, l.lastMatch, min(storeWait, hub.options.Timing.Pause))
		l.room.announce(l.status)
		select {
		case <-time.After(time.Until(l.until)):
		case <-l.over:
		case <-l.ctx.Done():
		}
	}
}

// next returns a match once there is a viewer, or nil if there will be no more.
func (l *liveRoom) next() *recording {
	idle := time.After(longestIdle)
	// A paced match waits for its viewer, and must then be recorded from its first tick.
	for asked := false; l.ctx.Err() == nil; {
		if !asked && l.followed() {
			asked = true
			l.wanted.Store(true)
		}
		select {
		case next := <-l.recordings:
			return next
		case <-l.over:
			if len(l.recordings) == 0 {
				return nil
			}
		case <-idle:
			if l.info.Phase == wire.PhaseResults {
				l.announceWait()
			}
		case <-l.wake:
		case <-l.ctx.Done():
		}
	}
	return nil
}

// play shows a match. There is no result if it was abandoned, or if everybody has left.
func (l *liveRoom) play(t *recording) (result *arena.Result) {
	// A game that panics has made its match void, and must not take the server with it.
	defer func() { _ = recover() }()
	variant := t.match.Variant
	sim := variant.New(t.match.Seed, rules.FirstSeats(variant.Players))
	l.info.Seats = t.seats
	l.info.Tournament, l.lastMatch = l.run.hub.tournamentPage(l.run.ref()), ""
	l.advance(t.from-t.match.Opening.Ticks, t.match.Pace.Countdown)
	l.room.announce(l.status)
	slot := later(l.until, time.Now())
	l.room.begin(&t.match, nil)

	var events []rules.Event
	for read := 0; ; {
		if sim.Tick() >= t.from {
			if sim.Tick() > t.match.Opening.Ticks && l.info.Phase != wire.PhasePlaying {
				l.advance(sim.Tick(), 0)
				l.room.announce(l.status)
			}
			l.room.showFrame(sim, events)
			slot = later(slot.Add(variant.Spec.Period()), time.Now())
			if !sleepUntil(l.ctx, slot) || !l.followed() {
				return nil
			}
		}
		inputs, result := l.await(t, read)
		if len(inputs) == 0 {
			return result
		}
		p := playback.Playback{Sim: sim, Ticks: variant.Spec.MaxTicks, Log: inputs}
		var err error
		events, err = p.Step()
		if err != nil {
			return nil
		}
		read += len(inputs) - len(p.Log)
	}
}

func (l *liveRoom) announceWait() {
	l.wait(betweenMatches)
	l.room.announce(l.status)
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
func (l *liveRoom) followed() bool { return l.viewers.Load() > 0 || l.run.hub.options.Paced }

// await returns the inputs after the first read bytes or, once there will be none, the result.
func (l *liveRoom) await(t *recording, read int) ([]byte, *arena.Result) {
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
		case <-l.wake:
		case <-l.ctx.Done():
			return nil, nil
		}
	}
}
