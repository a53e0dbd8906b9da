package room

import (
	"crypto/sha256"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/runner/room/wire"
)

// member is a person or a bot who can have a seat. A person outlives their connections.
// The controller's lock guards all but the atomic fields.
type member struct {
	kind, name string
	wins       int

	// key is the hash of a person's secret, which is random if they gave none. So is
	// device, which all their windows share.
	key, device [sha256.Size]byte
	// client is nil while they are away, and person while they are in no round.
	client atomic.Pointer[client]
	person atomic.Pointer[arena.Person]
	// expiry frees what is being kept for them.
	expiry *time.Timer

	// bot is the player of a bot, and hangUp closes its connection if it has one.
	bot    arena.Player
	hangUp func(code int, reason string)
}

// attach makes c the person's connection. The newest wins, since the old one may be dead
// without our knowing.
func (m *member) attach(c *client) {
	c.member.Store(m)
	old := m.client.Swap(c)
	if old != nil {
		old.shut(wire.CloseReplaced, "this seat is now being played from another window")
	}
	if person := m.person.Load(); person != nil {
		person.SetAway(false)
	}
}

// detach says whether c was still the person's connection.
func (m *member) detach(c *client) bool {
	current := m != nil && m.client.CompareAndSwap(c, nil)
	if !current {
		return false
	}
	if person := m.person.Load(); person != nil {
		person.SetAway(true)
	}
	return true
}

func (m *member) away() bool { return m.kind == wire.SeatPerson && m.client.Load() == nil }

// player returns the member's player for one round.
func (m *member) player() arena.Player {
	if m.bot != nil {
		return m.bot
	}
	return m.newPerson()
}

func (m *member) newPerson() *arena.Person {
	tell := func(reason string) {
		if c := m.client.Load(); c != nil {
			c.refuse(reason)
		}
	}
	person := &arena.Person{Refused: tell, Forfeited: func(reason string) { tell("you forfeited: you " + reason) }}
	person.SetAway(m.away())
	m.person.Store(person)
	return person
}
