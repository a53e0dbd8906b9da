package leaderboard_test

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/leaderboard"
)

func passes(m leaderboard.Match, f leaderboard.Filter) bool {
	own, opponent := false, f.Opponent == ""
	var result, fault bool
	for i, seat := range m.Seats {
		name := string(rune('a' + seat.Entrant))
		opponent = opponent || name == f.Opponent
		if f.Bot == "" || name == f.Bot {
			own = true
			result = result || f.Result == "" || f.Result == m.Result(i)
			fault = fault || f.Fault == "" || f.Fault == seat.Fault || f.Fault == "any" && seat.Fault != ""
		}
	}
	beyond := f.After == 0 || f.Newest && m.Number < f.After || !f.Newest && m.Number > f.After
	return own && opponent && result && fault && beyond && m.Number >= f.From && (f.To == 0 || m.Number <= f.To)
}

func TestFiltersAgreeWithLookingAtEveryMatch(t *testing.T) {
	checkFilters(t, 2)
	checkFilters(t, 3)
}

func checkFilters(t *testing.T, seats int) {
	l := open(t, tempPath(t))
	before, r, after := start(t, l, cup(4, 3)), start(t, l, cup(4, seats)), start(t, l, cup(4, 3))
	matches := slices.Concat(randomMatches(r.tournament, 1, 500), randomMatches(r.tournament, 700, 200))
	r.store(matches...)
	before.store(played(600, "a1 b2 c3"))
	after.store(played(600, "a1 b2 c3"))
	rapid.Check(t, func(rt *rapid.T) {
		pick := func(label string, from ...string) string {
			return rapid.SampledFrom(append([]string{"", ""}, from...)).Draw(rt, label)
		}
		f := leaderboard.Filter{
			Bot: pick("bot", "a", "b"), Opponent: pick("opponent", "c", "d"),
			Result: pick("result", "win", "draw", "loss", "void"), Fault: pick("fault", "", "any", "crash", "no-show"),
			After:  rapid.SampledFrom([]int64{0, 0, 1, 63, 64, 600, 899, 5000, math.MaxInt64}).Draw(rt, "after"),
			Limit:  rapid.SampledFrom([]int{0, 1, 32, 33, 600}).Draw(rt, "limit"),
			Newest: rapid.Bool().Draw(rt, "newest"), WithReplay: rapid.Bool().Draw(rt, "replays"),
		}
		f.From = rapid.SampledFrom([]int64{0, 0, 0, 1, 64, 65, 450}).Draw(rt, "from")
		f.To = rapid.SampledFrom([]int64{0, 0, 0, 450, 703, 704, 5000}).Draw(rt, "to")
		if f.Bot == "" && f.Opponent != "" && (f.Fault != "" || f.Result != "" && f.Result != "void") {
			if _, err := l.Count(t.Context(), r.tournament, f); err == nil {
				rt.Fatal("the filter does not say whose result it means, and was accepted")
			}
			return
		}
		whole := f
		whole.After = 0
		total := len(slices.DeleteFunc(slices.Clone(matches), func(m leaderboard.Match) bool { return !passes(m, whole) }))
		if count, err := l.Count(t.Context(), r.tournament, f); err != nil || count != int64(total) {
			rt.Fatalf("counted %d, %v; want %d", count, err, total)
		}
		var got, want []int64
		for _, m := range matches {
			if passes(m, f) {
				want = append(want, m.Number)
			}
		}
		if f.Newest {
			slices.Reverse(want)
		}
		if f.Limit > 0 {
			want = want[:min(len(want), f.Limit)]
		}
		for _, m := range r.list(f) {
			if got = append(got, m.Number); (m.Replay != nil) != f.WithReplay {
				rt.Fatalf("match %d has the replay %q", m.Number, m.Replay)
			}
		}
		if !slices.Equal(got, want) {
			rt.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestBadFiltersListTheChoices(t *testing.T) {
	r := start(t, open(t, tempPath(t)), cup(2, 2))
	for f, want := range map[leaderboard.Filter]string{
		{Bot: "z"}: `no bot "z"; its bots are a, b`, {Opponent: "z"}: "a, b",
		{Result: "won"}: "win, draw, loss, void", {Fault: "slow"}: "timeout, crash, invalid, no-show, any",
	} {
		var last error
		for _, last = range r.ledger.Matches(t.Context(), r.tournament, f) {
			continue
		}
		wantError(t, last, want)
	}
}

func TestMatchesComeBackAsStored(t *testing.T) {
	r := start(t, open(t, tempPath(t)), cup(5, 4))
	r.store(randomMatches(r.tournament, 2, 200)...)
	for _, want := range randomMatches(r.tournament, 2, 200) {
		for i, seat := range want.Seats {
			want.Seats[i].Bot = r.tournament.Entrants[seat.Entrant].Name
		}
		if got := must(r.ledger.Match(t.Context(), r.tournament, want.Number)); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
	start(t, r.ledger, cup(2, 2)).store(played(1, "a1 b2"))
	for _, number := range []int64{-1, 1, 202, 10_000_000_001} {
		if _, err := r.ledger.Match(t.Context(), r.tournament, number); !errors.Is(err, leaderboard.ErrNotFound) {
			t.Errorf("match %d: %v", number, err)
		}
	}
}

func TestMatchAsJSON(t *testing.T) {
	r := start(t, open(t, tempPath(t)), cup(2, 2))
	m := played(1, "b1 a2")
	m.Seats[0].Score, m.Seats[1].Fault, m.Seats[1].Think = 9, "timeout", 5
	r.store(m)
	const want = `[{"id":1,"seed":77,"ticks":128,"seats":[{"bot":"b","rank":1,"score":9,"fault":""},` +
		`{"bot":"a","rank":2,"score":0,"fault":"timeout"}]}]`
	if got := must(json.Marshal(r.list(leaderboard.Filter{}))); string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestSlowReaderHoldsNoSnapshot(t *testing.T) {
	path := tempPath(t)
	r := start(t, open(t, path), cup(2, 2))
	r.store(randomMatches(r.tournament, 1, 1000)...)
	var busy []string
	for _, err := range r.ledger.Matches(t.Context(), r.tournament, leaderboard.Filter{}) {
		check(err)
		r.store(played(1001, "a1 b2"))
		busy = query(path, `PRAGMA wal_checkpoint(TRUNCATE)`)
		break
	}
	if !slices.Equal(busy, []string{"0 0 0"}) {
		t.Errorf("a checkpoint in mid-listing gave %v", busy)
	}
}
