package brawl

import (
	"errors"
	"fmt"
	"time"

	"github.com/botarena/botarena/rules"
)

// Config holds the options. Lengths are in game units, speeds in units a second,
// accelerations in units a second each second, and times in ticks.
type Config struct {
	// HalfSize is the distance from the centre to each of the four outer walls.
	HalfSize Fixed `json:"half_size"`
	// StartRange is how far from the centre, on either axis, a player may start.
	StartRange Fixed `json:"start_range"`
	// Walls stand inside the arena.
	Walls      []Wall `json:"walls"`
	MaxPlayers int    `json:"max_players"`
	MaxTicks   int    `json:"max_ticks"`
	// Teams splits the players into teams, in which a partner's fireballs do no harm.
	Teams rules.Teams `json:"teams,omitzero"`

	Radius Fixed `json:"radius"`
	Mass   Fixed `json:"mass"`
	// Masses replace Mass for the first seats.
	Masses       []Fixed `json:"masses"`
	Life         int32   `json:"life"`
	TopSpeed     Fixed   `json:"top_speed"`
	Acceleration Fixed   `json:"acceleration"`
	// Damping is the share of its velocity that a slowing player keeps each tick.
	Damping   Fixed `json:"damping"`
	StopSpeed Fixed `json:"stop_speed"`

	FireballRadius Fixed `json:"fireball_radius"`
	FireballPower  int32 `json:"fireball_power"`
	FireballLife   int32 `json:"fireball_life"`
	// FireballBurnout is the multiple of its life at which a fireball burns out.
	FireballBurnout  Fixed `json:"fireball_burnout"`
	FireballCooldown int32 `json:"fireball_cooldown"`
	// FireballGrace is how long a fireball passes through its thrower.
	FireballGrace        int32 `json:"fireball_grace"`
	FireballAcceleration Fixed `json:"fireball_acceleration"`
	FireballTopSpeed     Fixed `json:"fireball_top_speed"`
	// FireballBounce is the least share of its top speed with which a fireball leaves a wall.
	FireballBounce Fixed `json:"fireball_bounce"`
}

func classic() Config {
	return Config{
		HalfSize: 15*One + One/2, StartRange: 10 * One, MaxPlayers: 6, MaxTicks: 90 * ticksPerSecond,

		Radius: One, Mass: One, Life: 50, TopSpeed: 5 * One, Acceleration: 20 * One,
		Damping: One * 9 / 10, StopSpeed: One / 100,

		FireballRadius: One, FireballPower: 30, FireballLife: 5 * ticksPerSecond, FireballBurnout: 2 * One,
		FireballCooldown: 13, FireballGrace: 13,
		FireballAcceleration: 30 * One, FireballTopSpeed: 10 * One, FireballBounce: One / 2,
	}
}

func twoTeams() Config {
	c := classic()
	c.Teams = 2
	return c
}

const ticksPerSecond = 25

// The largest product that options lead to is a velocity times the square of two
// radii. These limits keep it under 2^52.
const (
	minSize, maxRadius = One / 10, 10 * One
	maxHalfSize        = 100 * One
	minMass, maxMass   = One / 10, 100 * One
	maxTopSpeed        = 200 * One
	maxAcceleration    = 5000 * One
	// speedLimit caps what hits and collisions can do to a player's speed.
	speedLimit = int64(1000 * One)
	// maxDamage is where a player's count of damage dealt stops.
	maxDamage = 1_000_000_000
)

// These limits bound the work of a tick.
const (
	maxWalls     = 64
	maxFireballs = 4096
)

func resolve(c *Config) (rules.Spec, error) {
	c.Walls, c.Masses = append([]Wall{}, c.Walls...), append([]Fixed{}, c.Masses...)
	if err := errors.Join(c.checkNumbers(), c.checkMasses(), c.checkWalls()); err != nil {
		return rules.Spec{}, err
	}
	if most := c.mostFireballs(c.MaxPlayers); most > maxFireballs {
		return rules.Spec{}, rules.Invalid("fireball_cooldown",
			"allows %d fireballs at once, and the limit is %d; raise it, or lower fireball_life or max_players",
			most, maxFireballs)
	}
	spots := len(newArena(c).appendSpots(nil, c))
	if spots < 2 {
		return rules.Spec{}, rules.Invalid("start_range",
			"leaves no room for two players to start; raise it or half_size, lower radius, or move the walls")
	}
	return rules.Spec{
		MinSeats: 2, MaxSeats: min(c.MaxPlayers, spots), MaxTicks: c.MaxTicks,
		Tick: time.Second / ticksPerSecond, DropIn: true,
		// A team fights on without a player who has left.
		Teams: c.Teams, RanksLeavers: c.Teams > 0,
	}, nil
}

