package room

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/room/wire"
)

// hostedRun is the rooms of one run of a tournament.
type hostedRun struct {
	hub *Hub
	// plan is as the run began. A ladder's bots change.
	plan *config.Plan
	live *liveRoom
	// entrants has each person's room under their name. It is filled before the first match.
	entrants map[string]*entrantRoom
	// first is the ID of the first match, which tells which run this is.
	first atomic.Pointer[string]

	// standings are read once, when the first of the rooms closes.
	standings func() (lines []wire.Standing, champion string)

	// mu guards the entrants' rooms, since a match can be waiting for several.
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
	for _, run := range h.runs {
		if first := run.first.Load(); first != nil && strings.HasPrefix(*first, ref+"/") {
			return run.live.room.id
		}
	}
	return ""
}

// Open implements [runner.Host].
func (h *Hub) Open(plan *config.Plan) error {
	_, err := h.openRun(plan)
	return err
}

// openRun returns a run's rooms, which it opens if need be.
func (h *Hub) openRun(plan *config.Plan) (*hostedRun, error) {
	if run := h.opened(plan); run != nil {
		return run, nil
	}
	h.opening.Lock()
	defer h.opening.Unlock()
	if run := h.opened(plan); run != nil {
		return run, nil
	}
	run := &hostedRun{hub: h, plan: plan, entrants: map[string]*entrantRoom{}}
	run.live = newLiveRoom(run)
	run.standings = sync.OnceValues(func() ([]wire.Standing, string) { return h.finalStandings(run.ref()) })
	if old := h.find(run.live.room.id); old != nil && old.controller.(*liveRoom).lingers() {
		h.remove(old, socket.CloseStopping, "a new run of the tournament has begun")
	}
	if err := h.add(run.live.room); err != nil {
		return nil, err
	}
	if !h.spawn(run.live.serve) {
		return nil, errors.New(stopping)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.runs[plan.Variant] = run
	return run, nil
}

func (h *Hub) opened(plan *config.Plan) *hostedRun {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.runs[plan.Variant]
}

// Close implements [runner.Host]. Viewers see the end of the match that they are watching.
func (h *Hub) Close(plan *config.Plan, finished bool) {
	h.mu.Lock()
	run := h.runs[plan.Variant]
	delete(h.runs, plan.Variant)
	h.mu.Unlock()
	if run != nil {
		run.live.shutDown(finished)
	}
}

// Invite implements [runner.Host].
func (h *Hub) Invite(invitation runner.Invitation) (string, runner.Guest, error) {
	run, err := h.openRun(invitation.Plan)
	if err != nil {
		return "", nil, err
	}
	root := strings.TrimSuffix(h.options.URL, "/")
	if !invitation.Bot.Human {
		bot := h.gate.Expect(invitation.Token, invitation.Wait, invitation.OnChange)
		return strings.Replace(root, "http", "ws", 1) + "/bot/" + invitation.Token, bot, nil
	}
	e := newEntrantRoom(run, invitation)
	if err := h.add(e.room); err != nil {
		return "", nil, err
	}
	run.entrants[invitation.Bot.Name] = e
	return root + "/rooms/" + e.room.id, e, nil
}

// Stage implements [runner.Host].
func (h *Hub) Stage(ctx context.Context, plan *config.Plan, bots []int, match *arena.Match) (func(*arena.Result), error) {
	run, err := h.openRun(plan)
	if err != nil {
		return nil, err
	}
	if run.first.Load() == nil {
		run.first.Store(new(match.ID))
	}
	if slices.ContainsFunc(bots, func(bot int) bool { return plan.Bots[bot].Human }) {
		return run.stagePeople(ctx, plan, bots, match)
	}
	if h.options.Paced {
		if err := run.live.awaitViewer(ctx); err != nil {
			return nil, err
		}
		match.Pace = h.options.Timing.pace(match)
	}
	return run.live.offer(plan, bots, match), nil
}

// describe returns one of the run's rooms before its first match.
func (run *hostedRun) describe(id, kind string) wire.Info {
	info := describe(id, kind, run.plan.Variant)
	info.Title, info.Preset = run.plan.Name, run.plan.Game.Preset
	return info
}

func seatsOf(plan *config.Plan, bots []int, players []arena.Player) []wire.Seat {
	seats := make([]wire.Seat, len(bots))
	for seat, index := range bots {
		spec := plan.Bots[index]
		seats[seat] = wire.Seat{Kind: wire.SeatBot, Name: spec.Name, Ready: true, Colour: arena.ColourOf(players[seat])}
		switch spec.Kind() {
		case bot.KindBuiltin:
			seats[seat].Kind = wire.SeatBuiltin
		case bot.KindHuman:
			seats[seat].Kind = wire.SeatPerson
		}
	}
	return seats
}

// ref names the run, or before its first match the latest run of its tournament.
func (run *hostedRun) ref() string {
	if first := run.first.Load(); first != nil {
		ref, _ := splitMatchID(*first)
		return ref
	}
	return run.plan.Name
}

// conclude makes s the last status of a room that has nothing more to play, and announces it.
func (run *hostedRun) conclude(r *room, s *status, reason string) {
	s.until, s.info.Notice, s.info.Closed = time.Time{}, "", reason
	s.info.Standings, s.info.Champion = run.standings()
	s.info.Tournament = run.hub.tournamentPage(run.ref())
	if run.hub.options.EndsWithRun {
		s.info.Tournament, s.info.Replay = "", ""
	}
	r.announce(*s)
	if len(s.info.Standings) > 0 || len(s.info.Results) > 0 {
		run.hub.remember(s.info)
	}
}
