package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/internal/dialect"
	"github.com/botarena/botarena/internal/referee"
)

// ownProtocol is the default of [Bot].Protocol.
const ownProtocol = "botarena"

// Protocols returns the values that [Bot].Protocol may have.
func Protocols() []string {
	names := []string{ownProtocol}
	for _, dialect := range dialect.All() {
		names = append(names, dialect.Name)
	}
	return names
}

func (c *botChecker) checkProtocol(path string, bot *Bot) {
	if bot.Protocol == "" {
		return
	}
	key := child(path, "protocol")
	if kind := bot.Kind(); kind != KindCommand && kind != "" {
		c.addf(key, "only a bot on stdin and stdout has a choice of protocol, and this one has %s; remove it", kind)
	}
	name, err := choose("protocol", bot.Protocol, Protocols())
	c.add(key, err)
	foreign, found := dialect.Find(name)
	if bot.Protocol = foreign.Name; found && c.Variant != nil {
		c.add(key, foreign.Check(c.Variant))
	}
}

func (c *botChecker) checkURL(path string, bot *Bot) {
	key := child(path, KindURL)
	c.add(key, battlesnake.CheckURL(bot.URL))
	switch inURL := strings.Contains(bot.URL, battlesnake.Port); {
	case inURL && len(bot.Command) == 0 && c.sound(child(path, KindCommand)):
		c.addf(key, "%s is for a server that botarena starts; add its command, or write the port's number", battlesnake.Port)
	case !inURL && strings.Contains(strings.Join(bot.Command, " "), battlesnake.Port):
		c.addf(key, `the command has %s, so the url needs it too, as in "http://127.0.0.1:%[1]s"`, battlesnake.Port)
	}
	if c.Variant != nil {
		c.add(key, battlesnake.Check(c.Variant))
	}
}

// checkRefereed sees that a referee, which starts the bots itself, can start this one.
func (c *botChecker) checkRefereed(path string, bot *Bot) {
	if kind := bot.Kind(); kind != KindCommand && kind != "" {
		c.addf(child(path, kind), "a referee starts the bots itself, so each needs a command, and no %s", kind)
	}
	if bot.Protocol != "" {
		c.addf(child(path, "protocol"), "the referee speaks to the bots, not botarena; remove it")
	}
	c.add(child(path, KindCommand), referee.CheckBot(c.Game.Referee.Command, bot.Command))
}

// readRefereed reads a [game] table that has a referee.
func readRefereed(t *table) Game {
	defer t.finish()
	return Game{
		Referee: &Referee{Command: readCommand(t, "referee"), Name: t.text("name"), Files: t.texts("files", fileList)},
		Players: t.count("players", wholeNumber),
	}
}

// refuseBotLimits reports the keys of [limits] that a referee would not heed.
func refuseBotLimits(limits *table) {
	for _, key := range slices.Sorted(maps.Keys(limits.values)) {
		if key != "match" {
			limits.addf(key, "the referee keeps the bots' clocks; remove it, as match is the only limit here")
		}
	}
}

// checkReferee makes a game of the referee. The runner gives it its version.
func (c *checker) checkReferee() {
	const key = "game.referee"
	r := c.Game.Referee
	name := cmp.Or(r.Name, "referee")
	c.Game.Rules = referee.Game(name, "unknown")
	c.add("game.name", checkTournamentName(name))
	if len(r.Command) == 0 {
		c.addf(key, "the command is empty; name a program")
		return
	}
	c.add(key, c.checkProgram(r.Command[0]))
	c.add(key, referee.CheckCommand(r.Command, cmp.Or(c.Game.Players, 2)))
	for i, pattern := range r.Files {
		_, err := c.Glob(pattern)
		c.add(element("game.files", i), err)
	}
}
