package arena

import (
	"fmt"
	"sync"
	"time"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
)

// Seat is all of a match that a [Player] can touch. Its methods, AppendView apart, are
// safe on any goroutine and never wait for the match.
type Seat struct {
	index int
	run   *run

	mu  sync.Mutex
	box mailbox
	log tailLog
	// metricsCut says that the log has been told of a metric that was left out.
	metrics    Metrics
	metricsCut bool
}

// mailbox holds what a player has handed in. It has room for one answer: in lock-step
// the first counts, and in real time the newest.
type mailbox struct {
	// asked is the latest tick that the player was prompted for.
	asked int
	// open says that the loop is waiting for an answer.
	open   bool
	answer answer
	// answered is the tick of the last answer taken in, or -1.
	answered int
	// stray is the last thing received on this tick that was no answer to it.
	stray *Fault
	// spoke says that anything at all has come since "ready".
	spoke bool

	failure        *Fault
	away, returned bool
}

type answer struct {
	present  bool
	at       time.Time
	action   []byte
	encoding rules.Encoding
	// rejected is set when the answer could not be read.
	rejected *Fault
}

// Start returns the message that opens the match for this seat.
func (s *Seat) Start() protocol.Start {
	match := &s.run.Match
	move := match.Limits.Move
	if match.Pace.RealTime {
		move = match.Pace.Period
	}
	start := protocol.Start{
		Type: protocol.TypeStart, Match: match.ID, Game: match.Variant.Game, Seat: s.index,
		Players: match.Variant.Players, Config: match.Variant.Config,
		MoveMS: move.Milliseconds(), BotSeed: match.BotSeeds[s.index], Teams: int(match.Variant.Spec.Teams),
	}
	if match.Params != nil {
		start.Params = match.Params[s.index]
	}
	return start
}

// AppendView appends what the seat sees. It may be called only within Player.Prompt.
func (s *Seat) AppendView(dst []byte, encoding rules.Encoding) []byte {
	return s.run.sim.AppendView(dst, s.index, encoding)
}

// Answer hands in the action for a tick. The seat keeps the bytes.
func (s *Seat) Answer(tick int, action []byte, encoding rules.Encoding) {
	s.update(func(box *mailbox) {
		box.spoke = true
		switch {
		case tick > box.asked:
			s.put(box, answer{rejected: wrongTick(tick, box.asked)})
		case tick >= box.asked-s.run.allowedLag():
			s.put(box, answer{action: action, encoding: encoding})
			box.answered = tick
		case tick <= box.answered:
			// The right answer may yet come, so this is held against it only at the deadline.
			box.stray = wrongTick(tick, box.asked)
		}
	})
}

func wrongTick(named, asked int) *Fault {
	return Faultf(Invalid, "answered tick %d when asked for tick %d; copy the tick from the turn", named, asked)
}

// Reject hands in an answer that could not be read.
func (s *Seat) Reject(reply []byte, reason string) {
	s.update(func(box *mailbox) {
		box.spoke = true
		s.put(box, answer{rejected: &Fault{Kind: Invalid, Reason: reason, Reply: quote(reply)}})
	})
}

func (s *Seat) put(box *mailbox, a answer) {
	if s.run.realTime() || box.open && !box.answer.present {
		a.present, a.at = true, time.Now()
		box.answer = a
	}
}

// Stray hands in output that is no message at all. It is logged, and counts as an
// invalid answer only if no real one follows in time.
func (s *Seat) Stray(text []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log.add(s.box.asked, FromStdout, fmt.Appendf(nil, "%s\n", text))
	s.box.spoke = true
	s.box.stray = &Fault{Kind: Invalid, Reply: quote(text),
		Reason: "sent text that is no JSON object, and no answer in time; debug output belongs on stderr"}
}

// Log keeps text that the player wrote, under the tick that it was last asked.
func (s *Seat) Log(source LogSource, text []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log.add(s.box.asked, source, text)
}

// Fail says that the player can answer no more. It forfeits when it is next asked, so
// one that quits after its elimination is not at fault.
func (s *Seat) Fail(fault *Fault) {
	s.update(func(box *mailbox) {
		if box.failure == nil {
			box.failure = fault
		}
	})
}

// Miss says that no answer to a tick will come, and why, so that the match need not wait
// for the deadline. It is for protocols whose answers do not name their tick.
func (s *Seat) Miss(tick int, fault Fault) {
	fault.Reply = quote([]byte(fault.Reply))
	s.update(func(box *mailbox) {
		box.spoke = true
		if tick == box.asked {
			s.put(box, answer{rejected: &fault})
		}
	})
}

// Heard says that the player is known to get its messages through, so that a timeout is
// not put down to output that it has failed to flush.
func (s *Seat) Heard() {
	s.update(func(box *mailbox) { box.spoke = true })
}

// Drop says that the player's connection is lost, and that it may return.
func (s *Seat) Drop() {
	s.update(func(box *mailbox) { box.away = true })
}

// Return says that a dropped player is ready again. An open turn is put to it anew.
func (s *Seat) Return() {
	s.update(func(box *mailbox) { box.away, box.returned = false, true })
}

// update changes the mailbox and has the loop look at it.
func (s *Seat) update(change func(*mailbox)) {
	s.mu.Lock()
	change(&s.box)
	s.mu.Unlock()
	if !s.run.realTime() {
		s.run.notify()
	}
}

// greeted forgets what the player sent before it was ready.
func (s *Seat) greeted() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.box.stray, s.box.spoke = nil, false
}

// clear makes the seat ready for another player.
func (s *Seat) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.box = mailbox{asked: s.box.asked, answered: -1}
}

// strayed returns the last stray output, or nil.
func (s *Seat) strayed() *Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.box.stray
}

// open starts a turn.
func (s *Seat) open(tick int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.box.asked, s.box.open, s.box.stray, s.box.returned = tick, true, nil, false
}

// take returns the mailbox as it stands, and removes the answer, which ends the turn.
func (s *Seat) take() mailbox {
	s.mu.Lock()
	defer s.mu.Unlock()
	box := s.box
	s.box.returned = false
	if box.answer.present {
		s.box.answer, s.box.open = answer{}, false
	}
	return box
}

// close ends a turn that had no answer. One that has just come is dropped.
func (s *Seat) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.box.answer, s.box.open = answer{}, false
}

func quote(reply []byte) string {
	if len(reply) > maxQuoted {
		return string(reply[:maxQuoted]) + "…"
	}
	return string(reply)
}
