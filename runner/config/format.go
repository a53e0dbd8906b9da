package config

import (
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
	c.Format = c.Format.WithDefaults(entrants, seats)
	schedule, err := format.New(c.Format, format.Field{Names: make([]string, entrants), Seats: seats})
	c.addOptions("format", err)
	c.Schedule = schedule
}
