package arena

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/rules"
)

// participant is the loop's side of a seat: it turns what is in the mailbox into an input,
// and keeps the player's clock, strikes and record.
type participant struct {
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

	started    bool
	record     Record
	lastEvent  string
	strikes    int
	promptedAt time.Time
	// clock times the answer or, while away is set, the wait for the player's return.
	clock clock
	away  bool
	// grace is what is left of the time that the player may be away.
	grace time.Duration
	// bank is what is left of its spare time.
	bank time.Duration
	// busy sets the size of its claim.
	busy  threadCounter
	claim claim
}

func (p *participant) init(r *run, seat int) {
	p.seat.index, p.seat.run, p.seat.box.answered = seat, r, -1
	p.record.Micros = r.micros[seat][:0]
}

func (p *participant) start(ctx context.Context) error {
	if p.local != nil {
		cores := p.seat.run.Cores
		if err := cores.acquire(ctx); err != nil {
			return err
		}
		defer cores.release()
	}
	if err := p.player.Start(ctx, &p.seat); err != nil {
		return err
	}
	p.rest()
	return nil
}

// queue returns what a shared program's turn must wait for, or the zero Cores.
func (p *participant) queue() Cores {
	shared, ok := p.player.(Shared)
	if !ok || p.seat.run.Pace.RealTime {
		return Cores{}
	}
	return shared.Queue()
}

func (p *participant) rest() {
	if p.local != nil && p.seat.run.pausing {
		p.local.Rest()
	}
}

// endTurn pauses a local bot, and gives its cores to others.
func (p *participant) endTurn(now time.Time) {
	p.rest()
	p.claim.release()
	if p.local != nil && p.seat.run.Cores.bounded() {
		p.busy.addTurn(p.local, p.promptedAt, now)
	}
}

func (p *participant) bind(bot rules.Bot) error {
	r, seat := p.seat.run, p.seat.index
	fault := p.protect(func() { p.act = r.sim.Bind(seat, bot.ReportingTo(inlineReporter{&p.seat}), r.BotSeeds[seat]) })
	if fault != nil {
		return fault
	}
	return nil
}

// protect turns the panic of an in-process bot into a fault.
func (p *participant) protect(botCode func()) (fault *Fault) {
	defer func() {
		if cause := recover(); cause != nil {
			// If it was the game's Observe that panicked, it does so again and the bot is not blamed.
			p.seat.AppendView(nil, rules.JSON)
			p.seat.Log(FromStderr, fmt.Appendf(nil, "panic: %v\n\n%s", cause, debug.Stack()))
			fault = Faultf(Crash, "panicked: %v", cause)
		}
	}()
	botCode()
	return nil
}

func (p *participant) prompt() {
	r := p.seat.run
	p.record.Moves++
	switch {
	case p.person == nil:
		p.ask()
	case r.Pace.Turn == 0:
		p.person.Prompt(r.sim.Tick())
		return
	default:
		// A person's clock needs no laps: a stall of ours is nothing beside their time.
		p.promptedAt = time.Now()
		p.clock = clock{due: p.promptedAt.Add(p.moveLimit())}
	}
	if r.Wait != nil && !r.Pace.RealTime && r.opened.Load() {
		r.Wait(p.seat.index, p.promptedAt.Add(p.moveLimit()))
	}
}

// ask puts the turn to the player. The clock starts once the view is on its way.
func (p *participant) ask() {
	r := p.seat.run
	p.seat.open(r.sim.Tick())
	p.promptedAt = time.Now()
	p.player.Prompt(r.sim.Tick())
	if !r.realTime() {
		p.clock, p.away = startClock(time.Now(), p.moveLimit(), p.local), false
	}
}

// allowance is the time that this turn may take before it draws on the bank.
func (p *participant) allowance() time.Duration {
	switch r := p.seat.run; {
	case p.person != nil:
		return r.Pace.Turn
	case p.record.Moves == 1:
		return max(r.Limits.Move, r.Limits.FirstMove)
	default:
		return r.Limits.Move
	}
}

func (p *participant) moveLimit() time.Duration { return p.allowance() + p.bank }

// charge records the time of this turn, and takes what is over the allowance from the bank.
func (p *participant) charge(tick int, took time.Duration) {
	p.record.setTime(tick, took)
	p.bank -= min(p.bank, max(0, took-p.allowance()))
}

// settle looks at a lock-step turn, and says whether the seat now has its input.
func (p *participant) settle(now time.Time) bool {
	if p.person != nil {
		return p.settlePersonsTurn(now)
	}
	box := p.seat.take()
	if p.settleAnswer(&box, now) {
		return true
	}
	if box.returned || box.away && !p.away {
		// Time spent thinking before a drop is charged too, since the turn is asked anew.
		p.grace -= p.clock.charged(now)
		if box.away || p.grace <= 0 {
			p.clock, p.away = startClock(now, max(p.grace, 0), nil), true
		} else {
			p.ask()
			return false
		}
	}
	if !p.clock.expired(now) {
		return false
	}
	p.seat.close()
	if p.away {
		p.missAndForfeit(*p.lostConnection())
	} else {
		p.timeOut(overdue(&box, p.moveLimit()))
	}
	return true
}

