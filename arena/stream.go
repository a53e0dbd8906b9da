package arena

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
)

// Conn carries whole messages to and from a bot. It is all that a transport supplies.
type Conn interface {
	// Read returns the next message, which is valid until the next call. An error
	// that is a *[Fault] says what the bot did wrong; any other is a lost connection.
	Read() ([]byte, error)
	// Write sends a message without waiting, and does not keep it. It fails only
	// when the bot has left too much unread.
	Write(message []byte) error
	// Close makes Read fail. It is safe on any goroutine, and more than once.
	Close() error
}

// maxUnasked is the most messages that a bot may send between two of ours.
const maxUnasked = 10_000

// Stream speaks the bot protocol over a Conn, for one match after another. It is a
// [Player], but leaves it to its owner to say what a lost connection means.
type Stream struct {
	conn     Conn
	encoding rules.Encoding
	done     chan struct{}
	// unasked counts the messages since our last.
	unasked atomic.Int32

	mu   sync.Mutex
	seat *Seat
	// ready is nil once the bot has said so.
	ready chan struct{}
	// observation is the one that it named then.
	observation string
	cause       error

	// These belong to the caller of the Player methods.
	turn     protocol.Turn
	bankMS   int64
	observer *observer
	message  []byte
}

// NewStream starts to read from conn, and closes it when that ends.
func NewStream(conn Conn, encoding rules.Encoding) *Stream {
	s := &Stream{conn: conn, encoding: encoding, done: make(chan struct{})}
	go s.read()
	return s
}

// Done is closed once the connection has ended and all its answers are handed in.
func (s *Stream) Done() <-chan struct{} { return s.done }

// Err says why the connection ended, once Done is closed.
func (s *Stream) Err() error { return s.cause }

// Start implements [Player]. If the connection ends first, the error is its cause.
func (s *Stream) Start(ctx context.Context, seat *Seat) error {
	if s.encoding == rules.Proto && !seat.run.Variant.Proto {
		return Faultf(Invalid, "%s has no protobuf form; connect with %s", seat.run.Variant.Game, protocol.SubprotocolJSON)
	}
	ready := make(chan struct{})
	s.mu.Lock()
	s.seat, s.ready = seat, ready
	s.mu.Unlock()
	start := seat.Start()
	seat.applyDebug(ctx, &start)
	s.send(&start)

	limit := seat.run.Limits.Start
	clock := startClock(time.Now(), limit, seat.run.participants[seat.index].local)
	timer := time.NewTimer(clock.lap)
	defer timer.Stop()
	for {
		select {
		case <-ready:
			return s.takeReady(seat)
		case <-s.done:
			select {
			case <-ready:
				return s.takeReady(seat)
			default:
				return s.cause
			}
		case <-ctx.Done():
			return ctx.Err()
		case <-timer.C:
			if clock.expired(time.Now()) {
				return notReady(seat, limit)
			}
			timer.Reset(time.Until(clock.due))
		}
	}
}

// takeReady grants what the bot's "ready" has asked for.
func (s *Stream) takeReady(seat *Seat) (err error) {
	s.observer, err = newObserver(seat.run.Variant, s.observation)
	return err
}

func notReady(seat *Seat, limit time.Duration) *Fault {
	const problem = `did not answer "start" with {"type":"ready"} within %v`
	if stray := seat.strayed(); stray != nil {
		fault := Faultf(Invalid, problem+", but sent %q", limit, stray.Reply)
		fault.Reply = stray.Reply
		return fault
	}
	return Faultf(Timeout, problem+"; %s", limit, flushAdvice)
}

// Prompt implements [Player].
func (s *Stream) Prompt(tick int) {
	s.turn = protocol.Turn{Type: protocol.TypeTurn, Tick: tick, View: s.seat.AppendView(s.turn.View[:0], s.encoding)}
	s.turn.Observation = s.observer.observe(s.seat)
	if r := s.seat.run; r.Limits.Bank > 0 && !r.Pace.RealTime {
		s.bankMS = r.participants[s.seat.index].bank.Milliseconds()
		s.turn.BankMS = &s.bankMS
	}
	s.send(&s.turn)
}

