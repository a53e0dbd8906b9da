// Package conformance plays matches with every kind of player, and checks what the match loop
// relies on. It is the part that rulestest, for games in Go, shares with "game check", for programs.
package conformance

import (
	"errors"
	"slices"

	"github.com/botarena/botarena/rules"
)

// Style says how the players of a match behave.
type Style struct {
	Name string
	// A seat does each of these on one tick in so many, or never if zero. Where there
	// is joining, a drop-in game also starts with empty seats.
	Arbitrary, Miss, Leave, Join int
	// Ticks cuts a long match short.
	Ticks int
}

// The styles that most checks play.
var (
	Calm     = Style{Name: "calm", Miss: 25, Ticks: 1000}
	Restless = Style{Name: "restless", Miss: 25, Leave: 150, Join: 15, Ticks: 300}
	Unruly   = Style{Name: "unruly", Arbitrary: 4, Miss: 8, Leave: 100, Join: 5, Ticks: 100}

	Usual = []Style{Calm, Restless, Unruly}
)

// BadPlayers returns a style for each of the matches that try every kind of bad player.
func BadPlayers() []Style {
	return slices.Concat(
		[]Style{
			{Name: "tireless", Ticks: 5000},
			{Name: "silent", Miss: 1, Ticks: 5000},
			{Name: "deserting", Leave: 1, Ticks: 1},
		},
		slices.Repeat([]Style{
			Restless,
			Unruly,
			{Name: "arbitrary", Arbitrary: 1, Ticks: 100},
			{Name: "flighty", Arbitrary: 3, Miss: 5, Leave: 10, Join: 3, Ticks: 50},
			{Name: "fleeing", Miss: 5, Leave: 3, Join: 2, Ticks: 20},
		}, 6),
	)
}

// Match is a Sim with players of a given style.
type Match struct {
	rules.Sim
	Variant *rules.Variant
	Seed    uint64
	Style   Style
	Rand    *rules.Rand
	// Usual and Arbitrary set a seat's action.
	Usual, Arbitrary []func()
	// Starters were seated at the start, Seated are now, and Played ever were.
	Starters, Seated, Played rules.Seats
}

// PlayerRand returns a generator whose draws are not those of the match with that seed.
func PlayerRand(seed uint64) *rules.Rand { return rules.NewRand(^seed) }

// Start sets up a match. The caller goes on to call [Match.Seat].
func Start(variant *rules.Variant, seed uint64, style Style) *Match {
	m := &Match{Variant: variant, Seed: seed, Style: style, Rand: PlayerRand(seed), Starters: rules.FirstSeats(variant.Players)}
	if variant.Spec.DropIn && style.Join > 0 {
		m.Starters &= rules.Seats(m.Rand.Uint64()).With(m.Rand.IntN(variant.Players))
	}
	m.Seated, m.Played, m.Sim = m.Starters, m.Starters, variant.New(seed, m.Starters)
	return m
}

// Seat gives each seat the bots that make its usual and its arbitrary moves.
func (m *Match) Seat(usual, arbitrary rules.Bot) {
	for seat := range m.Variant.Players {
		m.Usual = append(m.Usual, m.Bind(seat, usual, m.Rand.Uint64()))
		m.Arbitrary = append(m.Arbitrary, m.Bind(seat, arbitrary, 0))
	}
}

func (m *Match) chance(odds int) bool { return odds > 0 && m.Rand.IntN(odds) == 0 }

// Prompt sets the inputs of the next step.
func (m *Match) Prompt() {
	acting := m.Acting()
	for seat := range m.Variant.Players {
		switch {
		case m.chance(m.Style.Leave):
			m.SetStatus(seat, rules.Left)
			m.Seated = m.Seated.Without(seat)
		case !m.Seated.Has(seat):
			if m.Variant.Spec.DropIn && m.chance(m.Style.Join) {
				m.SetStatus(seat, rules.Joined)
				m.Seated, m.Played = m.Seated.With(seat), m.Played.With(seat)
			}
		case !acting.Has(seat):
		case m.chance(m.Style.Miss):
			m.SetStatus(seat, rules.Missed)
		case m.chance(m.Style.Arbitrary):
			m.Arbitrary[seat]()
		default:
			m.Usual[seat]()
		}
	}
}

// Done says whether the match is over, or has lasted as long as its style wants.
func (m *Match) Done() bool { return m.Over() || m.Tick() >= m.Style.Ticks }

// Play plays the match out, and calls visit, unless it is nil, at the start and after each step. It
// returns the input log, a record for each tick.
func (m *Match) Play(visit func() error) (records [][]byte, err error) {
	for {
		if visit != nil {
			err = visit()
		}
		if err != nil || m.Done() {
			return records, err
		}
		m.Prompt()
		records = append(records, m.AppendInputs(nil))
		m.Step()
	}
}

// FirstIllegal plays until the game refuses an action, and returns that and its seat, or else nil.
func (m *Match) FirstIllegal() (illegal *rules.IllegalError, seat int) {
	for ; !m.Done(); m.Step() {
		m.Prompt()
		for seat := range m.Acting().All() {
			if errors.As(m.Validate(seat), &illegal) {
				return illegal, seat
			}
		}
	}
	return nil, 0
}

// Observers lists all who may ask for a view, the omniscient one first.
func (m *Match) Observers() []int {
	return slices.AppendSeq([]int{rules.Omniscient, rules.Public}, m.Played.All())
}