// timeOut plays the turn without a player whose time, bank and all, has run out.
func (p *participant) timeOut(fault *Fault) {
	p.charge(p.seat.run.sim.Tick(), p.moveLimit())
	p.miss(*fault)
}

// settleRealTime gives the seat its input at the end of a real-time tick.
func (p *participant) settleRealTime(now time.Time, stalled bool) {
	r, box := p.seat.run, p.seat.take()
	if p.settleAnswer(&box, now) {
		return
	}
	switch {
	case p.awayTooLong(box.away):
		p.missAndForfeit(*p.lostConnection())
	case stalled:
		r.sim.SetStatus(p.seat.index, rules.Missed)
	default:
		p.miss(*overdue(&box, r.Pace.Period))
	}
}

// awayTooLong counts a tick against a player that is away, and says whether its grace is spent.
func (p *participant) awayTooLong(away bool) bool {
	p.grace -= p.seat.run.Pace.Period
	if !away {
		p.grace = p.seat.run.Limits.Reconnect
	}
	return p.grace < 0
}

// settleAnswer deals with an answer or a failure, and says whether there was one.
func (p *participant) settleAnswer(box *mailbox, now time.Time) bool {
	answer := &box.answer
	if !answer.present {
		if box.failure != nil {
			p.charge(box.asked, p.charged(now))
			p.missAndForfeit(*box.failure)
		}
		return box.failure != nil
	}
	p.charge(box.asked, p.charged(answer.at))
	if answer.rejected != nil {
		p.miss(*answer.rejected)
	} else if err := p.seat.run.sim.SetAction(p.seat.index, answer.action, answer.encoding); err != nil {
		p.miss(invalidAction(err, answer.action))
	} else {
		p.strikes = 0
	}
	return true
}

// charged returns the time to record for a turn that ended at the given moment. An answer
// that came before we had noticed the deadline counts, and is charged the limit.
func (p *participant) charged(at time.Time) time.Duration {
	if p.seat.run.realTime() {
		return at.Sub(p.promptedAt)
	}
	if p.clock.passed == 0 {
		// The bot may have begun, or even answered, before its clock was started.
		return min(at.Sub(p.promptedAt), p.clock.lap+stallSlack, p.moveLimit())
	}
	return min(p.clock.charged(at), p.moveLimit())
}

// invalidAction explains an action that could not be read, or that the game rejected.
func invalidAction(err error, action []byte) Fault {
	if illegal, ok := errors.AsType[*rules.IllegalError](err); ok {
		return Fault{Kind: Invalid, Reason: quote([]byte(illegal.Error())), Reply: quote(illegal.Action)}
	}
	return Fault{Kind: Invalid, Reason: "bad action: " + describeDecodeError(err), Reply: quote(action)}
}

func describeDecodeError(err error) string {
	return quote([]byte(strings.TrimPrefix(err.Error(), "json: ")))
}

func (p *participant) lostConnection() *Fault {
	return Faultf(Crash, "lost its connection, and was away for more than the %v allowed", p.seat.run.Limits.Reconnect)
}

// overdue explains a turn without an answer.
func overdue(box *mailbox, limit time.Duration) *Fault {
	// What is left of a bank has nanoseconds.
	limit = limit.Round(100 * time.Microsecond)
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
func (p *participant) miss(fault Fault) {
	r := p.seat.run
	p.strikes++
	if p.strikes == r.Limits.Strikes && !r.Pace.RealTime {
		p.missAndForfeit(fault)
		return
	}
	p.record.Misses++
	r.sim.SetStatus(p.seat.index, rules.Missed)
	p.report(fault)
}

func (p *participant) missAndForfeit(fault Fault) {
	p.record.Misses++
	p.forfeit(fault)
}

func (p *participant) forfeit(fault Fault) {
	fault.Forfeit = true
	p.seat.run.sim.SetStatus(p.seat.index, rules.Left)
	p.report(fault)
}

func (p *participant) report(fault Fault) {
	fault.Tick = p.seat.run.sim.Tick()
	if len(p.record.Faults) < MaxFaults || fault.Forfeit {
		p.record.Faults = append(p.record.Faults, fault)
	}
	p.player.Tell(fault)
}

// release ends the player's part in the match, if it has one.
func (p *participant) release(standings []rules.Standing) {
	if p.arrival != nil {
		p.arrival.cancel()
		<-p.arrival.done
		p.arrival = nil
	}
	if p.started {
		p.started = false
		p.player.End(standings)
	}
	if p.stopPlayer != nil {
		p.stopPlayer()
	}
}

// end lets the player go, and returns its record.
func (p *participant) end(standings []rules.Standing) Record {
	p.release(standings)
	record := p.record
	record.Colour = ColourOf(p.player)
	p.seat.run.micros[p.seat.index], record.Micros = record.Micros, nil
	if len(p.record.Micros) > 0 {
		record.Micros = slices.Clone(p.record.Micros)
	}
	p.seat.mu.Lock()
	defer p.seat.mu.Unlock()
	record.Log, record.LogCut = p.seat.log.export(), p.seat.log.cut
	return record
}
