package room

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/room/wire"
)

// entrantRoom is the room of a person who is entered in a tournament. It is their
// [runner.Guest]. The run's lock guards its state.
type entrantRoom struct {
	run        *hostedRun
	room       *room
	invitation runner.Invitation
	member     *member
	// free is full while a match has the person reserved.
	free chan struct{}

	status
	// lastMatch is the ID of the match whose results are on show.
	lastMatch string
	// match is nil between matches.
	match       *humanMatch
	ready       bool
	absentSince time.Time
	// restUntil is how long the last results stay up. It belongs to the match that has the person reserved.
	restUntil time.Time
}

// humanMatch is a tournament's match that has people in it.
type humanMatch struct {
	seats []wire.Seat
	// entrants and lineup are by seat, and nil where a bot sits.
	entrants []*entrantRoom
	lineup   []*member
	// wake has room for one signal that somebody has come, gone or got ready.
	wake    chan struct{}
	started bool
}

func newEntrantRoom(run *hostedRun, invitation runner.Invitation) *entrantRoom {
	e := &entrantRoom{
		run: run, invitation: invitation, member: &member{kind: wire.SeatPerson, name: invitation.Bot.Name},
		free: make(chan struct{}, 1), status: status{info: run.describe(invitation.Token, wire.KindEntrant)}, absentSince: time.Now(),
	}
	e.info.Private, e.info.Notice = true, "Waiting for your next match."
	e.room = newRoom(run.hub, e.info, run.plan.Variant, e)
	return e
}

