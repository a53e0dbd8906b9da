package room

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/room/wire"
)

// booth keeps the room of a person who is entered in a tournament. It is their
// [runner.Guest]. The venue's lock guards its state.
type booth struct {
	venue      *venue
	room       *room
	invitation runner.Invitation
	member     *member
	// free is full while a match has the person reserved.
	free chan struct{}

	info  wire.Info
	until time.Time
	// bout is nil between matches.
	bout        *bout
	ready       bool
	absentSince time.Time
	// restUntil is how long the last results stay up. It belongs to the match that has the person reserved.
	restUntil time.Time
}

// bout is a tournament's match that has people in it.
type bout struct {
	seats []wire.Seat
	// booths and cast are by seat, and nil where a bot sits.
	booths []*booth
	cast   []*member
	// wake has room for one signal that somebody has come, gone or got ready.
	wake    chan struct{}
	started bool
}

func newBooth(v *venue, invitation runner.Invitation) *booth {
	b := &booth{
		venue: v, invitation: invitation, member: &member{kind: wire.SeatPerson, name: invitation.Bot.Name},
		free: make(chan struct{}, 1), info: v.describe(invitation.Token, wire.KindEntrant), absentSince: time.Now(),
	}
	b.info.Private, b.info.Notice = true, "Waiting for your next match."
	b.room = newRoom(v.hub, b.info, v.plan.Variant, b)
	return b
}

