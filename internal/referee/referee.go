// Package referee plays a match by running another program, which starts the bots and
// knows the rules. It follows the conventions of cg-brutaltester, psyleague and cgarena.
package referee

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
)

const (
	// MaxSeed keeps seeds within the 32-bit integers that some referees parse them as.
	MaxSeed = 1<<31 - 1
	// maxOutput is the most that a referee may write to stdout, and to stderr, in one match.
	maxOutput = 512 << 10
)

// bot is an entrant as a referee is told of it.
type bot struct {
	name    string
	command []string
}

// Failure says that a referee gave no result. That is no bot's fault, so the match is void.
type Failure struct {
	Reason string
	// Output is as in the result of [Referee.Play].
	Output []arena.LogEntry
}

func (f *Failure) Error() string { return "the referee " + f.Reason }

// fromCommand is the source of the log entry that says how the referee was run.
const fromCommand arena.LogSource = "command"

// Play runs the referee for one match, and ends all that it has started. An error that is a [*Failure] makes the
// match void. The result has no ticks. The log of its first record is the referee's command line and the end of its output.
func (r *Referee) Play(ctx context.Context, seed uint64, seats []Seat) (arena.Result, error) {
	var bots []bot
	for _, seat := range seats {
		entrant := r.bots[seat.Entrant]
		program := process.LocalName(seat.Command[0])
		if entrant.command != nil {
			// On Windows, cmd starts it, and takes a slash for the start of an option.
			program = filepath.FromSlash(program)
		}
		bots = append(bots, bot{entrant.name, slices.Concat(entrant.command, []string{program}, seat.Command[1:])})
	}
	result, err := r.playSeed(ctx, bots, seed)
	if changed := r.folder.Check(); changed != nil {
		return result, fmt.Errorf("the referee: %w", changed)
	}
	failure, failed := errors.AsType[*Failure](err)
	if !failed {
		r.failures.Store(0)
	} else if r.failures.Add(1) > maxFailures {
		err = fmt.Errorf("stopped, since the referee failed over %d times in a row; the last time, it %s", maxFailures, failure.Reason)
	}
	return result, err
}

// attempt is what came of running a referee once.
type attempt struct {
	result arena.Result
	err    error
	// missedSeed says that the referee played another seed, or refused the flag that gave it.
	missedSeed bool
}

func (r *Referee) playOnce(ctx context.Context, bots []bot, seed uint64, seedFlag ...string) attempt {
	program := *r.program
	program.Command = append(arguments(program.Command, bots, seed), seedFlag...)
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout, stderr := &capture{source: arena.FromStdout, stop: stop}, &capture{source: arena.FromStderr, stop: stop}
	referee, err := r.pool.Start(&program, func(text []byte) { _, _ = stderr.Write(text) })
	if fault, ok := errors.AsType[*arena.Fault](err); ok {
		return attempt{err: errors.New("the referee " + fault.Reason)}
	} else if err != nil {
		return attempt{err: err}
	}
	timer := time.AfterFunc(r.limit, func() {
		stop(fmt.Errorf("did not finish within %v; raise limits.match if it needs longer", r.limit))
	})
	context.AfterFunc(running, func() { _ = referee.Close() })
	succeeded := referee.Finish(stdout)
	timer.Stop()
	_ = referee.Close()

	var result arena.Result
	switch {
	case ctx.Err() != nil:
		return attempt{err: ctx.Err()}
	case running.Err() != nil:
		err = context.Cause(running)
	case !succeeded:
		err = referee.Ending()
	default:
		result, err = readVerdict(r.program.Command, stdout.text, len(bots))
	}
	output := []arena.LogEntry{{Source: fromCommand, Text: fmt.Sprintf("%q\n", program.Command)}}
	output = stderr.appendEnd(stdout.appendEnd(output))
	if err != nil {
		refused := running.Err() == nil && (stdout.matches(flagRefusal) || stderr.matches(flagRefusal))
		return attempt{err: &Failure{Reason: err.Error(), Output: output}, missedSeed: refused}
	}
	result.Records[0].Log = output
	return attempt{result: result, missedSeed: playedOtherSeed(stdout.text, seed)}
}

// capture keeps one of a referee's streams, and stops a referee that floods it.
type capture struct {
	source arena.LogSource
	stop   context.CancelCauseFunc

	mu   sync.Mutex
	text []byte
}

func (c *capture) Write(text []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.text)+len(text) > maxOutput {
		c.stop(fmt.Errorf("wrote over %d KiB to %s; have it write logs to a file", maxOutput>>10, c.source))
	} else {
		c.text = append(c.text, text...)
	}
	return len(text), nil
}

func (c *capture) matches(pattern *regexp.Regexp) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return pattern.Match(c.text)
}

func (c *capture) appendEnd(log []arena.LogEntry) []arena.LogEntry {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.text) == 0 {
		return log
	}
	end := string(c.text[max(0, len(c.text)-arena.MaxLog/2):])
	return append(log, arena.LogEntry{Source: c.source, Text: strings.ToValidUTF8(end, "\ufffd")})
}
