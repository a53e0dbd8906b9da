package room

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/room/wire"
)

// position returns a stored match whose replay is public, and a variant that begins at one of its ticks.
func (h *Hub) position(ctx context.Context, from *wire.Position) (*replay.Replay, *rules.Variant, error) {
	if h.replayPage(ctx, from.Match, 0) == "" {
		return nil, nil, fmt.Errorf("there is no replay of %.80q", from.Match)
	}
	ref, number := splitMatchID(from.Match)
	tournament, err := h.Ledger.Tournament(ctx, ref)
	if err != nil {
		return nil, nil, err
	}
	stored, err := h.Ledger.Match(ctx, tournament, number)
	if err != nil {
		return nil, nil, err
	}
	replays, err := runner.NewReplays(tournament, h.options.Games)
	if err != nil {
		return nil, nil, err
	}
	match, err := replays.Of(stored)
	if err != nil {
		return nil, nil, err
	}
	if err := h.reload(match); err != nil {
		return nil, nil, fmt.Errorf(`%w; use "botarena play --from"`, err)
	} else if from.Tick < 0 || from.Tick >= match.Ticks || from.Seat < 0 || from.Seat >= len(match.Bots) {
		return nil, nil, fmt.Errorf("pick a seat of the match, and a tick before its end, from 0 to %d", match.Ticks-1)
	}
	return match, match.Variant.From(func() rules.Sim {
		playback := match.Play()
		_ = playback.Seek(from.Tick) // a log that is cut short gives its last position
		return playback.Sim
	}), nil
}

// reload gives a match this site's rules, if those play it as it was recorded. A stored match
// of a game that is a program has only a transcript.
func (h *Hub) reload(match *replay.Replay) (err error) {
	refusal := errors.New("this site cannot play that game")
	defer func() {
		// What a failing game says may hold secrets.
		if recover() != nil || err != nil {
			err = refusal
		}
	}()
	game, err := h.game(match.Variant.Game)
	if err != nil || match.Refereed() {
		return refusal
	}
	match.Transcript = nil
	if match.Variant, err = game.ruleset.Load(match.Variant.Config, match.Variant.Players); err != nil {
		return err
	}
	return match.Verify()
}

// preparePosition returns a private room whose every round goes on from a position. A visitor may start no
// stored program, so the other seats get built-in bots: their own if they had one, or else the one asked for.
func (h *Hub) preparePosition(ctx context.Context, create wire.Create) (*openRoom, error) {
	match, variant, err := h.position(ctx, create.From)
	if err != nil {
		return nil, err
	}
	game, err := h.game(variant.Game)
	if err != nil {
		return nil, err
	}
	info := describe(newRoomID(), wire.KindOpen, variant)
	info.Title = oneLine(fmt.Sprintf("%s from tick %d", match.Match, create.From.Tick), maxTitle)
	info.Private, info.Bots, info.DropIn, info.MinSeats = true, game.BotNames(), false, variant.Players
	o := newOpenRoom(h, game, variant, info)
	o.position, o.firstTick = variant, create.From.Tick
	for seat, name := range match.Bots {
		if seat == create.From.Seat || len(info.Bots) == 0 {
			continue
		} else if !slices.Contains(info.Bots, name) {
			name = fillerBot(create, info)
		}
		if o.seats[seat], err = o.builtin(name); err != nil {
			return nil, err
		}
	}
	return o, nil
}
