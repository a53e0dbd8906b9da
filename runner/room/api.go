package room

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/botarena/botarena/internal/jsonerror"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/runner/room/wire"
)

const (
	maxTitle = 60
	// idLength characters are 60 bits, so the link to a private room cannot be guessed.
	idLength = 12
	// quickBot is who a quick room is filled with, if the game has it.
	quickBot = "greedy"
)

// api is a handler whose errors are sent as a [wire.Problem].
type api func(w http.ResponseWriter, r *http.Request) error

func (serve api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := serve(w, r)
	if err == nil {
		return
	}
	status := http.StatusBadRequest
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		status = refused.Status
	}
	reply(w, status, &wire.Problem{Error: err.Error()})
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (h *Hub) serveLobby(w http.ResponseWriter, _ *http.Request) error {
	reply(w, http.StatusOK, h.Lobby())
	return nil
}

var errNoRoom = refusal.New(http.StatusNotFound, "", "there is no such room, or it has closed; pick another in the lobby")

func (h *Hub) requested(r *http.Request) (*room, error) {
	if found := h.find(r.PathValue("id")); found != nil {
		return found, nil
	}
	if info, ok := h.findFinished(r.PathValue("id")); ok {
		return nil, refusal.New(http.StatusGone, "", "%s", info.Closed)
	}
	return nil, errNoRoom
}

func (h *Hub) serveInfo(w http.ResponseWriter, r *http.Request) error {
	info, ok := h.Room(r.PathValue("id"))
	if !ok {
		info, ok = h.findFinished(r.PathValue("id"))
	}
	if !ok {
		return errNoRoom
	}
	reply(w, http.StatusOK, info)
	return nil
}

func (h *Hub) serveCreate(w http.ResponseWriter, r *http.Request) error {
	var create wire.Create
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, wire.MaxRequest))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&create); err != nil {
		return fmt.Errorf(`send a JSON object of up to %d KiB, such as {"game":"tron"}: %w`, wire.MaxRequest>>10, jsonerror.Explain(err))
	}
	o, err := h.prepareRoom(r.Context(), create)
	if err != nil {
		return err
	}
	o.release, err = h.made.Take(r)
	if err != nil {
		return err
	}
	if err := h.add(o.room); err != nil {
		o.release()
		return err
	}
	o.change(func() {})
	reply(w, http.StatusCreated, o.room.info())
	return nil
}

// prepareRoom checks a request for a room, and returns the room, not yet open.
func (h *Hub) prepareRoom(ctx context.Context, create wire.Create) (*openRoom, error) {
	if create.From != nil {
		return h.preparePosition(ctx, create)
	}
	game, err := h.game(create.Game)
	if err != nil {
		return nil, err
	}
	variant, err := game.variant(create.Preset, create.Seats)
	if err != nil {
		return nil, err
	}
	if create.Preset == "" && len(game.Presets) > 0 {
		create.Preset = game.Presets[0]
	}
	info := describe(newRoomID(), wire.KindOpen, variant)
	info.Title = cmp.Or(oneLine(create.Title, maxTitle), strings.TrimSpace(create.Game+" "+create.Preset))
	info.Preset, info.Private, info.Bots = create.Preset, create.Private, game.BotNames()
	o := newOpenRoom(h, game, variant, info)
	if !create.Quick {
		return o, nil
	}
	// The first seat is left for the person.
	for seat := 1; seat < variant.Players; seat++ {
		o.seats[seat], err = o.builtin(fillerBot(create, info))
		if err != nil {
			return nil, err
		}
	}
	return o, nil
}

func newRoomID() string { return strings.ToLower(rand.Text()[:idLength]) }

// fillerBot returns the built-in bot for a quick room's other seats.
func fillerBot(create wire.Create, info wire.Info) string {
	if create.Bot != "" || len(info.Bots) == 0 {
		return create.Bot
	}
	return info.Bots[max(0, slices.Index(info.Bots, quickBot))]
}

// accept upgrades a request and serves the connection on a goroutine of its own, which
// lets the HTTP server free its much larger one.
func (h *Hub) accept(w http.ResponseWriter, r *http.Request, serve func(*socket.Conn)) error {
	release, err := h.connections.Take(r)
	if err != nil {
		return err
	}
	conn, err := socket.Accept(w, r)
	if err != nil {
		release()
		// Accept has replied.
		return nil
	}
	hangUp := func() {
		_ = conn.Close()
		release()
	}
	if !h.spawn(func() { defer hangUp(); serve(conn) }) {
		conn.Shutdown(socket.CloseStopping, stopping)
		hangUp()
	}
	return nil
}

func (h *Hub) serveSocket(w http.ResponseWriter, r *http.Request) error {
	found, err := h.requested(r)
	if err != nil {
		return err
	}
	return h.accept(w, r, found.serve)
}

func (h *Hub) serveBot(w http.ResponseWriter, r *http.Request) error {
	found, err := h.requested(r)
	if err != nil {
		return err
	}
	o, open := found.controller.(*openRoom)
	if !open {
		return refusal.New(http.StatusConflict, "", "this room belongs to a tournament, so a bot cannot take a seat in it")
	}
	if !slices.ContainsFunc(found.info().Seats, func(seat wire.Seat) bool { return seat.Kind == wire.SeatEmpty }) {
		return errFull
	}
	name := cmp.Or(oneLine(r.URL.Query().Get("name"), wire.MaxName), "bot")
	return h.accept(w, r, func(conn *socket.Conn) { o.serveBot(conn, name) })
}

// oneLine makes a visitor's text one line of at most limit characters, with nothing in it
// that steers a terminal or turns text around.
func oneLine(text string, limit int) string {
	printable := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		} else if !unicode.IsGraphic(r) {
			return -1
		}
		return r
	}, text)
	runes := []rune(strings.Join(strings.Fields(printable), " "))
	return strings.TrimSpace(string(runes[:min(len(runes), limit)]))
}
