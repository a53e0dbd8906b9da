// Package rules is the contract between a game and everything that runs one.
//
// A game's author writes typed code: a config C, one seat's view V, an action A
// and a [State], gathered in a [Game]. The rest of botarena sees only the untyped
// [Ruleset], [Variant] and [Sim].
//
// A match is its resolved config, its seed and its inputs. So rules use integers
// only, never range over a map, and take time and chance from [Env] alone.
package rules

import (
	"cmp"
	"time"
)

// Game describes one game. C, V and A are plain structs with json tags. V and A
// also have protobuf tags if the game is to be played in the binary encoding.
// An integer type with MarshalText and UnmarshalText is an enum: in either encoding,
// an action may hold only the values that have a name.
//
// Stored matches hold their resolved config, so an option added after a release
// must be tagged omitzero, and its zero value must mean the old behaviour.
type Game[C, V, A any] struct {
	Name string
	// Version is raised when an option is added or the rules change. Each version has its own pools of ratings.
	Version int
	// Presets are the named configs. The first is the default.
	Presets []Preset[C]
	// Resolve validates a config, fills in what follows from it and says what it
	// can seat. Resolving a resolved config changes nothing. An error that is about
	// one option should come from [Invalid].
	Resolve func(config *C) (Spec, error)
	// New sets up a match with the given number of seats. Only a drop-in game is
	// started with some of them empty. Matches share config, so it is read-only.
	New func(config *C, seats int, seated Seats, env *Env) State[V, A]
	// Bots are the built-in bots, by name.
	Bots map[string]Bot
	// Draw renders a view as lines of text, for a game that has no Picture. The default is JSON.
	Draw func(view *V) string
	// Picture describes the view of a seat, [Public] or [Omniscient] as shapes, which the
	// browser and the terminal draw. It gets only the view, so it can show nothing hidden.
	Picture func(view *V, seat int) *Picture
	// Training describes the game in numbers, for a resolved config and a number of seats.
	Training func(config *C, seats int) Training[A]
	// Assets are its manual page, drawing and starters.
	Assets Assets
}

// Preset is a named config.
type Preset[C any] struct {
	Name   string
	Config C
	Limits Limits
}

// Limits are the clock rules that a preset brings. Zero fields leave botarena's defaults.
type Limits struct {
	Move      time.Duration
	FirstMove time.Duration
	// Strikes is how many misses in a row forfeit a match, or [NeverForfeit].
	Strikes int
}

// NeverForfeit as [Limits].Strikes lets a player miss any number of turns.
const NeverForfeit = -1

// Spec is what follows from a resolved config.
type Spec struct {
	MinSeats, MaxSeats int
	// MaxTicks ends the match, whatever its state says.
	MaxTicks int
	// Tick is the length of a tick when the game is played in real time. A game that names
	// none is played in turns: a match waits for the people who must act.
	Tick time.Duration
	// DropIn lets players join a match that is under way.
	DropIn bool
	// RanksLeavers leaves it to the game's Outcome to rank those who left.
	RanksLeavers bool
	// Hidden says that seats see different things, so events stay private until the end.
	Hidden bool
	// Teams splits the seats into equal teams. A team has the best rank and score of its seats, and
	// has left once any of them has. To let users choose, take it from an option named "teams".
	Teams Teams
}

// Turns says that the game is played in turns, and not in real time.
func (s Spec) Turns() bool { return s.Tick == 0 }

// Period returns how long a tick is shown: Tick, or in a game of turns long enough to follow a move.
func (s Spec) Period() time.Duration { return cmp.Or(s.Tick, 750*time.Millisecond) }

// State is one match in progress. One goroutine uses it at a time.
type State[V, A any] interface {
	// Acting names the seats that are asked for the next step.
	Acting() Seats
	// Step plays one tick. Inputs are indexed by seat. Any A is accepted, unless the state
	// is a [Validator], and any seat may have [Left] on any tick, asked or not.
	Step(inputs []Input[A], env *Env)
	// Observe overwrites view with what a seat, [Public] or [Omniscient] may see. It
	// reuses the view's slices, leaves none nil and shares no memory with the state.
	Observe(seat int, view *V)
	// Over says whether the match is decided.
	Over() bool
	// Outcome ranks every seat as things stand; see [Rank]. [Sim] moves those who
	// left below those who stayed, so a game need not.
	Outcome(standings []Standing)
}

// Validator is a State that can reject a move. The seat has then [Missed], so Step
// sees legal actions only.
type Validator[A any] interface {
	// Validate returns why an action is illegal, in words for the player, or nil. It is
	// called before Step, for seats that are asked, and must change nothing.
	Validate(seat int, action *A) error
}

// IllegalError is the error for an action that a [Validator] rejected.
type IllegalError struct {
	// Reason is the game's own.
	Reason string
	// Action is the rejected action as JSON.
	Action []byte
}

func (e *IllegalError) Error() string { return "illegal move: " + e.Reason }

// Restorer is a State that can be set to the position in a view, so that search
// and prediction can run the real Step.
type Restorer[V any] interface {
	Restore(view *V)
}

// Observers that are not seats.
const (
	// Public sees what live spectators may see.
	Public = -1
	// Omniscient sees everything, and is for finished matches.
	Omniscient = -2
)

// Status says what a seat did on one tick. Replays store these values.
type Status uint8

// The statuses of a seat.
const (
	Idle   Status = iota // empty, or not asked on this tick
	Missed               // late, absent, malformed or illegal: the game picks the default action
	Joined               // filled on this tick
	Left                 // quit or forfeited: eliminated on this tick
	Acted                // the input holds this tick's action
)

// Input is one seat's part in one tick. Action is zero unless Status is [Acted].
type Input[A any] struct {
	Status Status
	Action A
}

// Env is a game's only source of time and chance, and its way to report events.
type Env struct {
	// Tick counts the steps already played, so it is 0 during the first Step.
	Tick int
	Rand Rand
	// Events holds what the current step has emitted.
	Events []Event
}

// Event is something that happened to a seat, such as its elimination.
type Event struct {
	// Kind is a short constant, such as "wall" or "head-on".
	Kind string `json:"kind"`
	Seat int    `json:"seat"`
	// By is the seat that caused it, or [Nobody].
	By int `json:"by"`
}

// Nobody is the cause of an event that no seat caused.
const Nobody = -1

// Emit reports an event of the current step.
func (e *Env) Emit(kind string, seat, by int) {
	e.Events = append(e.Events, Event{Kind: kind, Seat: seat, By: by})
}
