package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules"
)

func add(t *testing.T, sim rules.Sim, amounts ...int) {
	t.Helper()
	for seat, amount := range amounts {
		if err := sim.SetAction(seat, fmt.Appendf(nil, `{"add":%d}`, amount), rules.JSON); err != nil {
			t.Fatal(err)
		}
	}
	sim.Step()
}

func step(sim rules.Sim, status rules.Status, seats ...int) {
	for _, seat := range seats {
		sim.SetStatus(seat, status)
	}
	sim.Step()
}

func ranks(sim rules.Sim) (ranks []int) {
	for _, standing := range sim.Outcome() {
		ranks = append(ranks, standing.Rank)
	}
	return ranks
}

func TestLeaversRankLastAndTheEarliestLowest(t *testing.T) {
	sim := newTally(t, 6)
	add(t, sim, 9, 8, 7, 1, 1, 2)
	wantSlice(t, "all seated", ranks(sim), 1, 2, 3, 5, 5, 4)
	step(sim, rules.Left, 0)
	step(sim, rules.Left, 1, 2)
	wantSlice(t, "three left", ranks(sim), 6, 4, 4, 2, 2, 1)
	step(sim, rules.Left, 0)
	wantSlice(t, "one left again", ranks(sim), 6, 4, 4, 2, 2, 1)
	step(sim, rules.Joined, 0)
	wantSlice(t, "one came back", ranks(sim), 1, 5, 5, 3, 3, 2)
}

func TestASeatNeverFilledHasNoRank(t *testing.T) {
	sim := configure(t, tallyGame, rules.Settings{Players: 4}).New(1, 0b0011)
	add(t, sim, -1, -2)
	step(sim, rules.Left, 0, 3)
	wantSlice(t, "standings", sim.Outcome(), rules.Standing{Rank: 2, Score: -1}, rules.Standing{Rank: 1, Score: -2},
		rules.Standing{}, rules.Standing{})
	step(sim, rules.Joined, 2)
	wantSlice(t, "after a join", ranks(sim), 3, 2, 1, 0)
}

func TestAMatchEndsAtItsLimitOrWhenDeserted(t *testing.T) {
	sim := newTally(t, 2)
	for !sim.Over() {
		sim.Step()
	}
	if sim.Tick() != 10 {
		t.Errorf("ended at tick %d, not at the limit", sim.Tick())
	}
	sim = newTally(t, 2)
	if step(sim, rules.Left, 0); sim.Over() {
		t.Error("over with a player still seated")
	}
	if step(sim, rules.Left, 1); !sim.Over() {
		t.Error("not over with nobody seated")
	}
}

func TestStepClearsInputsAndEvents(t *testing.T) {
	sim := configure(t, tallyGame, rules.Settings{}).New(1, 0b01)
	sim.SetStatus(1, rules.Joined)
	wantSlice(t, "events", sim.Step(), rules.Event{Kind: "joined", Seat: 1, By: rules.Nobody})
	wantSlice(t, "events of the next step", sim.Step())
}

func TestABadActionIsAMiss(t *testing.T) {
	for encoding, actions := range map[rules.Encoding][]string{
		rules.JSON: {
			``, `null`, ` null `, `7`, `[]`, `{"add":7`, `{"add":7} x`, `{"add":7}{}`, `{"add":7,"ad":1}`,
			`{"add":"7"}`, `{"add":1.5}`, `{"add":2147483648}`,
		},
		rules.Proto: {"\x08", "\x08\x02\x12\x05ab", "\x0a\x01a", "\x12\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"},
	} {
		for _, action := range actions {
			sim := newTally(t, 1)
			err := sim.SetAction(0, []byte(action), encoding)
			status, _ := sim.Input(0)
			sim.Step()
			if score := sim.Outcome()[0].Score; err == nil || status != rules.Missed || score != 0 {
				t.Errorf("%q gave the error %v, status %d and score %d", action, err, status, score)
			}
		}
	}
}

func TestABadActionIsToldTheKeys(t *testing.T) {
	err := newTally(t, 1).SetAction(0, []byte(`7`), rules.JSON)
	if !strings.Contains(fmt.Sprint(err), "an object with the keys: add") {
		t.Errorf("got %v", err)
	}
}

func TestAnActionKeepsNothingOfTheLast(t *testing.T) {
	sim := newTally(t, 1)
	for _, text := range []string{`{"add":7}`, " {\"note\":\"hi\"}\n"} {
		buffer := []byte(text)
		if err := sim.SetAction(0, buffer, rules.JSON); err != nil {
			t.Fatal(err)
		}
		clear(buffer)
	}
	if status, action := sim.Input(0); status != rules.Acted || string(action) != `{"add":0,"note":"hi"}` {
		t.Errorf("got status %d and %s", status, action)
	}
}

func TestBind(t *testing.T) {
	variant := configure(t, tallyGame, rules.Settings{Players: 3})
	var seating rules.Seating[tallyConfig]
	var views []*tallyView
	bot := rules.NewBot(func(s rules.Seating[tallyConfig]) func(*tallyView, *tallyAction) {
		seating = s
		return func(view *tallyView, action *tallyAction) { views = append(views, view); action.Add++ }
	})
	if !variant.Accepts(bot) || variant.Accepts(rules.Bot{}) || configure(t, nimGame, rules.Settings{}).Accepts(bot) {
		t.Error("a bot must be accepted by its own game alone")
	}
	sim := variant.New(1, rules.FirstSeats(3))
	first, last := sim.Bind(0, bot, 5), sim.Bind(2, bot, 6)
	if seating.Seat != 2 || seating.Players != 3 || seating.Seed != 6 || seating.Config.Ticks != 10 {
		t.Errorf("seated with %+v", seating)
	}
	first()
	last()
	last()
	sim.Step()
	if got := sim.Draw(rules.Public); got != "{\"totals\":[1,0,1]}\n" {
		t.Errorf("got %q; a bot must start from a zeroed action", got)
	}
	if views[0] == views[1] {
		t.Error("two seats share a view")
	}
}

func TestChecksumTellsMatchesApart(t *testing.T) {
	variant := configure(t, tallyGame, rules.Settings{})
	play := func(seed uint64, joinOn, amount int) uint64 {
		sim := variant.New(seed, 0b01)
		for tick := range 3 {
			if tick == joinOn {
				sim.SetStatus(1, rules.Joined)
			}
			add(t, sim, amount)
		}
		if first := sim.Checksum(); sim.Checksum() != first {
			t.Error("taking the checksum changed it")
		}
		return sim.Checksum()
	}
	sums := []uint64{play(1, 0, 1), play(2, 0, 1), play(1, 1, 1), play(1, 0, 2)}
	if len(slices.Compact(slices.Sorted(slices.Values(sums)))) != len(sums) {
		t.Errorf("another seed, event or score gave the same checksum: %x", sums)
	}
}

func TestSeats(t *testing.T) {
	seats := rules.FirstSeats(3).Without(1).With(63)
	wantSlice(t, "members", slices.Collect(seats.All()), 0, 2, 63)
	if seats.Count() != 3 || !seats.Has(63) || seats.Has(1) || rules.FirstSeats(rules.MaxSeats).Count() != rules.MaxSeats {
		t.Errorf("wrong count or membership in %b", seats)
	}
	if rules.FirstSeats(rules.MaxSeats).Has(rules.Public) {
		t.Error("the public is in a set of seats")
	}
}
