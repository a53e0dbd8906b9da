package runner

import (
	"context"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// Host is a server through which connecting bots and people join a run, and on which
// its matches are shown.
type Host interface {
	// Open announces a run, and Close is called when it ends, however early. A run's plans
	// all have the same Variant.
	Open(plan *config.Plan) error
	Close(plan *config.Plan, finished bool)
	// Invite lets in whoever has the token, and returns the URL to give them.
	Invite(Invitation) (url string, guest Guest, err error)
	// Stage is called before each match, once its players are seated: bots has an index in
	// plan.Bots for each seat. It may set the match's Watch, Follow and Pace, and wait for people to be ready. If it succeeds, done
	// is called after the match, with nil if that has no result.
	Stage(ctx context.Context, plan *config.Plan, bots []int, match *arena.Match) (done func(*arena.Result), err error)
}

// Invitation is a place in a tournament for a bot that connects, or for a person.
type Invitation struct {
	Plan  *config.Plan
	Bot   config.Bot
	Token string
	// Wait is how long a match waits for the guest before it is a no-show.
	Wait time.Duration
	// OnChange is to be told when the guest comes and goes.
	OnChange func(connected bool)
}

// Guest is an entrant who comes to us, and plays one match at a time.
type Guest interface {
	bot.Reserver
	// Dismiss ends the invitation, with a WebSocket close code and a reason.
	Dismiss(code int, reason string)
}