// Reserve implements [runner.Guest]. The player is a stand-in until the match is staged.
func (b *booth) Reserve(ctx context.Context) (arena.Player, func(), error) {
	select {
	case b.free <- struct{}{}:
		return noShow{b.invitation.Wait}, func() { <-b.free }, nil
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
}

// Dismiss implements [runner.Guest].
func (b *booth) Dismiss(code int, reason string) { b.venue.hub.remove(b.room, code, reason) }

func (*booth) close(int, string) {}

func (b *booth) enter(c *client, hello *wire.Request) {
	if hello.Watch {
		return
	}
	b.change(func() {
		if b.member.away() {
			b.tellPresence(true)
		}
		b.member.attach(c)
	})
}

func (b *booth) leave(c *client) {
	b.change(func() {
		if c.member.Load().detach(c) {
			b.ready, b.absentSince = false, time.Now()
			b.tellPresence(false)
		}
	})
}

func (b *booth) tellPresence(connected bool) {
	if b.invitation.OnChange != nil && b.venue.hub.find(b.room.id) == b.room {
		b.invitation.OnChange(connected)
	}
}

func (b *booth) handle(c *client, request *wire.Request) error {
	if request.Type != wire.TypeReady || c.member.Load() == nil {
		return errors.New("the tournament decides the seats here; its player only says when they are ready")
	}
	b.change(func() { b.ready = b.bout == nil || !b.bout.started })
	return nil
}

// change makes a change, and tells all who share the person's match.
func (b *booth) change(apply func()) {
	b.venue.mu.Lock()
	defer b.venue.mu.Unlock()
	apply()
	if b.bout == nil {
		return
	}
	b.bout.announce()
	poke(b.bout.wake)
}

// people yields the seats and booths of the people.
func (m *bout) people(yield func(int, *booth) bool) {
	for seat, b := range m.booths {
		if b != nil && !yield(seat, b) {
			return
		}
	}
}

func (m *bout) announce() {
	seats := slices.Clone(m.seats)
	var awaited []string
	for seat, b := range m.people {
		seats[seat].Away, seats[seat].Ready = b.member.away(), b.ready || m.started
		if !seats[seat].Ready {
			awaited = append(awaited, b.member.name)
		}
	}
	for _, b := range m.people {
		if b.info.Notice = ""; len(awaited) > 0 {
			b.info.Notice = "Waiting for " + strings.Join(awaited, " and ") + " to be ready."
		}
		b.info.Seats = seats
		b.room.announce(status{info: b.info, until: b.until, seats: m.cast})
	}
}

// update changes each person's booth, and announces it.
func (m *bout) update(v *venue, apply func(seat int, b *booth)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for seat, b := range m.people {
		apply(seat, b)
	}
	m.announce()
}

// stagePeople waits for a match's people, and has it played in real time.
func (v *venue) stagePeople(ctx context.Context, bots []int, match *arena.Match) (func(*arena.Result), error) {
	m := &bout{seats: seatsOf(v.plan, bots, match.Players), cast: make([]*member, len(bots)), wake: make(chan struct{}, 1)}
	for _, bot := range bots {
		m.booths = append(m.booths, v.booths[bot])
	}
	for _, b := range m.people {
		if !sleepUntil(ctx, b.restUntil) {
			return nil, ctx.Err()
		}
	}
	tournament, replay := links(match.ID)
	m.update(v, func(seat int, b *booth) {
		m.cast[seat] = b.member
		b.bout, b.info.Phase, b.info.Tournament = m, wire.PhaseWaiting, tournament
	})
	if err := m.await(ctx, v, match); err != nil {
		m.update(v, func(_ int, b *booth) { b.bout = nil })
		return nil, err
	}
	match.Watch = func(sim rules.Sim, events []rules.Event) { m.film(v, sim, events) }
	shown := v.channel.offer(v.plan, bots, match)
	return func(result *arena.Result) {
		shown(result)
		m.update(v, func(_ int, b *booth) {
			b.room.finish(result)
			b.bout, b.until, b.info.Phase = nil, time.Time{}, wire.PhaseWaiting
			if result != nil {
				setResults(&b.info, m.seats, result)
				if b.info.Replay = replay; !b.member.away() {
					b.restUntil = time.Now().Add(v.hub.options.Timing.Pause)
				}
			}
		})
	}, nil
}

// await starts the bout once each person is ready, or has been absent for too long.
func (m *bout) await(ctx context.Context, v *venue, match *arena.Match) error {
	for {
		waiting := false
		var giveUp <-chan time.Time
		v.mu.Lock()
		for _, b := range m.people {
			if left := b.invitation.Wait - time.Since(b.absentSince); !b.member.away() {
				waiting = waiting || !b.ready
			} else if left > 0 {
				waiting, giveUp = true, time.After(left)
			}
		}
		// Under the same lock, or one who left just now would be a no-show at once.
		if !waiting {
			m.start(match, v.hub.options.Timing.Countdown)
		}
		v.mu.Unlock()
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
func (m *bout) start(match *arena.Match, countdown time.Duration) {
	m.started = true
	for seat, b := range m.people {
		if b.ready {
			match.Players[seat] = b.member.player()
			match.Pace = arena.Pace{Period: tickOf(match.Variant), RealTime: true, Countdown: countdown}
		}
		b.ready, b.until = false, time.Now().Add(countdown)
		setPhase(&b.info, wire.PhaseCountdown)
	}
	m.announce()
	for _, b := range m.people {
		b.room.begin(match, m.cast)
	}
}

func (m *bout) film(v *venue, sim rules.Sim, events []rules.Event) {
	switch sim.Tick() {
	case 0:
		// The bots may have taken a while to get ready.
		m.update(v, func(_ int, b *booth) { b.until = time.Now().Add(v.hub.options.Timing.Countdown) })
	case 1:
		m.update(v, func(_ int, b *booth) { b.info.Phase, b.until = wire.PhasePlaying, time.Time{} })
	}
	for _, b := range m.people {
		b.room.film(sim, events)
	}
}

// noShow is the player of a person who has not come.
type noShow struct{ wait time.Duration }

func (n noShow) Start(context.Context, *arena.Seat) error {
	return arena.Faultf(arena.NoShow, "did not come within %v", n.wait)
}
func (noShow) Prompt(int)           {}
func (noShow) Tell(arena.Fault)     {}
func (noShow) End([]rules.Standing) {}
