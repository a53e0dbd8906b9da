// Package arena plays matches. [Run] is the one loop, for lock-step and for real time:
// it asks the players, keeps their clocks, steps the rules and records the inputs.
// Kinds of player differ only in how they carry messages.
package arena

import (
	"context"
	"encoding/json"
	"time"

	"github.com/botarena/botarena/rules"
)

// Match is everything that [Run] needs.
type Match struct {
	// ID is what bots are told that the match is called.
	ID      string
	Variant *rules.Variant
	Seed    uint64
	Opening Opening
	// Players and BotSeeds have an entry for each seat. In a drop-in game a seat may
	// start empty, with a nil player.
	Players  []Player
	BotSeeds []uint64
	// Params, if set, has each seat's parameters as a JSON object, or nil.
	Params []json.RawMessage
	Pace   Pace
	Limits Limits
	// Cores, if set, is shared by the matches that run at once. Real time does not use it.
	Cores Cores
	// Watch, if set, is called after the opening, and after each later step. It must not
	// block, change the sim or keep its arguments.
	Watch func(sim rules.Sim, events []rules.Event)
	// Follow, if set, is given the input log so far whenever Watch is called, on the same terms.
	Follow func(tick int, inputs []byte)
	// Wait, if set, is called in lock-step when a seat's clock starts, with the time at which
	// it runs out, and with the zero time when a person's stops. It must not block.
	Wait func(seat int, until time.Time)
	// Changes, if set, lets players come and go while the match runs.
	Changes *Changes
	// Unlogged keeps no input log, for a match that will not be replayed.
	Unlogged bool
}

// Pace says when the next step is played. The zero Pace is lock-step at full speed.
type Pace struct {
	// Period is the least time that a tick lasts.
	Period time.Duration
	// RealTime steps every Period, whoever has answered, and takes answers that are
	// up to 5 ticks old. Otherwise a step waits for each bot's answer or its
	// deadline. It waits for a [Person] only if Turn is set.
	RealTime bool
	// Turn is a person's time for each move in lock-step, before their bank. The step is played
	// as soon as they have acted, whatever the Period, and they may try again after an action that is refused.
	Turn time.Duration
	// Countdown is the wait between showing the first position and starting the first tick.
	Countdown time.Duration
}

// maxLag is how many ticks old an answer may be in real time.
const maxLag = 5

// Limits are the allowances of players that are not in this process.
type Limits struct {
	// Start is for starting up and saying "ready".
	Start time.Duration
	// Move is for each answer in lock-step, and FirstMove, if longer, for a seat's first.
	Move, FirstMove time.Duration
	// Bank is a seat's spare time for a whole lock-step match, used by answers that take longer.
	Bank time.Duration
	// Reconnect is how long a dropped player keeps its seat: in lock-step in all, since
	// the match waits, and in real time for each drop.
	Reconnect time.Duration
	// Strikes misses in a row forfeit a lock-step match. With none, no number does.
	Strikes int
}

// Player fills a seat. Its methods are called one at a time. It hands in answers
// through its [Seat], from any goroutine.
type Player interface {
	// Start returns once the player is ready. An error forfeits the match if it is
	// a *[Fault]. Any other error is ours, and leaves the match without a result.
	Start(ctx context.Context, seat *Seat) error
	// Prompt asks for an action. It must not wait for the player.
	Prompt(tick int)
	// Tell passes on a fault. It must not wait for the player.
	Tell(fault Fault)
	// End is called once after Start, whatever that returned. There are no standings
	// if the match was abandoned.
	End(standings []rules.Standing)
}

// Local is a Player that thinks on this machine, and so takes its turn on the [Cores].
type Local interface {
	Player
	// Rest says that the player's turn is over. It must use no processor until it is next
	// sent something. It is called only after Start has succeeded.
	Rest()
	// Usage returns the player's totals so far, which are zero where the system does not tell.
	Usage() Usage
}

// Shared is a Player whose program also plays in other matches at the same time.
type Shared interface {
	Player
	// Queue returns the program's own Cores if the next turn must wait for its other turns,
	// and otherwise the zero Cores. The clock starts after that wait.
	Queue() Cores
}

// Usage is a player's use of the processors.
type Usage struct {
	// Ran and Waited are summed over its threads. Waited is time spent ready to run with no processor free.
	Ran, Waited time.Duration
	// Needed is the least time that this work would take on an idle machine.
	Needed time.Duration
}

// Inline seats a bot that runs in this process, on the match's own goroutine.
func Inline(bot rules.Bot) Player { return inline{bot} }

// inline only marks a seat: the loop calls its bot directly.
type inline struct{ bot rules.Bot }

func (inline) Start(context.Context, *Seat) error { return nil }
func (inline) Prompt(int)                         {}
func (inline) Tell(Fault)                         {}
func (inline) End([]rules.Standing)               {}

// Result is a match that was played to its end.
type Result struct {
	Ticks     int
	Standings []rules.Standing
	// Vacant are the seats that started empty.
	Vacant rules.Seats
	// Inputs is the input log: with the variant, the seed and Vacant, it is the match.
	Inputs []byte
	// Transcript is set for a game that is a program, whose replays must do without it.
	Transcript []byte
	Checksum   uint64
	// Fingerprint is equal for matches with the same start, chance, inputs and standings.
	Fingerprint uint64
	// Records has an entry for each seat, as has Traits unless there are none to be had.
	Records []Record
	Traits  []Traits
}
