package brawl

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/rulestest"
)

type (
	options = map[string]any
	input   = rules.Input[Action]
)

var (
	walled = options{"masses": []any{0.5, 2}, "walls": []any{
		options{"min_x": -0.25, "min_y": -6, "max_x": 0.25, "max_y": 6},
		options{"min_x": 6, "min_y": 6, "max_x": 9, "max_y": 9},
	}}
	violent = options{
		"half_size": 100, "start_range": 3, "radius": 0.5, "mass": 0.1, "masses": []any{100}, "life": 20_000,
		"top_speed": 200, "acceleration": 5000, "damping": 0.999, "max_ticks": 150,
		"fireball_radius": 10, "fireball_power": 1000, "fireball_cooldown": 1, "fireball_life": 20,
		"fireball_grace": 1, "fireball_acceleration": 5000, "fireball_top_speed": 200, "fireball_bounce": 1,
	}
)

func TestConformance(t *testing.T) {
	rulestest.Run(t, Game, rulestest.NoAllocs(),
		rulestest.Variant("walls", rules.Settings{Options: walled}),
		rulestest.Variant("violent", rules.Settings{Options: violent}),
		rulestest.Variant("crowd", rules.Settings{Players: 16, Options: options{"max_players": 16, "max_ticks": 60}}))
}

func variant(t testing.TB, players int, changes options) *rules.Variant {
	t.Helper()
	v, err := Game.Configure(rules.Settings{Players: players, Options: changes})
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// bout is a match from a position that a test has laid out.
type bout struct {
	*state
	env rules.Env
}

// newBout seats the players, with full life and their seat's mass unless they have their own.
func newBout(c Config, players []Player, fireballs ...Fireball) *bout {
	b := &bout{state: newState(&c, len(players))}
	for seat, p := range players {
		p.Seat, p.Alive = int32(seat), true
		if p.Life == 0 {
			p.Life = c.Life
		}
		if p.Mass == 0 {
			p.Mass = c.massOf(seat)
		}
		b.Players[seat] = p
	}
	b.Fireballs = append(b.Fireballs, fireballs...)
	return b
}

// alone is one player at the centre.
func alone(p Player) *bout { return newBout(classic(), []Player{p}) }

// step plays a tick, in which the seats beyond the inputs miss their turn.
func (b *bout) step(inputs ...input) []rules.Event {
	missed := slices.Repeat([]input{{Status: rules.Missed}}, len(b.Players)-len(inputs))
	b.env.Events = nil
	b.Step(slices.Concat(inputs, missed), &b.env)
	return b.env.Events
}

func (b *bout) wait(ticks int) {
	for range ticks {
		b.step()
	}
}

func (b *bout) ranks() []int {
	standings := make([]rules.Standing, len(b.Players))
	b.Outcome(standings)
	var ranks []int
	for _, standing := range standings {
		ranks = append(ranks, standing.Rank)
	}
	return ranks
}

func acts(action Action) input { return input{Status: rules.Acted, Action: action} }

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %+v, want %+v", what, got, want)
	}
}

func same[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s are %+v, want %+v", what, got, want)
	}
}

func TestClassicSpec(t *testing.T) {
	equal(t, "the spec", variant(t, 2, nil).Spec,
		rules.Spec{MinSeats: 2, MaxSeats: 6, MaxTicks: 2250, Tick: 40 * time.Millisecond, DropIn: true})
}

