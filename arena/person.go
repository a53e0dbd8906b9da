package arena

import (
	"context"
	"sync"
	"time"

	"github.com/botarena/botarena/rules"
)

const (
	// maxQueued inputs may wait. One more drops the oldest.
	maxQueued = 3
	// maxBehind is how many ticks in a row may leave inputs waiting. Then only the newest
	// is kept, or one hiccup would delay a steady stream of inputs for good.
	maxBehind = 4
	// maxInputAge drops what was held up for so long that playing it would be a surprise.
	maxInputAge = 2 * time.Second
)

// Person is the [Player] of someone who plays one paced match by hand. They are not
// asked: their inputs wait in a short queue and one is played on each tick, so that two
// quick key presses both count. With [Pace].Turn, the match waits for them instead.
// Its own methods are safe on any goroutine.
type Person struct {
	// Refused, if set, is told why an input could not be played, or that a turn was missed. It must not block.
	Refused func(reason string)
	// Forfeited, if set, is told why the person is out of the match.
	Forfeited func(reason string)

	// maxAge is maxInputAge in ticks.
	maxAge int

	mu sync.Mutex
	// The first waiting entries of queue are in use. The rest keep their buffers.
	queue   [maxQueued]input
	waiting int
	behind  int
	played  int
	away    bool
	// wake is set if the match waits for their inputs.
	wake func()
}

type input struct {
	seq, tick int
	action    []byte
	encoding  rules.Encoding
}

// Send queues a copy of an action. tick is the newest that the person had seen, and seq
// is their own number for the input.
func (p *Person) Send(seq, tick int, action []byte, encoding rules.Encoding) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.keepNewest(maxQueued - 1)
	next := &p.queue[p.waiting]
	*next = input{seq, tick, append(next.action[:0], action...), encoding}
	p.waiting++
	if p.wake != nil {
		p.wake()
	}
}

// Played returns the number of the last input that was played or dropped, or 0.
func (p *Person) Played() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.played
}

// SetAway says whether the person's connection is lost, and forgets their inputs, since
// a new connection numbers them afresh. Away for longer than Limits.Reconnect, they forfeit.
// In a match that waits for them, they forfeit if they are away when their clock runs out.
func (p *Person) SetAway(away bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.away, p.waiting, p.played = away, 0, 0
}

func (p *Person) isAway() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.away
}

func (p *Person) refuse(reason string) {
	if p.Refused != nil {
		p.Refused(reason)
	}
}

// keepNewest drops all but the last n inputs.
func (p *Person) keepNewest(n int) {
	for p.waiting > n {
		oldest := p.queue[0]
		copy(p.queue[:], p.queue[1:])
		p.queue[maxQueued-1], p.played = oldest, oldest.seq
		p.waiting--
	}
}

// play gives the seat its input for this tick.
func (p *Person) play(sim rules.Sim, seat int) (away bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.waiting > 0 && p.queue[0].tick < sim.Tick()-p.maxAge {
		p.keepNewest(p.waiting - 1)
	}
	p.behind++
	if p.waiting <= 1 || p.behind > maxBehind {
		p.keepNewest(1)
		p.behind = 0
	}
	if p.waiting == 0 {
		sim.SetStatus(seat, rules.Missed)
		return p.away, nil
	}
	err = sim.SetAction(seat, p.queue[0].action, p.queue[0].encoding)
	p.keepNewest(p.waiting - 1)
	return p.away, err
}

// playTurn tries the next input that was made for this very position, and says whether there was one.
// Older ones are dropped, so that a double click is not played as the following move.
func (p *Person) playTurn(sim rules.Sim, seat int) (sent bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for ; p.waiting > 0 && !sent; p.keepNewest(p.waiting - 1) {
		if next := &p.queue[0]; next.tick >= sim.Tick() {
			sent, err = true, sim.SetAction(seat, next.action, next.encoding)
		}
	}
	return sent, err
}

// Start implements [Player].
func (p *Person) Start(_ context.Context, seat *Seat) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if pace := seat.run.Pace; pace.Turn > 0 {
		p.wake = seat.run.notify
	} else {
		p.maxAge = max(int(maxInputAge/pace.Period), maxLag)
	}
	return nil
}

// Prompt implements [Player]. Of the keys pressed during the countdown, the last counts.
func (p *Person) Prompt(tick int) {
	if tick == 0 {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.keepNewest(1)
	}
}

// Tell implements [Player].
func (p *Person) Tell(fault Fault) {
	switch {
	case !fault.Forfeit:
		p.refuse("you " + fault.Reason + ", so the game moved on")
	case p.Forfeited != nil:
		p.Forfeited(fault.Reason)
	}
}

// End implements [Player].
func (*Person) End([]rules.Standing) {}
