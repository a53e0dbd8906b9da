// Package contest runs a ladder that takes its bots from people with accounts. All of its
// state is in the database, so a contest is resumed by starting it again.
package contest

import (
	"context"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/runner/config"
)

// Options say where a contest is played. They embed the ladder's runner.Options, and add
// the open Ledger, the site's URL, an Engine for WASI modules and a Log.
type Options = contest.Options

// Contest is a running contest. Give it to a site's Contest.Open, and show its AdminLink
// if that is set. Its Wait method returns once it has stopped.
type Contest = contest.Contest

// Start starts or resumes the contest that a tournament's Contest describes, until ctx ends.
func Start(ctx context.Context, tournament config.Tournament, options Options) (*Contest, error) {
	return contest.Start(ctx, tournament, options)
}
