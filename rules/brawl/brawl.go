// Package brawl is a game of discs that push each other and throw bouncing
// fireballs. It works in fixed point, so a match is the same on every platform.
package brawl

import (
	"cmp"
	"slices"

	"github.com/botarena/botarena/rules"
)

// Game is brawl.
var Game = &rules.Game[Config, View, Action]{
	Name:    "brawl",
	Version: 1,
	Presets: []rules.Preset[Config]{{Name: "classic", Config: classic()}, {Name: "teams", Config: twoTeams()}},
	Resolve: resolve,
	New:     start,
	Bots: map[string]rules.Bot{
		"random": rules.NewBot(newRandom),
		"greedy": rules.NewBot(newGreedy),
		"strong": rules.NewBot(newStrong),
	},
	Draw:     draw,
	Training: training,
}

// The kinds of event.
const (
	// eventHit says that a seat was hit by another's fireball, or by its own.
	eventHit = "hit"
	// eventFireball follows the hit that eliminates a seat.
	eventFireball = "fireball"
	// eventForfeit says that a seat was eliminated by leaving.
	eventForfeit = "forfeit"
)

// eventRoom is how many events of one tick are allowed for, for each seat.
const eventRoom = 8

// state is a match. All that lasts from tick to tick is in its View.
type state struct {
	View
	config *Config
	arena  *arena

	contacts []contact
	spots    []vec
}

var _ rules.Restorer[View] = (*state)(nil)

// newState returns a match with every seat empty.
func newState(c *Config, seats int) *state {
	s := &state{config: c, arena: newArena(c), contacts: make([]contact, 0, 3*seats)}
	s.View = View{
		HalfSize: c.HalfSize, Radius: c.Radius, FireballRadius: c.FireballRadius, Walls: slices.Clone(c.Walls),
		Teams:      int32(c.Teams),
		Players:    make([]Player, seats),
		Fireballs:  make([]Fireball, 0, c.mostFireballs(seats)),
		Explosions: make([]Explosion, 0, c.mostFireballs(seats)),
	}
	for seat := range s.Players {
		s.Players[seat] = Player{Seat: int32(seat), Mass: c.massOf(seat)}
	}
	return s
}

func start(c *Config, seats int, seated rules.Seats, env *rules.Env) rules.State[View, Action] {
	s := newState(c, seats)
	s.admit(seated, &env.Rand)
	env.Events = slices.Grow(env.Events, eventRoom*seats)
	return s
}

func (v *View) living() rules.Seats {
	var seats rules.Seats
	for seat := range v.Players {
		if v.Players[seat].Alive {
			seats = seats.With(seat)
		}
	}
	return seats
}

func (s *state) Acting() rules.Seats { return s.living() }

func (s *state) Step(inputs []rules.Input[Action], env *rules.Env) {
	s.readInputs(inputs, env)
	living := s.living()
	for seat := range living.All() {
		s.movePlayer(&s.Players[seat])
	}
	for seat := range living.All() {
		s.throw(&s.Players[seat], inputs[seat].Status == rules.Acted && inputs[seat].Action.Fire)
	}
	for i := range s.Fireballs {
		s.moveFireball(&s.Fireballs[i])
	}
	s.collidePlayers()
	s.collideFireballs()
	for seat := range living.All() {
		s.takeHits(&s.Players[seat], env)
	}
	s.removeSpentFireballs()
	s.Tick++
}

func (s *state) readInputs(inputs []rules.Input[Action], env *rules.Env) {
	var joining rules.Seats
	for seat := range inputs {
		switch p, status := &s.Players[seat], inputs[seat].Status; {
		case status == rules.Acted && p.Alive:
			p.hold(&inputs[seat].Action)
		case status == rules.Left && p.Alive:
			s.eliminate(p, eventForfeit, rules.Nobody, env)
		case status == rules.Joined && !p.Alive:
			joining = joining.With(seat)
		}
	}
	s.admit(joining, &env.Rand)
}

func (s *state) eliminate(p *Player, how string, by int, env *rules.Env) {
	*p = Player{Seat: p.Seat, X: p.X, Y: p.Y, Mass: p.Mass, Damage: p.Damage, Out: s.Tick + 1}
	env.Emit(how, int(p.Seat), by)
}

func (s *state) Observe(seat int, view *View) {
	view.copyFrom(&s.View)
	view.You = int32(max(seat, rules.Public))
}

func (s *state) Restore(view *View) { s.copyFrom(view) }

// Over waits for an elimination, so that a player alone in a room may be joined.
func (s *state) Over() bool {
	return s.config.Teams.Count(s.living()) <= 1 && slices.ContainsFunc(s.Players, func(p Player) bool { return p.Out > 0 })
}

func (s *state) Outcome(standings []rules.Standing) {
	var sides [rules.MaxSeats]Player
	teams := s.config.Teams
	for seat, p := range s.Players {
		side := &sides[teams.Of(seat)]
		side.Alive, side.Out = side.Alive || p.Alive, max(side.Out, p.Out)
		side.Life, side.Damage = side.Life+p.Life, min(side.Damage+p.Damage, maxDamage)
	}
	for seat := range standings {
		standings[seat].Score = int64(sides[teams.Of(seat)].Damage)
	}
	rules.Rank(standings, func(a, b int) int { return comparePlayers(&sides[teams.Of(a)], &sides[teams.Of(b)]) })
}

// comparePlayers is positive when p has done better than q. Only the living have life.
func comparePlayers(p, q *Player) int {
	if p.Alive || q.Alive {
		return cmp.Or(cmp.Compare(p.Life, q.Life), cmp.Compare(p.Damage, q.Damage))
	}
	return cmp.Compare(p.Out, q.Out)
}
