package config

import (
	"math"
	"slices"

	"github.com/botarena/botarena/runner/format"
)

func readFormat(t *section) format.Config {
	defer t.finish()
	var config format.Config
	for _, key := range config.Keys() {
		if key.Name == "opening" && isZero(t.values[key.Name]) {
			t.get(key.Name)
		} else {
			readKey(t, key.Name, key.Value)
		}
	}
	return config
}

// readKey reads a key into its field. Only a pointer can tell a zero from the default.
func readKey(t *section, key string, field any) {
	switch field := field.(type) {
	case *string:
		*field = t.text(key)
	case *bool:
		*field = t.flag(key)
	case *int:
		*field = t.count(key, wholeNumber)
	case **int:
		if number, ok := typed[int64](t, key, wholeNumber); ok {
			*field = new(int(min(max(number, math.MinInt32), math.MaxInt32)))
		}
	case *float64:
		*field = t.decimal(key)
		// Only the bounds of a sequential test may be 0, and not both.
		if isZero(t.values[key]) && key != "elo0" && (key != "elo1" || t.values["elo0"] == nil || isZero(t.values["elo0"])) {
			t.addf(key, "0 would pass for the default; use a number above it, or remove the key")
		}
	case *[]string:
		*field = t.texts(key, `a list of bots' names, such as ["mine"]`)
	case *[]format.Config:
		if _, single := t.values[key].(map[string]any); single {
			t.addf(key, "write [[%s]], with two brackets, above each %s", child(t.path, key), key)
		}
		for _, stage := range t.tables(key) {
			*field = append(*field, readFormat(stage))
		}
	}
}

func isZero(value any) bool { return value == int64(0) || value == float64(0) }

// decimal reads a finite number, with or without a decimal point.
func (t *section) decimal(key string) float64 {
	if whole, ok := t.values[key].(int64); ok {
		t.get(key)
		return float64(whole)
	}
	number, _ := typed[float64](t, key, "a number, with no quotes")
	if math.IsNaN(number) || math.IsInf(number, 0) {
		t.addf(key, "%v is not a finite number; write one", number)
		return 0
	}
	return number
}

func (c *checker) checkFormat() {
	c.checkOpening()
	ladder := c.IsLadder()
	if ladder {
		c.checkLadder()
	}
	if c.Variant == nil || !c.valid("bot") || !ladder && !c.IsTuning() && !c.enoughBots() {
		c.addOptions("format", c.Format.WithDefaults(1, 1).CheckKeys())
		return
	}
	gamesGiven := c.Format.Games != 0
	c.Format = c.Format.WithDefaults(len(c.Bots), c.Variant.Sides())
	if len(c.Variants) > 0 && !gamesGiven && c.Format.Rounds == 0 {
		c.Format.Games = c.field(0).EvenGames(c.Format.Games)
	}
	schedule, err := c.NewFormat(0)
	c.addOptions("format", err)
	c.Schedule = schedule
}

// OpeningBot names the built-in bot that plays openings.
const OpeningBot = "random"

const maxOpening = 100

// HasOpenings says whether the game can be given openings.
func (t Tournament) HasOpenings() bool {
	_, found := t.Info().Bots[OpeningBot]
	return found
}

func (c *checker) checkOpening() {
	const key = "format.opening"
	switch moves := c.Format.Opening; {
	case slices.ContainsFunc(c.Format.Stages, func(stage format.Config) bool { return stage.Opening != 0 }):
		c.addf(key, "a stage has no opening of its own; set it under [format]")
	case moves < 0 || moves > maxOpening:
		c.addf(key, "it must be from 0 to %d moves, not %d", maxOpening, moves)
	case moves > 0 && c.Game.Referee != nil:
		c.addf(key, "a referee sets up its own matches, from the seed; remove it")
	case moves > 0 && c.Variant != nil && !c.HasOpenings():
		c.addf(key, "the game has no built-in bot called %s to play it; remove it", OpeningBot)
	}
}

func (c *checker) checkLadder() {
	if c.Game.Referee != nil {
		c.addf("format.kind", `a ladder cannot have a referee; use "adaptive"`)
	}
	if i := slices.IndexFunc(c.Bots, Bot.Invited); i >= 0 {
		c.addf("format.kind", "a ladder plays at any hour, so it cannot wait for %s to connect; remove that bot, or change kind", c.Bots[i].Name)
	}
}

// NewFormat returns the plan's format with nothing played. The seed decides its lots.
func (p *Plan) NewFormat(seed uint64) (format.Format, error) {
	return format.New(p.Format, p.field(seed))
}

func (p *Plan) field(seed uint64) format.Field {
	field := format.Field{Seats: p.Variant.Sides(), Seed: seed, EarlierBudgets: p.EarlierBudgets}
	for _, bot := range p.Bots {
		field.Names, field.Params = append(field.Names, bot.Name), append(field.Params, bot.Params)
	}
	for _, variant := range p.Variants {
		field.Variants = append(field.Variants, variant.Sides())
	}
	return field
}
