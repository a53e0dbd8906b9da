package room

import (
	"slices"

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
	lobby := wire.Lobby{Rooms: []wire.Info{}, Games: h.offered}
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
