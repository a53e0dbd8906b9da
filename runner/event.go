package runner

import (
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/leaderboard"
)

// Event is news from a run: [Began], [Notice], [Invited], [Presence], [Stored], [Faulted], [Voided] or [Halted].
type Event interface{ event() }

// Began says which run is being played. If it has Finished, nothing more will be; if it
// has Played matches, it is being resumed.
type Began struct {
	Tournament *leaderboard.Tournament
	// Changes says what differs from the run before, if that is why this one is new.
	Changes []string
	// MayStop says that the format can end well short of the matches that are Planned.
	MayStop bool
	// Endless marks a ladder, which plays until it is stopped.
	Endless bool
}

// Notice is a sentence for whoever runs the tournament.
type Notice string

// Invited gives the URL, with its secret token, at which a bot is to connect.
type Invited struct {
	Bot, URL string
	// Wait is how long its matches wait for it before it is a no-show.
	Wait time.Duration
}

// Presence says that a connecting bot has come or gone.
type Presence struct {
	Bot       string
	Connected bool
}

// Stored says that more results are safely on disk.
type Stored struct {
	// Planned may be an estimate or a bound, and may change.
	Played, Planned int64
	// Status is the format's own short line, or empty.
	Status string
}

// Faulted reports the first stored match in which a bot had a kind of fault.
type Faulted struct {
	Match int64
	Bot   string
	Fault arena.Fault
}

// Voided reports the first match in which the game failed, or that workers gave up.
type Voided struct {
	Match int64
	// Cause is an [*arena.PanicError], a [*VoidError], or a referee's failure.
	Cause error
	// Detail is the panic's stack, or the referee's output.
	Detail string
}

// Halted says that an error has stopped play, or kept it from starting.
type Halted struct {
	Tournament string
	Cause      error
}

func (Notice) event()   {}
func (Halted) event()   {}
func (Began) event()    {}
func (Invited) event()  {}
func (Presence) event() {}
func (Stored) event()   {}
func (Faulted) event()  {}
func (Voided) event()   {}

func oneAtATime(notify func(Event)) func(Event) {
	if notify == nil {
		return func(Event) {}
	}
	var mu sync.Mutex
	return func(event Event) {
		mu.Lock()
		defer mu.Unlock()
		notify(event)
	}
}
