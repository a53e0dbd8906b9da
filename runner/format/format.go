// Package format decides who plays whom. Formats are pure: they know nothing of
// games, clocks or storage, so starting and resuming a tournament are the same thing.
package format

import (
	"cmp"

	"github.com/botarena/botarena/rules"
)

// MaxMatches is the most matches that a tournament can plan.
const MaxMatches = 1_000_000_000

// Config is the [format] table of a tournament's config.
type Config struct {
	// Kind defaults to "round-robin".
	Kind string `toml:"kind" json:"kind"`
	// Games is the number of matches for each pairing. It defaults to ten rotations of the seats.
	Games int `toml:"games" json:"games"`
}

// WithDefaults fills in what was left out, for matches with the given number of seats.
func (c Config) WithDefaults(seats int) Config {
	c.Kind = cmp.Or(c.Kind, "round-robin")
	c.Games = cmp.Or(c.Games, 10*seats)
	return c
}

// Pairing is one planned match.
type Pairing struct {
	// Seats holds an entrant's index for each seat.
	Seats []int
	// The matches from First to Last only rotate the seats, and share a seed.
	First, Last int64
}

// Format plans a tournament's matches, which are numbered from 1.
type Format interface {
	Matches() int64
	Pairing(number int64) Pairing
}

// New returns the format that a config describes. What is wrong with the config is
// returned as a [rules.OptionError].
func New(config Config, entrants, seats int) (Format, error) {
	config = config.WithDefaults(seats)
	if err := rules.OneOf("kind", config.Kind, "round-robin"); err != nil {
		return nil, err
	}
	return newRoundRobin(entrants, seats, config.Games)
}
