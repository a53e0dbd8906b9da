package room

import (
	"slices"
	"sync"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

// game is a game that rooms can be made for.
type game struct {
	ruleset rules.Ruleset
	rules.Info
	// variants are shared by all rooms, since one can be larger than the state of a match.
	variants sync.Map
}

// variant returns a preset for a number of seats, where 0 is the game's default.
func (g *game) variant(preset string, seats int) (*rules.Variant, error) {
	key := struct {
		preset string
		seats  int
	}{preset, seats}
	if known, ok := g.variants.Load(key); ok {
		return known.(*rules.Variant), nil
	}
	variant, err := g.ruleset.Configure(rules.Settings{Preset: preset, Players: seats})
	if err == nil {
		g.variants.Store(key, variant)
	}
	return variant, err
}

// describe returns the game as the lobby offers it.
func (g *game) describe() wire.Game {
	described := wire.Game{Name: g.Name, Presets: []wire.Preset{}, Bots: g.BotNames()}
	names := g.Presets
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		if variant, err := g.variant(name, 0); err == nil {
			spec, counts := variant.Spec, variant.Spec.Seatings()
			described.Presets = append(described.Presets, wire.Preset{
				Name: name, MinSeats: counts[0], MaxSeats: counts[len(counts)-1], Seats: usualSeats(name, spec), DropIn: spec.DropIn, Teams: int(spec.Teams),
			})
		}
	}
	return described
}

// usualSeats leaves room for latecomers where they can join a round.
func usualSeats(preset string, spec rules.Spec) int {
	seats := 4
	if preset == "duel" {
		seats = 2
	} else if spec.DropIn {
		seats = 8
	}
	counts := spec.Seatings()
	nearest, _ := slices.BinarySearch(counts, seats)
	return counts[min(nearest, len(counts)-1)]
}

// game finds a game by its name.
func (h *Hub) game(name string) (*game, error) {
	var names []string
	for _, g := range h.games {
		if g.Name == name {
			return g, nil
		}
		names = append(names, g.Name)
	}
	return nil, rules.OneOf("game", name, names...)
}
