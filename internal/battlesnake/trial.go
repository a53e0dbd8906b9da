package battlesnake

import (
	"context"
	"slices"

	"github.com/botarena/botarena/arena"
)

// Trial returns a player for [arena.Greet], which is ready once the URL has proved to be a Battlesnake.
func (p *Servers) Trial(bot *Bot, match arena.Match) arena.Player {
	players := match.Variant.Players
	shared := newSharedMatch(match, slices.Repeat([]string{"trial"}, players), make([]*Bot, players))
	return trial{&player{pool: p, bot: bot, shared: shared}}
}

type trial struct{ *player }

// Start takes a bot that names the API at its word. Any other web service can also answer a
// GET with a JSON object, so the rest must make one move in a game that does not count.
func (t trial) Start(ctx context.Context, seat *arena.Seat) error {
	err := t.connect(ctx, seat)
	if err != nil || t.bot.details.Load().namesAPI {
		return err
	}
	err = t.startGame(ctx)
	if err != nil {
		return err
	}
	defer t.announce(t.server.client.end, 0)
	moving, cancel := context.WithTimeout(ctx, t.shared.match.Limits.Start)
	defer cancel()
	t.prepare(t.server.client.move, 0)
	status, fault := t.server.client.do(moving, t.request, &t.response)
	if fault == nil {
		_, _, fault = readMove(status, t.response.Bytes())
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case fault == nil:
		return nil
	case moving.Err() != nil:
		fault = arena.Faultf(arena.Timeout, "did not answer in the time to start")
	}
	fault.Reason = `is no Battlesnake: its URL gives no {"apiversion":"1"}, and when asked for a move it ` + fault.Reason
	return fault
}
