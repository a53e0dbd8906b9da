package room

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/room/wire"
)

// venue is one run's rooms.
type venue struct {
	hub *Hub
	// plan is as the run began. A ladder's bots change.
	plan    *config.Plan
	channel *channel
	// booths has each person's room at their index in the plan. It is filled before the first match.
	booths map[int]*booth
	// first is the ID of the first match, which tells which run this is.
	first atomic.Pointer[string]

	// mu guards the booths, since a match can be waiting for several.
	mu sync.Mutex
}

// LiveID returns the ID of the room that shows the tournament of that name while it runs.
// It is the same in every run, so that a page left open finds a resumed tournament.
func LiveID(tournament string) string {
	digest := sha256.Sum256([]byte(tournament))
	return "live-" + hex.EncodeToString(digest[:6])
}

// LiveRoom returns the ID of the room that shows a run, such as "cup@2", or "" if it is
// not being played here.
func (h *Hub) LiveRoom(ref string) string {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, v := range h.venues {
		if first := v.first.Load(); first != nil && strings.HasPrefix(*first, ref+"/") {
			return v.channel.room.id
		}
	}
	return ""
}

// Open implements [runner.Host].
func (h *Hub) Open(plan *config.Plan) error {
	_, err := h.venue(plan)
	return err
}

// venue returns a run's venue, which it opens if need be.
func (h *Hub) venue(plan *config.Plan) (*venue, error) {
	if v := h.opened(plan); v != nil {
		return v, nil
	}
	h.opening.Lock()
	defer h.opening.Unlock()
	if v := h.opened(plan); v != nil {
		return v, nil
	}
	v := &venue{hub: h, plan: plan, booths: map[int]*booth{}}
	v.channel = newChannel(v)
	if old := h.find(v.channel.room.id); old != nil && old.keeper.(*channel).lingers() {
		h.remove(old, socket.CloseStopping, "a new run of the tournament has begun")
	}
	if err := h.add(v.channel.room); err != nil {
		return nil, err
	}
	if !h.spawn(v.channel.run) {
		return nil, errors.New(stopping)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.venues[plan.Variant] = v
	return v, nil
}

func (h *Hub) opened(plan *config.Plan) *venue {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.venues[plan.Variant]
}

// Close implements [runner.Host]. Viewers see the end of the match that they are watching.
func (h *Hub) Close(plan *config.Plan, finished bool) {
	h.mu.Lock()
	v := h.venues[plan.Variant]
	delete(h.venues, plan.Variant)
	h.mu.Unlock()
	if v != nil {
		v.channel.signOff(finished)
	}
}

// Invite implements [runner.Host].
func (h *Hub) Invite(invitation runner.Invitation) (string, runner.Guest, error) {
	v, err := h.venue(invitation.Plan)
	if err != nil {
		return "", nil, err
	}
	root := strings.TrimSuffix(h.options.URL, "/")
	if !invitation.Bot.Human {
		bot := h.gate.Expect(invitation.Token, invitation.Wait, invitation.OnChange)
		return strings.Replace(root, "http", "ws", 1) + "/bot/" + invitation.Token, bot, nil
	}
	b := newBooth(v, invitation)
	if err := h.add(b.room); err != nil {
		return "", nil, err
	}
	v.booths[slices.IndexFunc(v.plan.Bots, func(bot config.Bot) bool { return bot.Name == invitation.Bot.Name })] = b
	return root + "/rooms/" + b.room.id, b, nil
}

// Stage implements [runner.Host].
func (h *Hub) Stage(ctx context.Context, plan *config.Plan, bots []int, match *arena.Match) (func(*arena.Result), error) {
	v, err := h.venue(plan)
	if err != nil {
		return nil, err
	}
	if v.first.Load() == nil {
		v.first.Store(new(match.ID))
	}
	if slices.ContainsFunc(bots, func(bot int) bool { return v.booths[bot] != nil }) {
		return v.stagePeople(ctx, bots, match)
	}
	if h.options.Paced {
		if err := v.channel.awaitViewer(ctx); err != nil {
			return nil, err
		}
		match.Pace = arena.Pace{Period: tickOf(plan.Variant), Countdown: h.options.Timing.Countdown}
	}
	return v.channel.offer(plan, bots, match), nil
}

// describe returns one of the run's rooms before its first match.
func (v *venue) describe(id, kind string) wire.Info {
	info := describe(id, kind, v.plan.Variant)
	info.Title, info.Preset = v.plan.Name, v.plan.Game.Preset
	return info
}

func seatsOf(plan *config.Plan, bots []int, players []arena.Player) []wire.Seat {
	seats := make([]wire.Seat, len(bots))
	for seat, index := range bots {
		bot := plan.Bots[index]
		seats[seat] = wire.Seat{Kind: wire.SeatBot, Name: bot.Name, Ready: true, Colour: arena.ColourOf(players[seat])}
		switch bot.Kind() {
		case config.KindBuiltin:
			seats[seat].Kind = wire.SeatBuiltin
		case config.KindHuman:
			seats[seat].Kind = wire.SeatPerson
		}
	}
	return seats
}

// links returns the pages of a match and of its tournament. The ID of one that is stored
// is the tournament's ref, a slash and its number.
func links(matchID string) (tournament, replay string) {
	slash := strings.LastIndex(matchID, "/")
	if slash < 0 {
		return "", ""
	}
	tournament = "tournaments/" + url.PathEscape(matchID[:slash])
	return tournament, tournament + "/matches" + matchID[slash:]
}
