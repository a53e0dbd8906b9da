package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/format"
)

// IsTuning says whether the tournament searches for the best values of a bot's parameters.
func (t Tournament) IsTuning() bool { return strings.EqualFold(t.Format.Kind, format.KindTune) }

// Tunes says whether a bot is the one whose parameters are searched.
func (t Tournament) Tunes(spec Bot) bool {
	return t.IsTuning() && len(spec.Params.Ranges()) > 0 && (t.Format.Candidate == "" || strings.EqualFold(t.Format.Candidate, spec.Name))
}

// checkTuned refuses a bot that its candidates' parameters could not reach, or that cannot
// take its seats. It is called for each bot once that is checked.
func (c *checker) checkTuned(path string, spec Bot) {
	tuned, seats := c.Tunes(spec), 2
	if c.Variant != nil {
		seats = c.Variant.Sides()
	}
	switch {
	case spec.Human:
		c.addf(child(path, bot.KindHuman), "tuning takes thousands of matches, so it is for bots; remove this person")
	case spec.Connect && (tuned && len(c.Bots) == 1 && seats > 1 || !tuned && len(c.Bots) < seats):
		c.addf(child(path, bot.KindConnect), "a connecting bot takes one seat at a time; add a bot for each other seat")
	case !tuned:
	case spec.Stored != "":
		c.addf(child(path, "stored"), `a stored version cannot be tuned; get its files with "botarena bot restore", and give it a command`)
	case spec.URL != "" && !strings.Contains(spec.URL, battlesnake.Port):
		c.addf(child(path, bot.KindURL), "each candidate needs a server of its own; put %s in the url", battlesnake.Port)
	case spec.URL != "" || spec.Protocol != "" || c.Game.Referee != nil:
		for _, name := range slices.Sorted(maps.Keys(spec.Params.Ranges())) {
			if !strings.Contains(strings.Join(spec.Command, " "), "{"+name+"}") {
				c.addf(path+".params."+name, "this bot gets no start message, so it would never see the value; put {%s} in its command", name)
			}
		}
	}
}
