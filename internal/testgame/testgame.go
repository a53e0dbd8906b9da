// Package testgame is the plainest game that exercises a match: on each tick everyone
// names a number, and the highest total wins.
package testgame

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/botarena/botarena/rules"
)

// Config is the game's options.
type Config struct {
	Ticks int `json:"ticks"`
	// Padding is the number of extra bytes in each view.
	Padding int `json:"padding"`
	// PanicOn is a number that makes the rules panic when it is named.
	PanicOn int `json:"panic_on"`
	// Highest, if set, makes any higher number illegal.
	Highest int `json:"highest,omitzero"`
	// Luck, if set, adds a random number to each that is named, and shows it as the padding's length.
	Luck  string      `json:"luck,omitzero"`
	Teams rules.Teams `json:"teams,omitzero"`
}

// The values of [Config].Luck, which say where its numbers come from.
const (
	InPlay       = "in play"
	OwnGenerator = "own generator"
)

// View is what a seat sees.
type View struct {
	Tick    int    `json:"tick" protobuf:"varint,1,opt,name=tick"`
	Padding string `json:"padding" protobuf:"bytes,2,opt,name=padding"`
}

// Action names a number.
type Action struct {
	Add int `json:"add" protobuf:"varint,1,opt,name=add"`
}

// Game has the built-in bots "one" and "two", which always name that number, and "dice".
var Game = &rules.Game[Config, View, Action]{
	Name: "sums", Version: 1,
	Presets: []rules.Preset[Config]{{Name: "short", Config: Config{Ticks: 5}}},
	Resolve: func(config *Config) (rules.Spec, error) {
		return rules.Spec{MinSeats: 1, MaxSeats: 8, MaxTicks: config.Ticks, Tick: 40 * time.Millisecond, DropIn: true, Teams: config.Teams}, nil
	},
	New: func(config *Config, seats int, seated rules.Seats, env *rules.Env) rules.State[View, Action] {
		s := &state{config: config, playing: seated, totals: make([]int64, seats), padding: strings.Repeat("x", config.Padding)}
		switch config.Luck {
		case InPlay:
			s.luck = &env.Rand
		case OwnGenerator:
			s.luck = rules.NewRand(env.Rand.Uint64())
		}
		return s
	},
	Bots: map[string]rules.Bot{"one": Always(1), "two": Always(2), "dice": rules.NewBot(dice)},
}

// Always returns a bot that names one number.
func Always(number int) rules.Bot {
	return rules.BotFunc(func(_ *View, action *Action) { action.Add = number })
}

func dice(seating rules.Seating[Config]) func(*View, *Action) {
	random := rules.NewRand(seating.Seed)
	return func(_ *View, action *Action) { action.Add = random.IntN(4) }
}

// Variant configures the game, and panics if it cannot.
func Variant(players int, options map[string]any) *rules.Variant {
	variant, err := Game.Configure(rules.Settings{Players: players, Options: options})
	if err != nil {
		panic(err)
	}
	return variant
}

type state struct {
	config  *Config
	playing rules.Seats
	totals  []int64
	padding string
	tick    int
	luck    *rules.Rand
}

func (s *state) Acting() rules.Seats       { return s.playing }
func (s *state) Over() bool                { return false }
func (s *state) Observe(_ int, view *View) { *view = View{Tick: s.tick, Padding: s.padding} }

func (s *state) Validate(_ int, action *Action) error {
	if highest := s.config.Highest; highest > 0 && action.Add > highest {
		return fmt.Errorf("%d is more than %d", action.Add, highest)
	}
	return nil
}

func (s *state) Step(inputs []rules.Input[Action], env *rules.Env) {
	for seat, input := range inputs {
		switch {
		case input.Status == rules.Joined:
			s.playing = s.playing.With(seat)
		case input.Status == rules.Left:
			s.playing = s.playing.Without(seat)
			env.Emit("forfeit", seat, rules.Nobody)
		case input.Action.Add != 0 && input.Action.Add == s.config.PanicOn:
			panic("an unlucky number")
		}
		s.totals[seat] += int64(input.Action.Add)
		if s.luck != nil {
			roll := s.luck.IntN(20)
			s.totals[seat], s.padding = s.totals[seat]+int64(roll), strings.Repeat("x", roll)
		}
	}
	s.tick++
}

func (s *state) Outcome(standings []rules.Standing) {
	for seat, total := range s.totals {
		standings[seat].Score = total
	}
	rules.Rank(standings, func(a, b int) int { return cmp.Compare(s.totals[a], s.totals[b]) })
}
