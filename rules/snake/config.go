package snake

import (
	"errors"
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// Config holds snake's options. Once it is resolved, a pointer is nil exactly when
// that option has no effect under the chosen rules.
type Config struct {
	// Ruleset is "classic" or one of Battlesnake's six.
	Ruleset  string `json:"ruleset"`
	Width    int32  `json:"width"`
	Height   int32  `json:"height"`
	MaxTicks int    `json:"max_ticks"`
	TickMS   int    `json:"tick_ms"`

	// The options of the classic rules.
	Wrap         *bool `json:"wrap,omitzero"`
	Food         *int  `json:"food,omitzero"`
	Respawn      *bool `json:"respawn,omitzero"`
	RespawnDelay *int  `json:"respawn_delay,omitzero"`

	// The options of Battlesnake's rules.
	Map             *string `json:"map,omitzero"`
	MinimumFood     *int    `json:"minimum_food,omitzero"`
	FoodSpawnChance *int    `json:"food_spawn_chance,omitzero"`
	HazardDamage    *int    `json:"hazard_damage,omitzero"`
	ShrinkEvery     *int    `json:"shrink_every,omitzero"`
	// Obstacles is the percentage of cells that are hazards, on a symmetric map that the seed draws.
	// Under the classic rules, which have no health to lose, they are walls.
	Obstacles int `json:"obstacles,omitzero"`
}

// The names of rulesets and maps.
const (
	classic            = "classic"
	standard           = "standard"
	solo               = "solo"
	royale             = "royale"
	wrapped            = "wrapped"
	constrictor        = "constrictor"
	wrappedConstrictor = "wrapped_constrictor"
	empty              = "empty"
)

// The limits of the options.
const (
	minSide, maxSide = 5, 100
	maxFood          = 100
	maxTicks         = 1_000_000
	maxTickMS        = 10_000
	maxClassicSeats  = 10
)

func (c *Config) isClassic() bool { return c.Ruleset == classic }
func (c *Config) respawns() bool  { return valueOf(c.Respawn) }
func (c *Config) shrinks() bool   { return c.Ruleset == royale || valueOf(c.Map) == royale }

// walled says that the hazards are obstacles which no snake survives.
func (c *Config) walled() bool {
	return c.Obstacles > 0 && (c.isClassic() || *c.HazardDamage == fullHealth)
}

func (c *Config) constricts() bool {
	return c.Ruleset == constrictor || c.Ruleset == wrappedConstrictor
}

func (c *Config) board() grid.Board {
	wrap := valueOf(c.Wrap) || c.Ruleset == wrapped || c.Ruleset == wrappedConstrictor
	return grid.Board{Width: c.Width, Height: c.Height, Wrap: wrap}
}

// valueOf returns an option's value, or zero where it has no effect.
func valueOf[T any](option *T) (value T) {
	if option != nil {
		value = *option
	}
	return value
}

func resolve(c *Config) (rules.Spec, error) {
	err := rules.OneOf("ruleset", c.Ruleset,
		classic, standard, solo, royale, wrapped, constrictor, wrappedConstrictor)
	if err != nil {
		return rules.Spec{}, err
	}
	err = errors.Join(
		rules.InRange("width", c.Width, minSide, maxSide),
		rules.InRange("height", c.Height, minSide, maxSide),
		rules.InRange("max_ticks", c.MaxTicks, 1, maxTicks),
		rules.InRange("tick_ms", c.TickMS, 10, maxTickMS),
		c.resolveClassic(),
		c.resolveBattlesnake(),
	)
	if err != nil {
		return rules.Spec{}, err
	}
	spec := rules.Spec{
		MinSeats: 1, MaxSeats: officialCapacity(c.board()),
		MaxTicks: c.MaxTicks, Tick: time.Duration(c.TickMS) * time.Millisecond, DropIn: c.respawns(),
	}
	if c.isClassic() {
		spec.MaxSeats = min(maxClassicSeats, int(c.Height)/laneHeight)
		if !c.respawns() {
			spec.MinSeats = 2
		}
	}
	return spec, nil
}

func (c *Config) resolveClassic() error {
	classicRules := condition{c.isClassic(), `ruleset = "classic"`}
	respawning := condition{c.isClassic() && c.respawns(), `ruleset = "classic" and respawn = true`}
	return errors.Join(
		settle("wrap", &c.Wrap, false, condition{c.isClassic(), `ruleset = "classic" (Battlesnake has ruleset = "wrapped")`}),
		settle("respawn", &c.Respawn, false, classicRules),
		settleNumber("food", &c.Food, 3, 0, maxFood, classicRules),
		settleNumber("respawn_delay", &c.RespawnDelay, 15, 0, maxTicks, respawning),
	)
}

func (c *Config) resolveBattlesnake() error {
	const preset = `preset = "battlesnake", one of its rulesets`
	official := !c.isClassic()
	mapProblem := settle("map", &c.Map, standard, condition{official, `preset = "battlesnake" and one of its rulesets`})
	if official {
		mapProblem = rules.OneOf("map", *c.Map, standard, empty, royale)
	}
	fed := condition{official && *c.Map != empty, preset + ` and a map other than "empty"`}
	shrinking := condition{official && c.shrinks(), preset + ` and "royale" as the ruleset or the map`}
	hazardous := condition{shrinking.met || official && c.Obstacles > 0, preset + ` and either obstacles, or "royale" as the ruleset or the map`}
	obstacleProblem := rules.InRange("obstacles", c.Obstacles, 0, grid.MaxObstacles)
	if c.Obstacles != 0 && shrinking.met {
		obstacleProblem = rules.Invalid("obstacles", `has no effect under "royale", which lays its own hazards`)
	}
	minimumFood, spawnChance := 1, 15
	// Battlesnake's documentation gives constrictor no food, though its command line spawns some.
	if c.constricts() {
		minimumFood, spawnChance = 0, 0
	}
	return errors.Join(
		mapProblem, obstacleProblem,
		settleNumber("minimum_food", &c.MinimumFood, minimumFood, 0, maxFood, fed),
		settleNumber("food_spawn_chance", &c.FoodSpawnChance, spawnChance, 0, 100, fed),
		settleNumber("hazard_damage", &c.HazardDamage, 14, -fullHealth, fullHealth, hazardous),
		settleNumber("shrink_every", &c.ShrinkEvery, 25, 1, maxTicks, shrinking),
	)
}

// condition is what an option needs in order to have an effect.
type condition struct {
	met  bool
	text string
}

// settle gives an option its default where it has an effect, and refuses it elsewhere.
func settle[T any](key string, option **T, fallback T, needs condition) error {
	switch {
	case !needs.met && *option != nil:
		return rules.Invalid(key, "has no effect under these rules; it needs %s", needs.text)
	case needs.met && *option == nil:
		*option = &fallback
	}
	return nil
}

func settleNumber(key string, option **int, fallback, low, high int, needs condition) error {
	if err := settle(key, option, fallback, needs); err != nil || !needs.met {
		return err
	}
	return rules.InRange(key, **option, low, high)
}
