package room

import (
	"slices"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

// Lobby lists the public rooms and the games.
func (h *Hub) Lobby() wire.Lobby {
	h.mu.RLock()
	rooms := make([]*room, 0, len(h.rooms))
	for _, r := range h.rooms {
		rooms = append(rooms, r)
	}
	h.mu.RUnlock()
	slices.SortFunc(rooms, func(a, b *room) int { return b.serial - a.serial })
	lobby := wire.Lobby{Rooms: []wire.Info{}, Games: h.games}
	var open []wire.Info
	for _, r := range rooms {
		switch info := r.info(); {
		case info.Kind == wire.KindLive:
			lobby.Rooms = append(lobby.Rooms, info)
		case !info.Private:
			open = append(open, info)
		}
	}
	lobby.Rooms = append(lobby.Rooms, open...)
	return lobby
}

func describeGames(games []rules.Ruleset) []wire.Game {
	described := []wire.Game{}
	for _, game := range games {
		offer := game.Info()
		presets := []wire.Preset{}
		if len(offer.Presets) == 0 {
			offer.Presets = []string{""}
		}
		for _, name := range offer.Presets {
			if variant, err := game.Configure(rules.Settings{Preset: name}); err == nil {
				spec, counts := variant.Spec, variant.Spec.Seatings()
				presets = append(presets, wire.Preset{
					Name: name, MinSeats: counts[0], MaxSeats: counts[len(counts)-1], Seats: usualSeats(name, spec), DropIn: spec.DropIn, Teams: int(spec.Teams),
				})
			}
		}
		described = append(described, wire.Game{Name: offer.Name, Presets: presets, Bots: offer.BotNames()})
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
