package arena

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/rules"
)

// entry is the loop's side of a seat: it turns what is in the mailbox into an input,
// and keeps the player's clock, strikes and record.
type entry struct {
	seat   Seat
	player Player
	// local is set if the player needs a core, act if it is in this process, and person if it is one.
	local  Local
	act    func()
	person *Person
	// arrival is set until a player that drops in has got ready.
	arrival *arrival
	// stopPlayer then ends the context that it was started with.
	stopPlayer context.CancelFunc

	started, holdsCore bool
	record             Record
	strikes            int
	promptedAt         time.Time
	// clock times the answer or, while away is set, the wait for the player's return.
	clock clock
	away  bool
	// grace is what is left of the time that the player may be away.
	grace time.Duration
}

func (e *entry) init(r *run, seat int) {
	e.seat.index, e.seat.run, e.seat.box.answered = seat, r, -1
	e.record.Micros = r.micros[seat][:0]
}

func (e *entry) start(ctx context.Context) error {
	if e.local != nil {
		cores := e.seat.run.Cores
		if err := cores.acquire(ctx); err != nil {
			return err
		}
		defer cores.release()
	}
	return e.player.Start(ctx, &e.seat)
}

func (e *entry) bind(bot rules.Bot) error {
	r, seat := e.seat.run, e.seat.index
	if fault := e.protect(func() { e.act = r.sim.Bind(seat, bot, r.BotSeeds[seat]) }); fault != nil {
		return fault
	}
	return nil
}

// protect turns the panic of an in-process bot into a fault.
func (e *entry) protect(botCode func()) (fault *Fault) {
	defer func() {
		if cause := recover(); cause != nil {
			// If it was the game's Observe that panicked, it does so again and the bot is not blamed.
			e.seat.AppendView(nil, rules.JSON)
			e.seat.Log(FromStderr, fmt.Appendf(nil, "panic: %v\n\n%s", cause, debug.Stack()))
			fault = Faultf(Crash, "panicked: %v", cause)
		}
	}()
	botCode()
	return nil
}

func (e *entry) prompt() {
	e.record.Moves++
	if e.person != nil {
		e.person.Prompt(e.seat.run.sim.Tick())
	} else {
		e.ask()
	}
}

// ask puts the turn to the player. The clock starts once the view is on its way.
func (e *entry) ask() {
	r := e.seat.run
	e.seat.open(r.sim.Tick())
	e.promptedAt = time.Now()
	e.player.Prompt(r.sim.Tick())
	if !r.Pace.RealTime {
		e.clock, e.away = startClock(time.Now(), e.moveLimit(), e.local), false
	}
}

func (e *entry) moveLimit() time.Duration {
	limits := &e.seat.run.Limits
	if e.record.Moves == 1 {
		return max(limits.Move, limits.FirstMove)
	}
	return limits.Move
}

// settle looks at a lock-step turn, and says whether the seat now has its input.
func (e *entry) settle(now time.Time) bool {
	box := e.seat.take()
	if e.settleAnswer(&box, now) {
		return true
	}
	if box.returned || box.away && !e.away {
		// Time spent thinking before a drop is charged too, since the turn is asked anew.
		e.grace -= e.clock.elapsed(now)
		if box.away || e.grace <= 0 {
			e.clock, e.away = startClock(now, max(e.grace, 0), nil), true
		} else {
			e.ask()
			return false
		}
	}
	if !e.clock.expired(now) {
		return false
	}
	e.seat.close()
	if e.away {
		e.missAndForfeit(*e.lostConnection())
	} else {
		e.record.setTime(box.asked, e.moveLimit())
		e.miss(*overdue(&box, e.moveLimit()))
	}
	return true
}

// settleOnTheBeat gives the seat its input at the end of a real-time tick.
func (e *entry) settleOnTheBeat(now time.Time, stalled bool) {
	if e.person != nil {
		e.settlePerson()
		return
	}
	r, box := e.seat.run, e.seat.take()
	if e.settleAnswer(&box, now) {
		return
	}
	switch {
	case e.outstayed(box.away):
		e.missAndForfeit(*e.lostConnection())
	case stalled:
		r.sim.SetStatus(e.seat.index, rules.Missed)
	default:
		e.miss(*overdue(&box, r.Pace.Period))
	}
}

