package format_test

import (
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/format"
)

type size struct{ entrants, seats, games int }

func (s size) plan(t testing.TB) *format.Planner {
	t.Helper()
	plan, err := format.New(format.Config{Games: s.games}, format.Field{Names: make([]string, s.entrants), Seats: s.seats})
	if err != nil {
		t.Fatal(err)
	}
	return format.NewPlanner(plan)
}

func pairingAt(plan *format.Planner, number int64) format.Pairing {
	plan.Skip(number - 1)
	pairing, _ := plan.Pairing(number)
	return pairing
}

func (s size) pairings(t *testing.T) []format.Pairing {
	plan := s.plan(t)
	pairings := make([]format.Pairing, plan.Matches())
	for i := range pairings {
		pairings[i] = pairingAt(plan, int64(i+1))
	}
	return pairings
}

func smallSizes() (sizes []size) {
	for entrants := 1; entrants <= 7; entrants++ {
		for seats := 1; seats <= entrants; seats++ {
			for games := 1; games <= 2*seats+1; games++ {
				sizes = append(sizes, size{entrants, seats, games})
			}
		}
	}
	return sizes
}

func group(pairing format.Pairing) string {
	return fmt.Sprint(slices.Sorted(slices.Values(pairing.Seats)))
}

func (s size) wantGroup(t *testing.T, pairing format.Pairing) {
	t.Helper()
	distinct := slices.Compact(slices.Sorted(slices.Values(pairing.Seats)))
	if len(pairing.Seats) != s.seats || len(distinct) != s.seats || distinct[0] < 0 || distinct[s.seats-1] >= s.entrants {
		t.Fatalf("%+v seats %v", s, pairing.Seats)
	}
}

// seatSpread is the most by which one entrant's counts of two seats differ.
func (s size) seatSpread(pairings []format.Pairing) (spread int) {
	counts := make([]int, s.entrants*s.seats)
	for _, pairing := range pairings {
		for seat, entrant := range pairing.Seats {
			counts[entrant*s.seats+seat]++
		}
	}
	for entrant := range slices.Chunk(counts, s.seats) {
		spread = max(spread, slices.Max(entrant)-slices.Min(entrant))
	}
	return spread
}

func TestEachGroupMeetsAsOftenAsAsked(t *testing.T) {
	for _, s := range smallSizes() {
		met := map[string]int{}
		for _, pairing := range s.pairings(t) {
			s.wantGroup(t, pairing)
			met[group(pairing)]++
		}
		if want := new(big.Int).Binomial(int64(s.entrants), int64(s.seats)).Int64(); int64(len(met)) != want {
			t.Errorf("%+v has %d groups, want %d", s, len(met), want)
		}
		for group, games := range met {
			if games != s.games {
				t.Errorf("%+v: %s met %d times", s, group, games)
			}
		}
	}
}

func TestMatchesThatShareASeedRotateOneGroup(t *testing.T) {
	for _, s := range smallSizes() {
		pairings, played := s.pairings(t), map[string]int{}
		for start := 0; start < len(pairings); {
			lead := pairings[start]
			length := min(s.seats, s.games-played[group(lead)])
			for turn, pairing := range pairings[start : start+length] {
				want := slices.Concat(lead.Seats[s.seats-turn:], lead.Seats[:s.seats-turn])
				if !slices.Equal(pairing.Seats, want) || pairing.First != int64(start+1) || pairing.Last != int64(start+length) {
					t.Fatalf("%+v: match %d is %+v, in a rotation of %d from %+v", s, start+turn+1, pairing, length, lead)
				}
			}
			played[group(lead)] += length
			start += length
		}
	}
}

func TestFullRotationsBalanceSeatsExactly(t *testing.T) {
	for _, s := range smallSizes() {
		if spread := s.seatSpread(s.pairings(t)); s.games%s.seats == 0 && spread != 0 {
			t.Errorf("%+v: seat counts differ by %d", s, spread)
		}
	}
}

func TestOddDuelsBalanceSeatsWithinOne(t *testing.T) {
	for entrants := 2; entrants <= 40; entrants++ {
		for _, s := range []size{{entrants, 2, 1}, {entrants, 2, 3}} {
			if spread := s.seatSpread(s.pairings(t)); spread > 1 {
				t.Errorf("%+v: seat counts differ by %d", s, spread)
			}
		}
	}
}

func TestEveryGroupPlaysARotationBeforeAnyPlaysTwo(t *testing.T) {
	met := map[string]int{}
	for _, pairing := range (size{5, 2, 20}).pairings(t)[:20] {
		if met[group(pairing)]++; met[group(pairing)] > 2 {
			t.Fatalf("%s plays again too soon", group(pairing))
		}
	}
}

func TestNeighboursChangeBetweenRotations(t *testing.T) {
	seatings := map[string]bool{}
	for _, pairing := range (size{4, 4, 400}).pairings(t) {
		seatings[fmt.Sprint(pairing.Seats)] = true
	}
	if len(seatings) != 24 {
		t.Errorf("%d of the 24 seatings were used", len(seatings))
	}
}

func TestHugeTournamentsArePlannedLazily(t *testing.T) {
	for s, want := range map[size]int64{
		{2, 2, 10_000_000}: 10_000_000, {2, 2, format.MaxMatches}: format.MaxMatches,
		{10_000, 2, 20}: 999_900_000, {70, 64, 1}: 131_115_985,
	} {
		var plan *format.Planner
		if allocations := testing.AllocsPerRun(1, func() { plan = s.plan(t) }); allocations > float64(s.entrants+200) {
			t.Errorf("%+v took %v allocations to plan", s, allocations)
		}
		s.wantGroup(t, pairingAt(plan, 1))
		last := pairingAt(plan, want)
		s.wantGroup(t, last)
		if plan.Matches() != want || last.Last != want || slices.Min(last.Seats) != s.entrants-s.seats {
			t.Errorf("%+v has %d matches, want %d; the last is %+v", s, plan.Matches(), want, last)
		}
	}
}

func TestDefaults(t *testing.T) {
	if got, want := (format.Config{}).WithDefaults(8, 4), (format.Config{Kind: "round-robin", Games: 40}); !reflect.DeepEqual(got, want) {
		t.Errorf("defaults are %+v, want %+v", got, want)
	}
}

func TestRefusalsNameTheirKey(t *testing.T) {
	for _, c := range []struct {
		config          format.Config
		entrants, seats int
		key             string
	}{
		{format.Config{Kind: "lottery"}, 2, 2, "kind"},
		{format.Config{}, 3, 4, "kind"},
		{format.Config{Games: -1}, 2, 2, "games"},
		{format.Config{Games: format.MaxMatches + 1}, 2, 2, "games"},
		{format.Config{Games: 21}, 10_000, 2, "games"},
		{format.Config{Games: 1}, 10_000, 64, "games"},
	} {
		_, err := format.New(c.config, format.Field{Names: make([]string, c.entrants), Seats: c.seats})
		if option, ok := errors.AsType[*rules.OptionError](err); !ok || option.Key != c.key {
			t.Errorf("%+v: error is %v", c, err)
		}
	}
}