func TestBadOptionsAreNamed(t *testing.T) {
	wall := func(minX, maxX int) options {
		return options{"walls": []any{options{"min_x": minX, "max_x": maxX, "min_y": -15, "max_y": 15}}}
	}
	for want, changes := range map[string]options{
		"radius: must be from 0.1 to 10, not 0.05":   {"radius": 0.05},
		`mass: must be a number, not "big"`:          {"mass": "big"},
		"top_speed: the number 1e+30 is too large":   {"top_speed": 1e30},
		"life: must be a whole number":               {"life": 1.5},
		"masses: must be from 0.1 to 100, not 0":     {"masses": []any{1, 0}},
		"masses: must list at most 64":               {"masses": slices.Repeat([]any{1}, 65)},
		"walls: must list at most 64":                {"walls": make([]Wall, 65)},
		"walls: wall 1 needs a min_x below":          wall(2, 1),
		"walls: wall 1 reaches outside":              wall(2, 16),
		"start_range: leaves no room":                wall(-15, 15),
		"fireball_cooldown: allows 16000 fireballs ": {"fireball_cooldown": 1, "max_players": 64},
	} {
		if _, err := Game.Configure(rules.Settings{Options: changes}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryNumberHasARange(t *testing.T) {
	for _, key := range Game.Info().Options {
		for _, value := range []int{-1, 2_000_000} {
			_, err := Game.Configure(rules.Settings{Options: options{key: value}})
			if err == nil || !strings.HasPrefix(err.Error(), key+": must be") {
				t.Errorf("%s = %d: got %v", key, value, err)
			}
		}
	}
}

func TestPlayersStartApartWithinRange(t *testing.T) {
	c := classic()
	c.Walls, c.Masses = []Wall{{-One, -One, 4 * One, One}}, []Fixed{3 * One}
	for seats, apart := range map[int]int64{2: 8000, 6: 5000, 64: 2500} {
		for seed := range uint64(50) {
			s := start(&c, seats, rules.FirstSeats(seats), &rules.Env{Rand: *rules.NewRand(seed)}).(*state)
			same(t, "the masses", []Fixed{s.Players[0].Mass, s.Players[1].Mass}, 3*One, One)
			for seat, p := range s.Players {
				near := func(q Player) bool { return q.position().minus(p.position()).shorterThan(apart) }
				if p.Life != 50 || p.position().span() > 10_000 || !s.arena.fits(p.position(), 1000) ||
					slices.ContainsFunc(s.Players[:seat], near) {
					t.Fatalf("seed %d: seat %d starts badly: %+v", seed, seat, s.Players)
				}
			}
		}
	}
}

func TestLastOneStandingWinsAndLaterEliminationRanksHigher(t *testing.T) {
	b := newBout(classic(), []Player{{X: -9 * One, Life: 1}, {X: -3 * One, Life: 1}, {X: 3 * One, Life: 1}, {X: 9 * One}})
	b.Fireballs = append(b.Fireballs, drifting(3, -9*One, One))
	b.step()
	equal(t, "over with three left", b.Over(), false)
	b.Fireballs = append(b.Fireballs, drifting(1, -3*One, One), drifting(1, 3*One, One))
	b.Fireballs[0].Age = 50
	b.step()
	equal(t, "over with one left", b.Over(), true)
	same(t, "the ranks", b.ranks(), 4, 2, 2, 1)
}

func TestTheLivingRankByLifeThenDamage(t *testing.T) {
	b := newBout(classic(), []Player{{Life: 20, Damage: 90}, {Life: 50}, {Life: 20, Damage: 30}, {Life: 20, Damage: 30}})
	same(t, "the ranks", b.ranks(), 2, 1, 3, 3)
}

func TestForfeitEliminatesAtOnceAndOnlyOnce(t *testing.T) {
	b := newBout(classic(), []Player{{}, {X: 5 * One}, {X: -5 * One}}, drifting(1, 0, One))
	left := input{Status: rules.Left}
	same(t, "the events", b.step(left), rules.Event{Kind: eventForfeit, Seat: 0, By: rules.Nobody})
	same(t, "the events of leaving again", b.step(left))
	equal(t, "the seats asked", b.Acting(), 0b110)
	same(t, "the ranks", b.ranks(), 3, 1, 1)
}

func TestPlayersDropInAndOut(t *testing.T) {
	c := classic()
	b := &bout{}
	b.state = start(&c, 3, 0b001, &b.env).(*state)
	b.wait(5)
	equal(t, "over with a player waiting", b.Over(), false)

	joined := input{Status: rules.Joined}
	b.step(input{}, joined, joined)
	equal(t, "the seats asked", b.Acting(), 0b111)
	b.step(acts(Action{Fire: true}))
	b.Players[0].Damage = 30
	b.step(input{Status: rules.Left})
	equal(t, "the count of fireballs after their thrower left", len(b.Fireballs), 1)

	b.step(joined)
	p := b.Players[0]
	same(t, "a newcomer's life, damage, cooldown and out", []int32{p.Life, p.Damage, p.Cooldown, p.Out}, 50, 0, 0, 0)
	equal(t, "the count of fireballs after the seat was refilled", len(b.Fireballs), 0)
}
