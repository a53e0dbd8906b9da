package format

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/botarena/botarena/rules"
)

// Config is the [format] table of a tournament's config. Each field's key is its JSON
// name, also in an embedded struct, and a zero field takes its default.
type Config struct {
	// Kind defaults to "round-robin".
	Kind string `json:"kind"`
	// Games is the number of matches for each pairing.
	Games int `json:"games,omitempty"`
	// Challengers names the bots that run a gauntlet.
	Challengers []string `json:"challengers,omitempty"`
	// Seeding names the top seeds, best first. The other bots follow by lot.
	Seeding []string `json:"seeding,omitempty"`
	// Groups is the number of round robins that the field is split into.
	Groups int `json:"groups,omitempty"`
	// Rounds is the length of a Swiss tournament.
	Rounds int `json:"rounds,omitempty"`
	// Elimination is "single" or "double".
	Elimination string `json:"elimination,omitempty"`
	// BestOf is the most matches in a knockout tie, unless it is level after them.
	BestOf int `json:"best_of,omitempty"`
	// TieBreaks is the most extra pairs of matches in a level tie. It defaults to 3.
	TieBreaks *int `json:"tie_breaks,omitempty"`
	// ThirdPlace has the losers of the semi-finals meet.
	ThirdPlace bool `json:"third_place,omitempty"`
	// Stages are played in order, each by the bots that Advance from the one before.
	Stages  []Config `json:"stage,omitempty"`
	Advance int      `json:"advance,omitempty"`
	// Budget is the most matches of a format that stops when it is sure, or of one bot on a ladder.
	Budget int `json:"budget,omitempty"`
	// Opening is how many random moves each seat begins with, in a tournament of any kind.
	Opening int `json:"opening,omitempty"`
	SPRTConfig
	AdaptiveConfig

	plainDraw bool
}

// WithPlainDraw returns a config whose knockouts do not keep the bots of a group apart.
// Some stored runs were drawn like that, and can only be resumed so.
func (c Config) WithPlainDraw() Config {
	c.plainDraw = true
	return c
}

// KindLadder is the kind that makes a [Ladder].
const KindLadder = "ladder"

// kind is one value of [Config.Kind].
type kind struct {
	name string
	// keys are those that it takes, besides "kind".
	keys     []string
	defaults func(c *Config, entrants, seats int)
	build    func(Config, Field) (Format, error)
}

func kinds() []kind {
	return []kind{
		{"round-robin", []string{"games"}, gamesDefault, newRoundRobin},
		{"gauntlet", []string{"challengers", "games"}, gamesDefault, newGauntlet},
		{"groups", []string{"groups", "games", "seeding"}, groupDefaults, newGroups},
		{"swiss", []string{"rounds", "games", "seeding"}, swissDefaults, newSwiss},
		{"knockout", []string{"elimination", "best_of", "tie_breaks", "third_place", "seeding"}, knockoutDefaults, newKnockout},
		{"stages", []string{"stage", "seeding"}, stageDefaults, newStages},
		{KindTune, []string{"candidate", "budget"}, func(c *Config, _, _ int) { c.Budget = cmp.Or(c.Budget, defaultTuneBudget) }, newTuning},
		{KindLadder, []string{"margin", "budget"}, ladderDefaults, newLadder},
		{"sprt", []string{"candidate", "baseline", "model", "elo0", "elo1", "alpha", "beta", "one_sided", "budget"}, sprtDefaults, newSequentialTest},
		{"adaptive", []string{"goal", "confidence", "margin", "budget"}, adaptiveDefaults, newAdaptive},
	}
}

func gamesDefault(c *Config, _, seats int) { c.Games = cmp.Or(c.Games, 10*seats) }

func (c Config) kind() (kind, error) {
	var names []string
	for _, k := range kinds() {
		if k.name == c.Kind {
			return k, nil
		}
		names = append(names, k.name)
	}
	return kind{}, rules.OneOf("kind", c.Kind, names...)
}

