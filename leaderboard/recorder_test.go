package leaderboard_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/botarena/botarena/leaderboard"
)

// dump returns every table's rows, without the times.
func dump(path string) map[string][]string {
	query(path, `UPDATE tournaments SET created = 0, finished = finished > 0`)
	tables := map[string][]string{}
	for _, name := range query(path, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'goose%'`) {
		tables[name] = query(path, `SELECT * FROM `+name)
	}
	return tables
}

func wantSameTables(t *testing.T, gotPath, wantPath string) {
	t.Helper()
	got := dump(gotPath)
	for name, want := range dump(wantPath) {
		if !slices.Equal(got[name], want) {
			t.Errorf("table %s:\n got %q\nwant %q", name, got[name], want)
		}
	}
}

func TestOrderRepeatsBatchingAndReopeningChangeNothing(t *testing.T) {
	for seed := range 12 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, seats := rand.New(rand.NewPCG(uint64(seed), 0)), 1+seed%4
			tournament := cup(seats+seed%3, seats)
			tournament.Seed = int64(seed)
			matches := randomMatches(tournament, 1, 1+random.Int64N(200))
			for i := range matches {
				matches[i].Fingerprint %= 4
			}
			calmPath, path := tempPath(t), tempPath(t)
			calm := start(t, open(t, calmPath), tournament)
			calm.store(matches...)
			check(calm.Finish(t.Context()))

			r := start(t, open(t, path), tournament).storeInChaos(random, path, matches)
			check(r.Finish(t.Context()))
			if got, want := r.standings(), calm.standings(); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
			wantSameTables(t, path, calmPath)
		})
	}
}

// storeInChaos stores the matches out of order, some twice, in uneven batches, reopening the file now and then.
func (r run) storeInChaos(random *rand.Rand, path string, matches []leaderboard.Match) run {
	queue, stored := slices.Concat(matches, matches[:len(matches)/3]), map[int64]bool{}
	reach := 1 + random.IntN(len(queue))
	for i := range queue {
		j := i + random.IntN(min(reach, len(queue)-i))
		queue[i], queue[j] = queue[j], queue[i]
	}
	for len(queue) > 0 {
		size := min(random.IntN(30), len(queue))
		r.store(queue[:size]...)
		for _, m := range queue[:size] {
			stored[m.Number] = true
		}
		if queue = queue[size:]; random.IntN(4) == 0 {
			check(r.ledger.Close())
			r.ledger = open(r.tb, path)
			r.Recorder = must(r.ledger.Recorder(r.tb.Context(), r.tournament))
		}
		for _, m := range matches {
			if r.Has(m.Number) != stored[m.Number] || stored[r.Settled()+1] {
				r.tb.Fatalf("Has(%d) is %v and Settled %d after storing %v", m.Number, r.Has(m.Number), r.Settled(), stored)
			}
		}
	}
	return r
}

func TestConcurrentRecordersCountEachMatchOnce(t *testing.T) {
	calmPath, path := tempPath(t), tempPath(t)
	matches := randomMatches(cup(2, 2), 1, 2500) // enough for the watch for repeats to end
	start(t, open(t, calmPath), cup(2, 2)).store(matches...)

	first := start(t, open(t, path), cup(2, 2))
	second := first
	second.Recorder = must(open(t, path).Recorder(t.Context(), first.tournament))
	var group sync.WaitGroup
	for i, r := range []run{first, first, second} {
		group.Go(func() {
			batches := slices.Collect(slices.Chunk(matches, 300+i))
			for j := range batches {
				batch := batches[(j+3*i)%len(batches)]
				if r.store(batch...); !r.Has(batch[0].Number) {
					t.Errorf("match %d is not there after its commit", batch[0].Number)
				}
			}
		})
	}
	group.Wait()
	wantSameTables(t, path, calmPath)
	if checked := query(path, `SELECT checked FROM pair_totals`); !slices.Equal(checked, []string{"1000", "1000"}) {
		t.Errorf("matches checked for repeats: %v", checked)
	}
}

func TestFailedCommitLeavesNoTrace(t *testing.T) {
	calmPath, path := tempPath(t), tempPath(t)
	matches := randomMatches(cup(3, 2), 1, 10)
	start(t, open(t, calmPath), cup(3, 2)).store(matches...)

	r := start(t, open(t, path), cup(3, 2))
	r.store(matches[0], matches[5])
	query(path, `CREATE TRIGGER broken BEFORE UPDATE ON tournaments BEGIN SELECT RAISE(ABORT, 'disk on fire'); END`)
	wantError(t, r.Commit(t.Context(), matches), "cup@1", "disk on fire")
	query(path, `DROP TRIGGER broken`)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := r.Commit(cancelled, matches); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled commit gave %v", err)
	}
	if r.Settled() != 1 || r.Has(2) || !r.Has(6) {
		t.Errorf("Settled is %d, Has(2) %v and Has(6) %v", r.Settled(), r.Has(2), r.Has(6))
	}
	r.store(matches...)
	wantSameTables(t, path, calmPath)
}

func TestBadMatchesAreRefusedWithTheirBatch(t *testing.T) {
	r := start(t, open(t, tempPath(t)), cup(2, 2))
	odd := played(2, "a1 b2")
	odd.Seats[0].Fault = "sulked"
	for want, m := range map[string]leaderboard.Match{
		"number 0": played(0, "a1 b2"), "1 seats, not 2": played(2, "a1"), "entrant 2": played(2, "a1 c2"), `"sulked"`: odd,
	} {
		wantError(t, r.Commit(t.Context(), []leaderboard.Match{played(1, "a1 b2"), m}), want)
	}
	if r.Has(1) || r.standings().Matches != 0 {
		t.Error("part of a refused batch was stored")
	}
}

func TestRunningEloFollowsPlanningOrder(t *testing.T) {
	r := start(t, open(t, tempPath(t)), cup(2, 2))
	elo := func() (after []float64) {
		for _, m := range r.list(leaderboard.Filter{}) {
			after = append(after, m.Seats[0].Elo)
		}
		return after
	}
	void := played(2, "a1 b2")
	void.Void = "lost"
	r.store(played(3, "a2 b1"), void)
	if got := elo(); !slices.Equal(got, []float64{0, 0}) {
		t.Errorf("before the first match: %v", got)
	}
	r.store(played(1, "a1 b2"))
	// A lead of 32 Elo expects 54.59% of the points.
	if got := elo(); !slices.Equal(got, []float64{1516, 0, 1498.53}) {
		t.Errorf("after it: %v", got)
	}
	if row := r.standings().Rows[0]; row.Name != "a" || math.Abs(row.RunningElo-1498.5) > 1e-9 {
		t.Errorf("got %+v", row)
	}
	want := []leaderboard.EloPoint{{Match: 1, Elo: 1516}, {Match: 3, Elo: 1498.53}}
	if got := must(r.ledger.History(t.Context(), r.tournament, "a", 100)); !slices.Equal(got, want) {
		t.Errorf("the history is %v", got)
	}
}

func TestHistoryIsSampledEvenly(t *testing.T) {
	r := start(t, open(t, tempPath(t)), cup(4, 2))
	r.store(randomMatches(r.tournament, 1, 1000)...)
	history := must(r.ledger.History(t.Context(), r.tournament, "c", 10))
	if len(history) != 10 {
		t.Fatalf("got %v", history)
	}
	for i, point := range history {
		seats := must(r.ledger.Match(t.Context(), r.tournament, point.Match)).Seats
		own := slices.ContainsFunc(seats, func(s leaderboard.Seat) bool { return s.Bot == "c" && s.Elo == point.Elo })
		if behind := int64(100*(i+1)) - point.Match; !own || behind < 0 || behind > 20 {
			t.Errorf("point %d is %v, in a match with %+v", i, point, seats)
		}
	}
}
