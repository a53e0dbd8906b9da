package tron

import (
	"maps"
	"math"
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/rulestest"
)

type options = map[string]any

func configure(t testing.TB, preset string, players int, changes ...options) *rules.Variant {
	t.Helper()
	all := options{}
	for _, change := range changes {
		maps.Copy(all, change)
	}
	variant, err := Game.Configure(rules.Settings{Preset: preset, Players: players, Options: all})
	if err != nil {
		t.Fatal(err)
	}
	return variant
}

// begin starts a match, and returns its state and its first view.
func begin(t testing.TB, variant *rules.Variant, seed uint64) (*state, *View) {
	t.Helper()
	config, view := new(Config), new(View)
	if err := rules.JSON.Decode(variant.Config, config); err != nil {
		t.Fatal(err)
	}
	s := start(config, variant.Players, rules.FirstSeats(variant.Players), &rules.Env{Rand: *rules.NewRand(seed)})
	s.Observe(rules.Public, view)
	return s.(*state), view
}

func TestConformance(t *testing.T) {
	rulestest.Run(t, Game, rulestest.NoAllocs(),
		rulestest.Variant("wrap", rules.Settings{Options: options{"wrap": true, "width": 11, "height": 8, "trails": Vanish}}),
		rulestest.Variant("smallest", rules.Settings{Options: options{"width": 4, "height": 4, "moves": InTurn, "play_out": true}}),
		rulestest.Variant("obstacles", rules.Settings{Options: options{"width": 11, "height": 11, "obstacles": 15}}),
		rulestest.Variant("map", rules.Settings{Options: options{"map": "7 4\n###  ##\n1   # 3\n4 #   2\n##  ###\n"}}),
	)
}

func TestNoSeatIsFavoured(t *testing.T) {
	skipIfShort(t)
	for _, players := range []int{2, 3, 4, 5, 8} {
		for _, changes := range []options{{}, {"width": 16, "height": 9}, {"starts": startsScattered}} {
			// Over 2,000 matches a fair seat's score has a standard error of 0.011 at most.
			for seat, score := range rulestest.SeatScores(configure(t, "duel", players, changes), Game.Bots["random"], 2000) {
				if math.Abs(score-0.5) > 0.04 {
					t.Errorf("with %v, seat %d of %d scores %.3f", changes, seat, players, score)
				}
			}
		}
	}
}

func BenchmarkTick(b *testing.B) {
	for _, bot := range []string{"random", "greedy", "strong"} {
		b.Run(bot, func(b *testing.B) {
			variant := configure(b, "duel", 2)
			var sim rules.Sim
			var acts [2]func()
			b.ReportAllocs()
			// The cost of starting each match is spread over its ticks.
			for seed := uint64(0); b.Loop(); sim.Step() {
				if sim == nil || sim.Over() {
					seed++
					sim = variant.New(seed, rules.FirstSeats(len(acts)))
					for seat := range acts {
						acts[seat] = sim.Bind(seat, Game.Bots[bot], 2*seed+uint64(seat))
					}
				}
				for _, act := range acts {
					act()
				}
			}
		})
	}
}

func BenchmarkView(b *testing.B) {
	sim := rulestest.Play(configure(b, "duel", 2), 1, Game.Bots["greedy"], Game.Bots["greedy"])
	for name, encoding := range map[string]rules.Encoding{"json": rules.JSON, "proto": rules.Proto} {
		b.Run(name, func(b *testing.B) {
			var encoded []byte
			b.ReportAllocs()
			for b.Loop() {
				encoded = sim.AppendView(encoded[:0], 0, encoding)
			}
			b.ReportMetric(float64(len(encoded)), "bytes")
		})
	}
}

func TestATeamRidesOnWithoutALeaverAndWinsTogether(t *testing.T) {
	variant, err := Game.Configure(rules.Settings{Preset: "teams"})
	if err != nil {
		t.Fatal(err)
	}
	sim := variant.New(1, rules.FirstSeats(4))
	for _, seat := range []int{0, 1, 3} {
		if sim.Over() {
			t.Fatalf("it was over before seat %d left", seat)
		}
		sim.SetStatus(seat, rules.Left)
		sim.Step()
	}
	if got := sim.Outcome(); !sim.Over() || got[0].Rank != 1 || got[2] != got[0] || got[1].Rank != 2 || got[3] != got[1] {
		t.Errorf("over: %v, with %v", sim.Over(), got)
	}
}
