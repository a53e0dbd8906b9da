package runner

import (
	"context"
	"time"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
)

// Job is a match to be played. Its pairing is shared, and may not be changed.
type Job struct {
	Number int64
	format.Pairing
	// cast is as it was when the job was planned.
	cast *cast
}

// unplayed returns the job's match with nothing but its number and entrants.
func (j Job) unplayed() leaderboard.Match {
	match := leaderboard.Match{Number: j.Number, SeedSharedUntil: j.Last, Seats: make([]leaderboard.Seat, len(j.Seats))}
	for seat, entrant := range j.Seats {
		match.Seats[seat].Entrant = entrant
	}
	return match
}

// Report is a played match, and the [Faulted] and [Voided] events that it gave rise to.
type Report struct {
	Match leaderboard.Match
	News  []Event
	// stored, if set, is closed once the match is on disk.
	stored chan struct{}
}

// Executor plays matches. It may lose, repeat, delay and reorder them: a job is sent again
// until it is reported, and only its first report counts.
type Executor interface {
	// Execute plays jobs until ctx ends. It may call report from any goroutine until it
	// returns, and report never waits. An error stops the run, which can be resumed.
	Execute(ctx context.Context, jobs <-chan Job, report func(Report)) error
	// Patience is the least time before a job that was taken is sent again. Zero means never.
	Patience() time.Duration
}
