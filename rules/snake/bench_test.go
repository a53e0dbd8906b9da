package snake

import (
	"fmt"
	"testing"

	"github.com/botarena/botarena/rules"
)

type options = map[string]any

func configure(t testing.TB, preset string, players int, options options) *rules.Variant {
	t.Helper()
	variant, err := Game.Configure(rules.Settings{Preset: preset, Players: players, Options: options})
	if err != nil {
		t.Fatal(err)
	}
	return variant
}

func forBenchmarkVariants(b *testing.B, run func(*testing.B, *rules.Variant)) {
	for _, c := range []struct {
		preset string
		side   int
	}{{"classic", 11}, {"battlesnake", 11}, {"classic", maxSide}} {
		variant := configure(b, c.preset, 4, options{"width": c.side, "height": c.side})
		b.Run(fmt.Sprint(c.preset, c.side), func(b *testing.B) {
			b.ReportAllocs()
			run(b, variant)
		})
	}
}

// seatAll starts a match in which the named bot has every seat.
func seatAll(variant *rules.Variant, bot string, seed uint64, acts []func()) (rules.Sim, []func()) {
	sim := variant.New(seed, rules.FirstSeats(variant.Players))
	for seat := range variant.Players {
		acts = append(acts, sim.Bind(seat, Game.Bots[bot], seed*rules.MaxSeats+uint64(seat)))
	}
	return sim, acts
}

func askAll(sim rules.Sim, acts []func()) {
	for seat := range sim.Acting().All() {
		acts[seat]()
	}
}

// BenchmarkMatch plays whole matches of four random bots, set-up and input log included.
func BenchmarkMatch(b *testing.B) {
	forBenchmarkVariants(b, func(b *testing.B, variant *rules.Variant) {
		var log []byte
		var room [4]func()
		ticks := 0
		for seed := uint64(0); b.Loop(); seed++ {
			sim, acts := seatAll(variant, "random", seed, room[:0])
			for log = log[:0]; !sim.Over(); sim.Step() {
				askAll(sim, acts)
				log = sim.AppendInputs(log)
			}
			sim.Outcome()
			ticks += sim.Tick()
		}
		b.ReportMetric(float64(b.Elapsed())/float64(ticks), "ns/tick")
		b.ReportMetric(float64(ticks)/float64(b.N), "ticks/match")
	})
}

// BenchmarkSetUp starts a match and seats four random bots.
func BenchmarkSetUp(b *testing.B) {
	forBenchmarkVariants(b, func(b *testing.B, variant *rules.Variant) {
		var room [4]func()
		for seed := uint64(0); b.Loop(); seed++ {
			askAll(seatAll(variant, "random", seed, room[:0]))
		}
	})
}
