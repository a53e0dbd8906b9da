package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/botarena/botarena/rules/tui"
	"github.com/botarena/botarena/runner/room/wire"
)

const refreshEvery = 3 * time.Second

// offer is a line of the lobby: a room, or a game to make one for.
type offer struct {
	room, game, preset string
	label              string
	// seats is for a room made for friends.
	seats int
	bots  []string
}

type lobby struct {
	*app
	offers []offer
	chosen int
	// opponent is an index into each game's bots, which has the easiest first.
	opponent int
	notice   string
}

// browse shows the lobby, and comes back to it after each room.
func (a *app) browse(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var first wire.Lobby
	if err := a.Address.call(ctx, nil, &first); err != nil {
		return err
	}
	l := &lobby{app: a}
	l.list(first)
	lists := make(chan wire.Lobby)
	go a.Address.poll(ctx, lists)
	for {
		l.draw()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case list := <-lists:
			l.list(list)
		case event := <-a.events:
			if err := l.press(ctx, a.keyOf(event)); errors.Is(err, errQuit) {
				return err
			} else if err != nil {
				l.notice = err.Error()
			}
		}
	}
}

// poll fetches the list of rooms again and again, for as long as it is taken.
func (a Address) poll(ctx context.Context, lists chan<- wire.Lobby) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(refreshEvery):
		}
		var list wire.Lobby
		if a.call(ctx, nil, &list) == nil {
			select {
			case lists <- list:
			case <-ctx.Done():
			}
		}
	}
}

// list replaces the offers, and keeps the choice on the same one.
func (l *lobby) list(list wire.Lobby) {
	var was offer
	if len(l.offers) > 0 {
		was = l.offers[l.chosen]
	}
	l.offers = nil
	for _, game := range list.Games {
		for _, preset := range game.Presets {
			label := strings.TrimSpace(fmt.Sprintf("Play  %-6s %s", game.Name, preset.Name))
			l.offers = append(l.offers, offer{game: game.Name, preset: preset.Name, label: label, seats: preset.Seats, bots: game.Bots})
		}
	}
	for _, room := range list.Rooms {
		label := fmt.Sprintf("Join  %-6s %-12s %2d/%-2d %-10s %s", room.Game, room.Preset, filled(room.Seats), len(room.Seats), room.Phase, room.Title)
		if room.Kind != wire.KindOpen {
			label = fmt.Sprintf("Watch %-6s %-12s %-16s %s", room.Game, room.Preset, "tournament", room.Title)
		}
		l.offers = append(l.offers, offer{room: room.ID, label: label})
	}
	l.chosen = max(0, slices.IndexFunc(l.offers, func(o offer) bool {
		return o.room == was.room && o.game == was.game && o.preset == was.preset
	}))
}

func filled(seats []wire.Seat) (count int) {
	for _, seat := range seats {
		if seat.Kind != wire.SeatEmpty {
			count++
		}
	}
	return count
}

func (l *lobby) press(ctx context.Context, key rune) error {
	switch {
	case key == keyBack || key == keyQuit || key == 'q':
		return errQuit
	case len(l.offers) == 0:
	case key == tui.KeyUp:
		l.chosen = (l.chosen + len(l.offers) - 1) % len(l.offers)
	case key == tui.KeyDown:
		l.chosen = (l.chosen + 1) % len(l.offers)
	case key == tui.KeyLeft:
		l.opponent = max(0, l.opponent-1)
	case key == tui.KeyRight && l.opponent+1 < len(l.offers[l.chosen].bots):
		l.opponent++
	case key == 'v' && l.offers[l.chosen].room == "":
		l.notice = "Choose a room to watch. Those that are open are listed below the games."
	case key == keyEnter || key == 'n' || key == 'v':
		return l.enter(ctx, l.offers[l.chosen], key)
	}
	return nil
}

func (l *lobby) enter(ctx context.Context, chosen offer, key rune) (err error) {
	room := wire.Info{ID: chosen.room}
	if room.ID == "" {
		create := wire.Create{Game: chosen.game, Preset: chosen.preset, Quick: key == keyEnter, Bot: tui.At(chosen.bots, l.opponent)}
		if !create.Quick {
			create.Seats = chosen.seats
		}
		if err := l.Address.call(ctx, &create, &room); err != nil {
			return err
		}
	}
	l.notice, err = l.visit(ctx, Address{root: l.Address.root, room: room.ID}, chosen.room != "" && (l.Watch || key == 'v'))
	return err
}

func (l *lobby) draw() {
	l.screen.Clear()
	width, height := l.screen.Size()
	out := textBox{l.screen, 1, 0, width - 1, height - 3}
	out.line(bold, "botarena at "+l.Address.root.String())
	out.line(plain, "")
	first := max(0, l.chosen-out.height+1)
	for i := first; i < len(l.offers); i++ {
		label := l.offers[i].label
		if bot := tui.At(l.offers[i].bots, l.opponent); bot != "" && i == l.chosen {
			label += ", against " + bot
		}
		out.line(plain.Reverse(i == l.chosen), " "+label+" ")
	}
	out = textBox{l.screen, 1, height - 3, width - 1, 2}
	out.wrap(plain.Foreground(tcell.ColorRed), l.notice)
	footer(l.screen, "↑↓ choose  ←→ opponent  Enter play or join  N new room  V watch  Esc quit")
	l.screen.Show()
}