// WithDefaults fills in what was left out.
func (c Config) WithDefaults(entrants, seats int) Config {
	if c.Kind == "" && len(c.Stages) > 0 {
		c.Kind = "stages"
	}
	c.Kind = strings.ToLower(cmp.Or(c.Kind, "round-robin"))
	if k, err := c.kind(); err == nil {
		k.defaults(&c, entrants, seats)
	}
	return c
}

// Shrunk fits a valid config to a smaller field, which must still fill a match. It also fills in the defaults.
func (c Config) Shrunk(entrants, seats int) Config {
	c = c.WithDefaults(entrants, seats)
	c.ThirdPlace = c.ThirdPlace && entrants >= 4
	c.Rounds, c.Groups, c.Advance = min(c.Rounds, entrants-1), min(c.Groups, entrants/seats), min(c.Advance, entrants)
	for c.Groups > 0 && c.Advance%c.Groups != 0 {
		c.Groups--
	}
	for i, stage := range c.Stages {
		c.Stages[i] = stage.Shrunk(entrants, seats)
		entrants = c.Stages[i].Advance
	}
	return c
}

// MayStop reports whether a config with its defaults can end well short of its expected matches.
func (c Config) MayStop() bool {
	return c.Budget > 0 && c.Kind != KindTune || c.BestOf > 0 || slices.ContainsFunc(c.Stages, Config.MayStop)
}

// Key is one key of the [format] table.
type Key struct {
	Name string
	// Value points to the field.
	Value any
}

// Keys returns every key that some kind takes.
func (c *Config) Keys() []Key {
	var keys []Key
	value := reflect.ValueOf(c).Elem()
	for _, field := range reflect.VisibleFields(value.Type()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			keys = append(keys, Key{name, value.FieldByIndex(field.Index).Addr().Interface()})
		}
	}
	return keys
}

// CheckKeys refuses an unknown kind, or a key that the kind does not take. It is all
// that can be checked without a field.
func (c Config) CheckKeys() error {
	k, err := c.kind()
	if err != nil {
		return err
	}
	for _, key := range c.Keys() {
		if key.Name != "kind" && key.Name != "opening" && !slices.Contains(k.keys, key.Name) && !reflect.ValueOf(key.Value).Elem().IsZero() {
			return rules.Invalid(key.Name, "it has no meaning when kind is %q, which takes %s; remove it, or change kind",
				k.name, strings.Join(k.keys, ", "))
		}
	}
	return nil
}

// New returns the format that a config describes. What is wrong with the config is
// returned as a [rules.OptionError].
func New(config Config, field Field) (Format, error) {
	config = config.WithDefaults(len(field.Names), field.Seats)
	if err := config.CheckKeys(); err != nil {
		return nil, err
	}
	if err := field.checkMixedSizes(config.Kind); err != nil {
		return nil, err
	}
	top, rest, err := field.split("seeding", config.Seeding)
	if err != nil {
		return nil, err
	}
	rules.Shuffle(rules.NewRand(field.Seed), rest)
	field.seeds = slices.Concat(top, rest)
	k, _ := config.kind()
	return k.build(config, field)
}

// split returns the entrants that a key names, in its order, and then the others.
func (f Field) split(key string, names []string) (named, others []int, err error) {
	taken := make([]bool, len(f.Names))
	for _, name := range names {
		entrant := slices.Index(f.Names, name)
		if entrant < 0 {
			return nil, nil, rules.Invalid(key, "no bot is named %.40q; use the name of a [[bot]]", name)
		}
		if taken[entrant] {
			return nil, nil, rules.Invalid(key, "%q is listed twice; remove one", name)
		}
		taken[entrant], named = true, append(named, entrant)
	}
	for entrant := range f.Names {
		if !taken[entrant] {
			others = append(others, entrant)
		}
	}
	return named, others, nil
}

// checkSize refuses a field that cannot fill a match of two or more.
func (f Field) checkSize(what string) error {
	if f.Seats < 2 {
		return rules.Invalid("kind", "%s needs matches of 2 or more players, not %d; use a round robin", what, f.Seats)
	}
	if len(f.seeds) < f.Seats {
		return rules.Invalid("kind", "%s with %d seats needs at least %[2]d bots, not %d", what, f.Seats, len(f.seeds))
	}
	return nil
}
