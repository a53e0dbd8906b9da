package format

import (
	"slices"
	"testing"
)

func TestALadderPairsByTheBotsOwnMatchesAlone(t *testing.T) {
	const person = 3
	var config Config
	ladderDefaults(&config, 0, 0)
	created, err := newLadder(config, Field{Seats: 3})
	if err != nil {
		t.Fatal(err)
	}
	l := created.(*Ladder)
	l.Set([]Member{{Entrant: 0, Name: "a"}, {Entrant: 1, Name: "b"}, {Entrant: 2, Name: "c"}}, nil, false)
	play := func() Pairing {
		pairing, _ := l.Next()
		l.Record(Result{Number: l.Matches(), Pairing: pairing, Outcome: Outcome{Ranks: []int{1, 2, 3}}})
		return pairing
	}
	l.Insert([]int{0, person, 1})
	if seats := play().Seats; !slices.Contains(seats, person) || len(l.totals.Pairs) > 0 {
		t.Errorf("after a match between %v, the ladder pairs by %+v", seats, l.totals.Pairs)
	}
	play()
	if len(l.totals.Pairs) != 3 {
		t.Errorf("after a match between bots, the ladder pairs by %+v", l.totals.Pairs)
	}
}
