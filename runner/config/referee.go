package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/runner/bot"
)

// checkRefereed sees that a referee, which starts the bots itself, can start this one.
func (c *checker) checkRefereed(path string, spec *Bot) {
	if kind := spec.Kind(); kind != bot.KindCommand && kind != bot.KindStored && kind != "" {
		c.addf(child(path, kind), "a referee starts the bots itself, so each needs a command, and no %s", kind)
	}
	if spec.Protocol != "" {
		c.addf(child(path, "protocol"), "the referee speaks to the bots, not botarena; remove it")
	}
	c.add(child(path, bot.KindCommand), referee.CheckBot(c.Game.Referee.Command, spec.Command))
}

// readRefereed reads a [game] table that has a referee.
func readRefereed(t *section) Game {
	defer t.finish()
	game := Game{
		Referee: &Referee{
			Command: readCommand(t, "referee"), Name: t.text("name"),
			Dir: t.text("dir"), Build: readCommand(t, "build"), Files: t.texts("files", fileList),
		},
		Players: readPlayers(t),
	}
	if players := t.get(playersOption); itemsOf(players) != nil {
		game.Options = map[string]any{playersOption: players}
	}
	return game
}

// refuseBotLimits reports the keys of [limits] that a referee would not heed.
func refuseBotLimits(limits *section) {
	for _, key := range slices.Sorted(maps.Keys(limits.values)) {
		if key != "match" {
			limits.addf(key, "the referee keeps the bots' clocks; remove it, as match is the only limit here")
		}
	}
}

// checkReferee leaves the referee's version to the runner, which freezes it.
func (c *checker) checkReferee() {
	const key = "game.referee"
	r, players := c.Game.Referee, cmp.Or(c.Game.Players, 2)
	name := cmp.Or(r.Name, "referee")
	c.Name = cmp.Or(c.Name, name)
	c.add("game.name", checkTournamentName(name))
	if players < 2 || players > referee.MaxPlayers {
		c.addf("game.players", "a referee seats 2 to %d players, not %d", referee.MaxPlayers, players)
	} else {
		c.Variant, c.Game.Players = replay.Refereed(name, "unknown", players), players
	}
	if c.Game.Preset != "" || len(c.Game.Options) > 0 {
		c.addf("game", "a referee has no preset and no options; put them in its command")
	}
	c.checkSource(key, c.GameSource())
	c.add(key, referee.CheckCommand(r.Command, players))
}