// outstayed counts a real-time tick against a player that is away, and says whether its grace is spent.
func (e *entry) outstayed(away bool) bool {
	if e.grace -= e.seat.run.Pace.Period; !away {
		e.grace = e.seat.run.Limits.Reconnect
	}
	return e.grace < 0
}

// settlePerson plays a person's next input. Having none, or a bad one, is no fault.
func (e *entry) settlePerson() {
	sim, seat := e.seat.run.sim, e.seat.index
	away, err := e.person.play(sim, seat)
	if err != nil && e.person.Refused != nil {
		e.person.Refused("bad action: " + describeDecodeError(err))
	}
	if e.outstayed(away) {
		e.missAndForfeit(*e.lostConnection())
	}
}

// settleAnswer deals with an answer or a failure, and says whether there was one.
func (e *entry) settleAnswer(box *mailbox, now time.Time) bool {
	answer := &box.answer
	if !answer.present {
		if box.failure != nil {
			e.record.setTime(box.asked, now.Sub(e.promptedAt))
			e.missAndForfeit(*box.failure)
		}
		return box.failure != nil
	}
	e.record.setTime(box.asked, answer.at.Sub(e.promptedAt))
	if answer.rejected != nil {
		e.miss(*answer.rejected)
	} else if err := e.seat.run.sim.SetAction(e.seat.index, answer.action, answer.encoding); err != nil {
		e.miss(Fault{Kind: Invalid, Reason: "bad action: " + describeDecodeError(err), Reply: quote(answer.action)})
	} else {
		e.strikes = 0
	}
	return true
}

func describeDecodeError(err error) string {
	return quote([]byte(strings.TrimPrefix(err.Error(), "json: ")))
}

func (e *entry) lostConnection() *Fault {
	return Faultf(Crash, "lost its connection, and was away for more than the %v allowed", e.seat.run.Limits.Reconnect)
}

// overdue explains a turn without an answer.
func overdue(box *mailbox, limit time.Duration) *Fault {
	switch {
	case box.stray != nil:
		return box.stray
	case box.away:
		return Faultf(Timeout, "gave no answer, having lost its connection")
	case !box.spoke:
		return Faultf(Timeout, "gave no answer within %v, and has sent nothing in this match; %s", limit, flushAdvice)
	}
	return Faultf(Timeout, "gave no answer within %v", limit)
}

const flushAdvice = "end each message with a newline, and flush stdout after it"

// miss plays the turn without the player.
func (e *entry) miss(fault Fault) {
	r := e.seat.run
	if e.strikes++; e.strikes == r.Limits.Strikes && !r.Pace.RealTime {
		e.missAndForfeit(fault)
		return
	}
	e.record.Misses++
	r.sim.SetStatus(e.seat.index, rules.Missed)
	e.report(fault)
}

func (e *entry) missAndForfeit(fault Fault) {
	e.record.Misses++
	e.forfeit(fault)
}

func (e *entry) forfeit(fault Fault) {
	fault.Forfeit = true
	e.seat.run.sim.SetStatus(e.seat.index, rules.Left)
	e.report(fault)
}

func (e *entry) report(fault Fault) {
	fault.Tick = e.seat.run.sim.Tick()
	if len(e.record.Faults) < MaxFaults || fault.Forfeit {
		e.record.Faults = append(e.record.Faults, fault)
	}
	e.player.Tell(fault)
}

func (e *entry) releaseCore() {
	if e.holdsCore {
		e.holdsCore = false
		e.seat.run.Cores.release()
	}
}

// letGo ends the player's part in the match, if it has one.
func (e *entry) letGo(standings []rules.Standing) {
	if e.arrival != nil {
		e.arrival.cancel()
		<-e.arrival.done
		e.arrival = nil
	}
	if e.started {
		e.started = false
		e.player.End(standings)
	}
	if e.stopPlayer != nil {
		e.stopPlayer()
	}
}

// end lets the player go, and returns its record.
func (e *entry) end(standings []rules.Standing) Record {
	e.letGo(standings)
	record := e.record
	record.Colour = ColourOf(e.player)
	e.seat.run.micros[e.seat.index], record.Micros = record.Micros, nil
	if len(e.record.Micros) > 0 {
		record.Micros = slices.Clone(e.record.Micros)
	}
	e.seat.mu.Lock()
	defer e.seat.mu.Unlock()
	record.Log, record.LogCut = e.seat.log.export(), e.seat.log.cut
	return record
}
