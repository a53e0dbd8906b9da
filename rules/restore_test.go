package rules_test

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

func TestACloneEndsAsItsOriginalDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		game := rapid.SampledFrom(builtin.Games()).Draw(t, "game")
		variant, err := game.Configure(rules.Settings{Preset: rapid.SampledFrom(game.Info().Presets).Draw(t, "preset")})
		if err != nil {
			t.Fatal(err)
		}
		sim := variant.New(rapid.Uint64().Draw(t, "seed"), rules.FirstSeats(variant.Players))
		bot := game.Info().Bots["random"]
		var acts []func()
		for seat := range variant.Players {
			acts = append(acts, sim.Bind(seat, bot, uint64(seat+1)))
		}
		play := func(until int) (log []byte) {
			for sim.Tick() < until && !sim.Over() {
				for seat := range sim.Acting().All() {
					acts[seat]()
				}
				log = sim.AppendInputs(log)
				sim.Step()
			}
			return log
		}

		play(rapid.IntRange(0, 40).Draw(t, "tick"))
		clone, err := sim.Clone()
		for log := play(150); err == nil && len(log) > 0; clone.Step() {
			log, err = clone.LoadInputs(log)
		}
		if err != nil {
			t.Fatal(err)
		}
		got, want := clone.AppendView(nil, rules.Omniscient, rules.JSON), sim.AppendView(nil, rules.Omniscient, rules.JSON)
		if !bytes.Equal(got, want) || clone.Checksum() != sim.Checksum() {
			t.Fatalf("the clone ends with checksum %d at\n%s\nand the original with %d at\n%s", clone.Checksum(), got, sim.Checksum(), want)
		}
	})
}
