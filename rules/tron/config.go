package tron

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// The limits of the options.
const (
	maxBikes         = 8
	minSide, maxSide = 4, 200
	maxTickMS        = 10_000
	maxTickLimit     = 1_000_000
)

// Config holds the options of a match.
type Config struct {
	Width  int32 `json:"width"`
	Height int32 `json:"height"`
	// Wrap joins opposite edges.
	Wrap bool `json:"wrap"`
	// Border makes walls of the outermost cells. A map must then have them too.
	Border bool `json:"border"`
	// Map holds walls and starts. It replaces Width, Height and Slots.
	Map rules.File `json:"map"`
	// Obstacles is the percentage of cells that become walls, on a symmetric map that the seed draws.
	Obstacles int `json:"obstacles,omitzero"`
	// Starts is "seeded", "fixed" or "scattered".
	Starts string `json:"starts"`
	// Slots are the places to start from. Without any, they follow from the board's shape.
	Slots      []Slot `json:"slots"`
	MaxPlayers int    `json:"max_players"`
	// Trails is [Stay] or [Vanish]: what the trail of a fallen bike does.
	Trails string `json:"trails"`
	// Moves is [Simultaneous] or [InTurn].
	Moves string `json:"moves"`
	// FatalReverse obeys a move straight backwards, which is otherwise ignored.
	FatalReverse bool `json:"fatal_reverse"`
	// ForfeitAsCrash ranks a forfeit like a crash on the same tick, and not below every crash.
	ForfeitAsCrash bool `json:"forfeit_as_crash,omitzero"`
	// PlayOut lets the last bike ride on until it crashes, so one player can play alone.
	PlayOut bool `json:"play_out"`
	// Teams splits the bikes into teams. The last team with a bike riding wins.
	Teams  rules.Teams `json:"teams,omitzero"`
	TickMS int         `json:"tick_ms"`
	// MaxTicks ends the match. Zero resolves to a limit that no match outlasts.
	MaxTicks int `json:"max_ticks"`
}

// The values of [Config].Starts.
const (
	startsSeeded    = "seeded"    // the slots, or symmetric places, dealt by the seed
	startsFixed     = "fixed"     // the same places in every match, in seat order
	startsScattered = "scattered" // any free cells, drawn by the seed
)

// The values of [Config].Trails.
const (
	Stay   = "stay"
	Vanish = "vanish"
)

// The values of [Config].Moves.
const (
	Simultaneous = "simultaneous"
	InTurn       = "in-turn"
)

// Slot is a place to start from. Without a heading, it resolves to face the most room.
type Slot struct {
	X       int32    `json:"x"`
	Y       int32    `json:"y"`
	Heading grid.Dir `json:"heading"`
}

func (s Slot) cell() grid.Point { return grid.Point{X: s.X, Y: s.Y} }

func (c *Config) board() grid.Board {
	return grid.Board{Width: c.Width, Height: c.Height, Wrap: c.Wrap}
}

// inset is the thickness of the border.
func (c *Config) inset() int32 {
	if c.Border {
		return 1
	}
	return 0
}

func resolve(c *Config) (rules.Spec, error) {
	err := errors.Join(
		c.resolveBoard(),
		rules.OneOf("starts", c.Starts, startsSeeded, startsFixed, startsScattered),
		rules.OneOf("trails", c.Trails, Stay, Vanish),
		rules.OneOf("moves", c.Moves, Simultaneous, InTurn),
		rules.InRange("obstacles", c.Obstacles, 0, grid.MaxObstacles),
		rules.InRange("max_players", c.MaxPlayers, 2, maxBikes),
		rules.InRange("tick_ms", c.TickMS, 1, maxTickMS),
		rules.InRange("max_ticks", c.MaxTicks, 0, maxTickLimit),
	)
	if err != nil {
		return rules.Spec{}, err
	}
	spec := rules.Spec{MinSeats: 2, MaxSeats: c.MaxPlayers, Tick: time.Duration(c.TickMS) * time.Millisecond}
	// A team rides on without a bike that has left.
	spec.Teams, spec.RanksLeavers = c.Teams, c.ForfeitAsCrash || c.Teams > 0
	if c.PlayOut {
		spec.MinSeats = 1
	}
	if len(c.Slots) > 0 {
		spec.MaxSeats = min(spec.MaxSeats, len(c.Slots))
	}
	if spec.MaxSeats < spec.MinSeats {
		key := "slots"
		if c.Map != "" {
			key = "map"
		}
		return rules.Spec{}, rules.Invalid(key, "has only one start; add another, or set play_out = true to ride alone")
	}
	// A living bike never enters a cell twice, so it is asked once a cell at most.
	longest := c.board().Cells()
	if c.Moves == InTurn {
		longest *= spec.MaxSeats
	}
	c.MaxTicks = cmp.Or(c.MaxTicks, longest)
	spec.MaxTicks = c.MaxTicks
	return spec, nil
}

func (c *Config) resolveBoard() error {
	if c.Map != "" {
		if err := c.readMap(); err != nil {
			return err
		}
		return c.resolveSlots()
	}
	least := minSide + 2*c.inset()
	err := errors.Join(rules.InRange("width", c.Width, least, maxSide), rules.InRange("height", c.Height, least, maxSide))
	if err != nil {
		return err
	}
	return c.resolveSlots()
}

func (c *Config) resolveSlots() error {
	if len(c.Slots) > maxBikes {
		return rules.Invalid("slots", "must list at most %d starts, not %d", maxBikes, len(c.Slots))
	}
	empty := newTrack(c)
	resolved := []Slot{}
	for _, slot := range c.Slots {
		if empty.at(slot.cell()) != Free {
			return rules.Invalid("slots", "(%d,%d) is no free cell of a %dx%d board; move it, or set slots = [] for starts that fit",
				slot.X, slot.Y, c.Width, c.Height)
		}
		if slices.ContainsFunc(resolved, func(other Slot) bool { return other.cell() == slot.cell() }) {
			return rules.Invalid("slots", "(%d,%d) is listed twice; give each start its own cell", slot.X, slot.Y)
		}
		slot.Heading = cmp.Or(slot.Heading, empty.facing(slot.cell()))
		resolved = append(resolved, slot)
	}
	c.Slots = resolved
	return nil
}
