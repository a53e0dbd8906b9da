package leaderboard_test

import (
	"fmt"
	"testing"

	"github.com/botarena/botarena/leaderboard"
)

// fill commits matches in batches, with one near the end of each arriving a batch late.
func fill(r run, count int64) {
	const batch, late = 400, 4
	replay := make([]byte, 400)
	matches := randomMatches(r.tournament, 1, 50*batch)
	for first := int64(0); first < count; first += batch {
		next := matches[first%int64(len(matches)):][:min(batch, count-first)]
		for i := range next {
			m := &next[i]
			if m.Number = first + int64(i) + 1; i == batch-late {
				m.Number -= batch
			}
			m.Number = max(m.Number, 1)
			m.Fingerprint, m.Replay = uint64(m.Number), replay
		}
		r.store(next...)
	}
}

// BenchmarkCommit reports the time for one match.
func BenchmarkCommit(b *testing.B) {
	for _, c := range []struct{ bots, seats int }{{4, 4}, {16, 2}, {100, 2}} {
		b.Run(fmt.Sprintf("%d bots in %d seats", c.bots, c.seats), func(b *testing.B) {
			r := start(b, open(b, tempPath(b)), cup(c.bots, c.seats))
			b.ReportAllocs()
			b.ResetTimer()
			fill(r, int64(b.N))
		})
	}
}

// BenchmarkRead shows that reading costs the same however many matches there are.
func BenchmarkRead(b *testing.B) {
	for _, count := range []int64{10_000, 1_000_000} {
		b.Run(fmt.Sprint(count, " matches"), func(b *testing.B) {
			r := start(b, open(b, tempPath(b)), cup(8, 2))
			fill(r, count)
			for _, c := range []struct {
				name string
				read func()
			}{
				{"resume", func() { must(r.ledger.Recorder(b.Context(), r.tournament)) }},
				{"standings", func() { r.standings() }},
				{"history", func() { must(r.ledger.History(b.Context(), r.tournament, "c", 100)) }},
				{"losses", func() { r.list(leaderboard.Filter{Bot: "c", Result: "loss", Newest: true, Limit: 50}) }},
				{"pair", func() { r.list(leaderboard.Filter{Bot: "c", Opponent: "d", After: count / 2, Limit: 50}) }},
				{"faults", func() { r.list(leaderboard.Filter{Fault: "any", Limit: 50}) }},
			} {
				b.Run(c.name, func(b *testing.B) {
					for b.Loop() {
						c.read()
					}
				})
			}
		})
	}
}
