package snake

import (
	"fmt"
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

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

// BenchmarkStep replays matches of four random bots, so that it times the rules alone.
func BenchmarkStep(b *testing.B) {
	forBenchmarkVariants(b, func(b *testing.B, variant *rules.Variant) {
		config := new(Config)
		if err := rules.JSON.Decode(variant.Config, config); err != nil {
			b.Fatal(err)
		}
		// Enough matches that the CPU cannot learn their branches.
		matches := make([]recording, 100)
		for seed := range matches {
			matches[seed] = record(config, variant, uint64(seed))
		}
		s, env := newState(config, variant.Players), new(rules.Env)
		var ticks [][]rules.Input[Action]
		for next := 0; b.Loop(); ticks = ticks[1:] {
			if len(ticks) == 0 {
				match := &matches[next%len(matches)]
				s.Restore(&match.start)
				env.Rand, env.Events, ticks, next = match.rand, env.Events[:0], match.ticks, next+1
			}
			s.Step(ticks[0], env)
		}
	})
}

type recording struct {
	start View
	rand  rules.Rand
	ticks [][]rules.Input[Action]
}

func record(config *Config, variant *rules.Variant, seed uint64) (r recording) {
	env, bots := &rules.Env{Rand: *rules.NewRand(seed)}, rules.NewRand(^seed)
	s := Game.New(config, variant.Players, rules.FirstSeats(variant.Players), env)
	s.Observe(rules.Public, &r.start)
	r.rand = env.Rand
	for view := new(View); !s.Over() && len(r.ticks) < config.MaxTicks; {
		s.Observe(rules.Public, view)
		inputs := make([]rules.Input[Action], variant.Players)
		for seat := range s.Acting().All() {
			moves := config.openMoves(view, seat, new([4]grid.Dir))
			inputs[seat] = rules.Input[Action]{Status: rules.Acted, Action: Action{Dir: moves[bots.IntN(len(moves))]}}
		}
		s.Step(inputs, env)
		r.ticks = append(r.ticks, inputs)
	}
	return r
}