// Tell implements [Player].
func (s *Stream) Tell(fault Fault) {
	s.send(&protocol.Miss{Type: protocol.TypeMiss, Tick: fault.Tick, Fault: string(fault.Kind), Reason: fault.Reason, Forfeit: fault.Forfeit})
}

// End implements [Player].
func (s *Stream) End(standings []rules.Standing) {
	s.mu.Lock()
	s.seat, s.ready = nil, nil
	s.mu.Unlock()
	end := protocol.End{Type: protocol.TypeEnd, Ranks: make([]int, len(standings))}
	for seat, standing := range standings {
		end.Ranks[seat] = standing.Rank
	}
	s.send(&end)
}

func (s *Stream) send(message any) {
	s.unasked.Store(0)
	s.message = s.encoding.Append(s.message[:0], message)
	if err := s.conn.Write(s.message); err != nil {
		s.fail(Faultf(Invalid, "does not read its input: %v", err))
	}
}

// fail ends the connection. The first cause stands.
func (s *Stream) fail(cause error) {
	s.mu.Lock()
	if s.cause == nil {
		s.cause = cause
	}
	s.mu.Unlock()
	_ = s.conn.Close()
}

func (s *Stream) read() {
	var reply protocol.Reply
	for {
		message, err := s.conn.Read()
		if err == nil && s.unasked.Add(1) > maxUnasked {
			err = Faultf(Invalid, "flooded its output with over %d messages in one turn", maxUnasked)
		}
		if err != nil {
			s.fail(err)
			close(s.done)
			return
		}
		s.receive(message, &reply)
	}
}

var errNoObject = errors.New("not a JSON object")

func (s *Stream) receive(message []byte, reply *protocol.Reply) {
	if s.encoding == rules.JSON {
		message = protocol.Trim(message)
		if len(message) == 0 {
			return
		}
	}
	err := s.decode(message, reply)

	s.mu.Lock()
	defer s.mu.Unlock()
	seat := s.seat
	switch {
	case seat == nil:
	case s.ready != nil && err == nil && reply.Type == protocol.TypeReady:
		s.observation = reply.Observation
		close(s.ready)
		s.ready = nil
		seat.greeted()
	case s.ready != nil || errors.Is(err, errNoObject):
		seat.Stray(message)
	case err != nil:
		seat.Reject(message, "unreadable answer: "+describeDecodeError(err))
	case reply.Type != "" && reply.Action == nil && reply.Choice == nil:
		// A type that we do not know, or a second "ready".
	case reply.Tick < 0 || s.encoding == rules.JSON && reply.Choice == nil && (reply.Action == nil || string(reply.Action) == "null"):
		seat.Reject(message, `an answer needs a tick and an action: {"tick":0,"action":{…}}`)
	default:
		if reply.Log != "" {
			seat.Log(FromAnswer, fmt.Appendln(nil, reply.Log))
		}
		if len(reply.Marks) > 0 {
			seat.mark(reply.Tick, reply.Marks)
		}
		if len(reply.Metrics) > 0 {
			seat.report(reply.Tick, reply.Metrics)
		}
		if reply.Choice != nil && reply.Action == nil {
			seat.choose(reply.Tick, *reply.Choice, message)
		} else {
			seat.Answer(reply.Tick, reply.Action, s.encoding)
		}
	}
}

func (s *Stream) decode(message []byte, reply *protocol.Reply) error {
	*reply = protocol.Reply{}
	if s.encoding == rules.JSON {
		if message[0] != '{' {
			return errNoObject
		}
		// Protobuf leaves out a zero, but JSON has to name its tick.
		reply.Tick = -1
	}
	return s.encoding.Decode(message, reply)
}
