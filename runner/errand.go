package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/leaderboard"
)

// Workers has matches played on other machines, each of which has an [Outpost]. Package
// workers provides one.
type Workers interface {
	// Room offers a place whenever the workers can take another match. Whoever receives
	// one calls Play, once.
	Room() <-chan struct{}
	// Play makes one attempt, and returns nil once it has counted a result. Any error but
	// [ErrNotPlayed] and a [*GivenUpError] stops the run.
	Play(ctx context.Context, errand *Errand) error
	// Slots is how many matches the workers can now play at once.
	Slots() int
}

// ErrNotPlayed ends an attempt after which the match is offered again, here or to the workers.
var ErrNotPlayed = errors.New("the match was not played")

// GivenUpError makes a match void.
type GivenUpError struct{ Reason string }

func (e *GivenUpError) Error() string { return e.Reason }

// ErrNoSuchFile is the error for a hash that names none of a tournament's files.
var ErrNoSuchFile = errors.New("no bot of the tournament has such a file")

// Order is all that another machine is told of a match. Its seeds give away no others.
type Order struct {
	Match    string   `json:"match"`
	Seed     uint64   `json:"seed"`
	BotSeeds []uint64 `json:"bot_seeds"`
	// Terms and Bots are the hashes of files that describe the game, and the bot in each seat.
	Terms string   `json:"terms"`
	Bots  []string `json:"bots"`
	// Online says that a bot is reached over the network.
	Online bool `json:"online,omitempty"`
}

// Fetch opens a file by its hash.
type Fetch func(ctx context.Context, hash string) (io.ReadCloser, error)

// Errand is an order on the coordinator's side.
type Errand struct {
	Order Order
	// Open gives the files that the order needs.
	Open Fetch
	// Verify simulates a result again. If that holds, calling count makes it the match's.
	Verify func(*arena.Result) (count func(), err error)
	// MayStay says that the coordinator can play the match itself.
	MayStay bool
	// FailedOn and DeclinedBy last from one attempt to the next, for [Workers] to fill in.
	FailedOn, DeclinedBy []string
}

// errand returns nil for a job that cannot travel.
func (c *cargo) errand(next Job, report func(Report)) (*Errand, error) {
	match := next.cast.match(next)
	order := Order{Match: match.ID, Seed: match.Seed, BotSeeds: match.BotSeeds, Terms: c.terms}
	for _, entrant := range next.Seats {
		packed, err := c.pack(next.cast, entrant)
		if err != nil || packed.hash == "" {
			return nil, err
		}
		order.Bots, order.Online = append(order.Bots, packed.hash), order.Online || packed.online
	}
	return &Errand{Order: order, Open: c.open, Verify: func(result *arena.Result) (func(), error) {
		if err := verifyResult(match, result); err != nil {
			return nil, err
		}
		return func() { next.conclude(match.Seed, *result, nil, report) }, nil
	}}, nil
}

// conclude reports a job that has a result, or was given up.
func (j Job) conclude(seed uint64, result arena.Result, givenUp error, report func(Report)) {
	played, _ := j.cast.outcome(j, seed, result, givenUp) // fails only for other errors
	report(played)
}

// verifyResult passes a result only if its inputs, played from our own seed, give its
// length, ranks, scores, checksum and fingerprint.
func verifyResult(match arena.Match, result *arena.Result) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the game panics on it: %v", cause)
		}
	}()
	if result == nil || result.Vacant != 0 || len(result.Records) != match.Variant.Players {
		return errors.New("it does not have a player in each seat")
	}
	for seat := range result.Records {
		if !isPlausible(&result.Records[seat], result.Ticks) {
			return fmt.Errorf("no match could have left the record of seat %d", seat)
		}
	}
	if err := replay.New(match, nil, *result).Verify(); err != nil {
		return err
	}
	if result.Fingerprint != match.Fingerprint(result) {
		return errors.New("its fingerprint is not that of its moves")
	}
	return nil
}

var colour = regexp.MustCompile(`^(#[0-9a-fA-F]{6})?$`)

// isPlausible checks what cannot be simulated, so far as the ledger and the viewer rely on it.
func isPlausible(record *arena.Record, ticks int) bool {
	within := func(value int) bool { return value >= 0 && value <= ticks+1 }
	// The last of the ledger's faults stands for any.
	kinds := leaderboard.Faults()
	kinds = kinds[:len(kinds)-1]
	return within(record.Moves) && within(record.Misses) && within(len(record.Micros)) && colour.MatchString(record.Colour) &&
		!slices.ContainsFunc(record.Faults, func(f arena.Fault) bool { return !within(f.Tick) || !slices.Contains(kinds, string(f.Kind)) }) &&
		!slices.ContainsFunc(record.Log, func(entry arena.LogEntry) bool { return !within(entry.Tick) })
}