// Reserve implements [runner.Guest]. The player is a stand-in until the match is staged.
func (e *entrantRoom) Reserve(ctx context.Context) (arena.Player, func(), error) {
	select {
	case e.free <- struct{}{}:
		return noShow{e.invitation.Wait}, func() { <-e.free }, nil
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
}

// Dismiss implements [runner.Guest].
func (e *entrantRoom) Dismiss(code int, reason string) {
	hub := e.run.hub
	if code == socket.CloseFinished && hub.find(e.room.id) == e.room {
		e.run.mu.Lock()
		e.info.Replay, e.lastMatch = hub.replayPage(hub.ctx, e.lastMatch, 0), ""
		e.run.conclude(e.room, &e.status, reason)
		e.run.mu.Unlock()
	}
	hub.remove(e.room, code, reason)
}

// linkReplay offers a match's replay once it can be opened, unless the next match has begun.
func (e *entrantRoom) linkReplay(matchID string) {
	page := e.run.hub.replayPage(e.run.hub.ctx, matchID, storeWait)
	e.run.mu.Lock()
	defer e.run.mu.Unlock()
	if page != "" && e.lastMatch == matchID {
		e.info.Replay = page
		e.room.announce(e.status)
	}
}

func (*entrantRoom) close(int, string) {}

func (e *entrantRoom) enter(c *client, hello *wire.Request) {
	if hello.Watch {
		return
	}
	e.change(func() {
		if e.member.away() {
			e.tellPresence(true)
		}
		e.member.attach(c)
	})
}

func (e *entrantRoom) leave(c *client) {
	e.change(func() {
		if c.member.Load().detach(c) {
			e.ready, e.absentSince = false, time.Now()
			e.tellPresence(false)
		}
	})
}

func (e *entrantRoom) tellPresence(connected bool) {
	if e.invitation.OnChange != nil && e.run.hub.find(e.room.id) == e.room {
		e.invitation.OnChange(connected)
	}
}

func (e *entrantRoom) handle(c *client, request *wire.Request) error {
	if request.Type != wire.TypeReady || c.member.Load() == nil {
		return errors.New("the tournament decides the seats here; its player only says when they are ready")
	}
	e.change(func() { e.ready = e.match == nil || !e.match.started })
	return nil
}

// change makes a change, and tells all who share the person's match.
func (e *entrantRoom) change(apply func()) {
	e.run.mu.Lock()
	defer e.run.mu.Unlock()
	apply()
	if e.match == nil {
		return
	}
	e.match.announce()
	signal(e.match.wake)
}

// people yields the seats and rooms of the people.
func (m *humanMatch) people(yield func(int, *entrantRoom) bool) {
	for seat, e := range m.entrants {
		if e != nil && !yield(seat, e) {
			return
		}
	}
}

func (m *humanMatch) announce() {
	seats := slices.Clone(m.seats)
	var awaited []string
	for seat, e := range m.people {
		seats[seat].Away, seats[seat].Ready = e.member.away(), e.ready || m.started
		if !seats[seat].Ready {
			awaited = append(awaited, e.member.name)
		}
	}
	for _, e := range m.people {
		e.info.Notice = ""
		if len(awaited) > 0 {
			e.info.Notice = "Waiting for " + strings.Join(awaited, " and ") + " to be ready."
		}
		e.info.Seats, e.seats = seats, m.lineup
		e.room.announce(e.status)
	}
}

// update changes each person's room, and announces it.
func (m *humanMatch) update(run *hostedRun, apply func(seat int, e *entrantRoom)) {
	run.mu.Lock()
	defer run.mu.Unlock()
	for seat, e := range m.people {
		apply(seat, e)
	}
	m.announce()
}

// stagePeople waits for a match's people, and has it played at their pace. Its bots keep
// their limits, so a tick lasts until they have answered.
func (run *hostedRun) stagePeople(ctx context.Context, plan *config.Plan, bots []int, match *arena.Match) (func(*arena.Result), error) {
	m := &humanMatch{seats: seatsOf(plan, bots, match.Players), lineup: make([]*member, len(bots)), wake: make(chan struct{}, 1)}
	for _, bot := range bots {
		m.entrants = append(m.entrants, run.entrants[plan.Bots[bot].Name])
	}
	for _, e := range m.people {
		if !sleepUntil(ctx, e.restUntil) {
			return nil, ctx.Err()
		}
	}
	hub := run.hub
	page := hub.tournamentPage(run.ref())
	m.update(run, func(seat int, e *entrantRoom) {
		m.lineup[seat] = e.member
		e.match, e.info.Tournament = m, page
		e.wait("")
	})
	if err := m.await(ctx, run, match); err != nil {
		m.update(run, func(_ int, e *entrantRoom) { e.match = nil })
		return nil, err
	}
	match.Watch = func(sim rules.Sim, events []rules.Event) { m.showFrame(run, sim, events, match.Opening.Ticks) }
	match.Wait = func(seat int, until time.Time) { m.showClock(run, seat, until) }
	shown := run.live.offer(plan, bots, match)
	return func(result *arena.Result) {
		shown(result)
		m.update(run, func(_ int, e *entrantRoom) {
			e.room.finish(result)
			e.match = nil
			if result == nil {
				e.wait("")
				return
			}
			// The results stay until the person's next match is staged.
			e.showResults(m.seats, result, 0)
			e.lastMatch = match.ID
			hub.spawn(func() { e.linkReplay(match.ID) })
			if !e.member.away() {
				e.restUntil = time.Now().Add(hub.options.Timing.Pause)
			}
		})
	}, nil
}

// await starts the match once each person is ready, or has been absent for too long.
func (m *humanMatch) await(ctx context.Context, run *hostedRun, match *arena.Match) error {
	for {
		waiting := false
		var giveUp <-chan time.Time
		run.mu.Lock()
		for _, e := range m.people {
			if left := e.invitation.Wait - time.Since(e.absentSince); !e.member.away() {
				waiting = waiting || !e.ready
			} else if left > 0 {
				waiting, giveUp = true, time.After(left)
			}
		}
		// Under the same lock, or one who left just now would be a no-show at once.
		if !waiting {
			m.start(match, run.hub.options.Timing)
		}
		run.mu.Unlock()
		if !waiting {
			return nil
		}
		select {
		case <-m.wake:
		case <-giveUp:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// start seats those who are ready. If nobody is, the match keeps its full speed.
func (m *humanMatch) start(match *arena.Match, timing Timing) {
	m.started = true
	for seat, e := range m.people {
		e.info.Forfeit = noShow{e.invitation.Wait}.fault().Reason
		if e.ready {
			person := e.member.newPerson()
			person.Forfeited = func(reason string) { e.change(func() { e.info.Forfeit = reason }) }
			match.Players[seat], e.info.Forfeit = person, ""
			match.Pace = timing.pace(match)
		}
		e.ready, e.lastMatch = false, ""
		e.advance(0, timing.Countdown)
	}
	m.announce()
	for _, e := range m.people {
		e.room.begin(match, m.lineup)
	}
}

func (m *humanMatch) showFrame(run *hostedRun, sim rules.Sim, events []rules.Event, firstTick int) {
	if played := max(sim.Tick()-firstTick, 0); played <= 1 {
		m.update(run, func(_ int, e *entrantRoom) { e.advance(played, run.hub.options.Timing.Countdown) })
	}
	for _, e := range m.people {
		e.room.showFrame(sim, events)
	}
}

func (m *humanMatch) showClock(run *hostedRun, seat int, until time.Time) {
	if m.lineup[seat] == nil {
		return
	}
	for _, e := range m.people {
		if e.room.countingDown() {
			m.update(run, func(_ int, e *entrantRoom) { e.advance(0, 0) })
		}
		e.room.showClock(seat, until)
	}
}

// noShow is the player of a person who has not come.
type noShow struct{ wait time.Duration }

func (n noShow) fault() *arena.Fault {
	return arena.Faultf(arena.NoShow, "did not come within %v", n.wait)
}

func (n noShow) Start(context.Context, *arena.Seat) error { return n.fault() }
func (noShow) Prompt(int)                                 {}
func (noShow) Tell(arena.Fault)                           {}
func (noShow) End([]rules.Standing)                       {}