func (c *Config) checkNumbers() error {
	return errors.Join(
		rules.InRange("half_size", c.HalfSize, One, maxHalfSize),
		rules.InRange("start_range", c.StartRange, minSize, maxHalfSize),
		rules.InRange("max_players", c.MaxPlayers, 2, rules.MaxSeats),
		rules.InRange("max_ticks", c.MaxTicks, 1, 1_000_000),
		rules.InRange("radius", c.Radius, minSize, maxRadius),
		rules.InRange("mass", c.Mass, minMass, maxMass),
		rules.InRange("life", c.Life, 1, 1_000_000),
		rules.InRange("top_speed", c.TopSpeed, One/10, maxTopSpeed),
		rules.InRange("acceleration", c.Acceleration, One, maxAcceleration),
		rules.InRange("damping", c.Damping, 0, One-1),
		rules.InRange("stop_speed", c.StopSpeed, 0, maxTopSpeed),
		rules.InRange("fireball_radius", c.FireballRadius, minSize, maxRadius),
		rules.InRange("fireball_power", c.FireballPower, 0, 1000),
		rules.InRange("fireball_life", c.FireballLife, 1, 10_000),
		rules.InRange("fireball_burnout", c.FireballBurnout, One, 10*One),
		rules.InRange("fireball_cooldown", c.FireballCooldown, 1, 10_000),
		rules.InRange("fireball_grace", c.FireballGrace, 1, 100_000),
		rules.InRange("fireball_acceleration", c.FireballAcceleration, One, maxAcceleration),
		rules.InRange("fireball_top_speed", c.FireballTopSpeed, One/10, maxTopSpeed),
		rules.InRange("fireball_bounce", c.FireballBounce, 0, One),
	)
}

func (c *Config) checkMasses() error {
	if len(c.Masses) > rules.MaxSeats {
		return rules.Invalid("masses", "must list at most %d masses, not %d", rules.MaxSeats, len(c.Masses))
	}
	for _, mass := range c.Masses {
		if err := rules.InRange("masses", mass, minMass, maxMass); err != nil {
			return err
		}
	}
	return nil
}

func (c *Config) checkWalls() error {
	if len(c.Walls) > maxWalls {
		return rules.Invalid("walls", "must list at most %d walls, not %d", maxWalls, len(c.Walls))
	}
	for i, wall := range c.Walls {
		name := fmt.Sprintf("wall %d", i+1)
		if wall.MinX >= wall.MaxX || wall.MinY >= wall.MaxY {
			return rules.Invalid("walls", "%s needs a min_x below its max_x, and a min_y below its max_y", name)
		}
		if min(wall.MinX, wall.MinY) < -c.HalfSize || max(wall.MaxX, wall.MaxY) > c.HalfSize {
			return rules.Invalid("walls", "%s reaches outside the arena; keep it within ±%v", name, c.HalfSize)
		}
	}
	return nil
}

func (c *Config) massOf(seat int) Fixed {
	if seat < len(c.Masses) {
		return c.Masses[seat]
	}
	return c.Mass
}

// burnoutAge is the age at which a fireball burns out.
func (c *Config) burnoutAge() int32 { return c.FireballLife * int32(c.FireballBurnout) / int32(One) }

// mostFireballs is how many fireballs some players can keep in the air.
func (c *Config) mostFireballs(players int) int {
	return players * int((c.burnoutAge()+c.FireballCooldown-1)/c.FireballCooldown)
}

// reach is the distance between centres under which a fireball hits a player.
func (c *Config) reach() int64 { return int64(c.Radius + c.FireballRadius) }
