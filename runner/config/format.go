package config

import (
	"strings"

	"github.com/botarena/botarena/runner/format"
)

func readFormat(t *table) format.Config {
	defer t.finish()
	return format.Config{Kind: t.text("kind"), Games: t.count("games", wholeNumber)}
}

func (c *checker) checkFormat() {
	// Without a variant, the format's own keys are still checked, for the simplest case.
	entrants, seats := 1, 1
	if c.Variant != nil && c.sound("bot") && c.enoughBots() {
		entrants, seats = len(c.Bots), c.Variant.Players
	}
	c.Format.Kind = strings.ToLower(c.Format.Kind)
	c.Format = c.Format.WithDefaults(seats)
	schedule, err := format.New(c.Format, entrants, seats)
	c.addOptions("format", err)
	c.Schedule = schedule
}
