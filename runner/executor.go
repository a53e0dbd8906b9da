package runner

import (
	"context"
	"time"

	"github.com/botarena/botarena/leaderboard"
)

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

// Workers are other machines that play matches. Package workers provides them.
type Workers interface {
	// Executor returns one that shares a tournament's jobs between the workers and local. With
	// onlyWorkers, local gets just those that no worker can play.
	Executor(local Executor, onlyWorkers bool) Executor
	// Slots is how many matches the workers can now play at once.
	Slots() int
}
