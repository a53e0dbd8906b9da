// Package inspect holds tools for authors. [Check] walks a bot through the protocol, [Feed] gives it
// the views of a recorded match, [Test] gives it a saved position, and [CheckGame] tests a game that is a program.
package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/rules"
)

// The checks, in the order in which they are reported.
const (
	saysReady       = "says ready, and flushes"
	startsInTime    = "starts in time"
	keepsRunning    = "keeps running"
	answersInTime   = "answers in time"
	cleanStdout     = "keeps debug text off stdout"
	readableAnswers = "sends readable answers"
	rightTick       = "names the right tick"
	validActions    = "sends valid actions"
	playsAgain      = "plays a second match"
	ignoresUnknown  = "ignores unknown types and fields"
)

// Verdict is how a check came out.
type Verdict string

// The verdicts. A check is skipped when an earlier failure hides its answer.
const (
	Passed  Verdict = "ok"
	Failed  Verdict = "FAIL"
	Skipped Verdict = "skip"
)

// Finding is the result of one check.
type Finding struct {
	Check   string
	Verdict Verdict
	// Detail may quote the bot.
	Detail string
}

// Subject is a program, and the matches to try it in.
type Subject struct {
	Program process.Program
	Variant *rules.Variant
	// Opponent fills the other seats. Without one, copies of the program do.
	Opponent *rules.Bot
	Limits   arena.Limits
}

// A check waits for patience times the start limit, to tell a slow start from one that never comes.
const patience = 2

type checker struct {
	Subject
	pool *process.Pool
	// copies runs the program as its own opponent, as twin, whose launches are not counted.
	copies   *process.Pool
	twin     process.Program
	findings []Finding
	launches int
}

// Check plays three matches, and returns a finding for each check, and what the
// program wrote to stderr in the last match that it played.
func Check(ctx context.Context, subject Subject) (findings []Finding, stderr string, err error) {
	c := &checker{Subject: subject, pool: process.NewPool(1), copies: process.NewPool(subject.Variant.Players), twin: subject.Program}
	defer c.copies.Close()
	defer c.pool.Close()
	c.Program.Check = func() error { c.launches++; return nil }
	for _, check := range []string{saysReady, startsInTime, keepsRunning, answersInTime, cleanStdout, readableAnswers, rightTick, validActions, playsAgain, ignoresUnknown} {
		c.findings = append(c.findings, Finding{Check: check, Verdict: Skipped})
	}
	var record arena.Record
	for _, match := range []func(context.Context) (arena.Record, error){c.firstMatch, c.secondMatch, c.futureMatch} {
		record, err = match(ctx)
		if err != nil || len(record.Faults) > 0 {
			break
		}
	}
	log := slices.DeleteFunc(record.Log, func(entry arena.LogEntry) bool { return entry.Source != arena.FromStderr })
	return c.findings, arena.LogText(log), err
}

// find gives a check its verdict, unless it has one.
func (c *checker) find(check string, verdict Verdict, format string, args ...any) {
	i := slices.IndexFunc(c.findings, func(f Finding) bool { return f.Check == check })
	if c.findings[i].Verdict == Skipped {
		c.findings[i] = Finding{check, verdict, fmt.Sprintf(format, args...)}
	}
}

// timed notes how a player's start went.
type timed struct {
	arena.Local
	took  time.Duration
	ready bool
}

func (t *timed) Start(ctx context.Context, seat *arena.Seat) error {
	began := time.Now()
	err := t.Local.Start(ctx, seat)
	t.took, t.ready = time.Since(began).Round(time.Millisecond), err == nil
	return err
}

func (c *checker) play(ctx context.Context, seat int, player arena.Player) (arena.Record, error) {
	var players []arena.Player
	for range c.Variant.Players - 1 {
		players = append(players, c.opponent())
	}
	players = slices.Insert(players, seat, player)
	limits := c.Limits
	limits.Start, limits.Strikes = patience*limits.Start, 3
	result, err := arena.Run(ctx, arena.Match{
		ID: "check", Variant: c.Variant, Seed: uint64(seat), Players: players, BotSeeds: make([]uint64, len(players)), Limits: limits,
	})
	if err != nil {
		return arena.Record{}, err
	}
	// A copy's fault is the program's too, and may have ended the match before it showed here.
	faulty := slices.IndexFunc(result.Records, func(record arena.Record) bool { return len(record.Faults) > 0 })
	if c.Opponent == nil && faulty >= 0 && len(result.Records[seat].Faults) == 0 {
		seat = faulty
	}
	return result.Records[seat], nil
}

func (c *checker) opponent() arena.Player {
	if c.Opponent != nil {
		return arena.Inline(*c.Opponent)
	}
	return c.copies.Player(&c.twin)
}

func (c *checker) firstMatch(ctx context.Context) (arena.Record, error) {
	player := &timed{Local: c.pool.Player(&c.Program)}
	record, err := c.play(ctx, 0, player)
	if err != nil {
		return record, err
	}
	if i := slices.IndexFunc(record.Log, func(entry arena.LogEntry) bool { return entry.Source == arena.FromStdout }); i >= 0 {
		line, _, _ := strings.Cut(record.Log[i].Text, "\n")
		c.find(cleanStdout, Failed, "wrote %.60q to stdout, which is for JSON messages alone; write debug text to stderr", line)
	}
	if !player.ready {
		c.find(saysReady, Failed, "%s", record.Verdict().Reason)
		return record, nil
	}
	c.find(saysReady, Passed, "")
	if player.took > c.Limits.Start {
		c.find(startsInTime, Failed, "took %v of the %v allowed; compile it beforehand, or do less before ready", player.took, c.Limits.Start)
	}
	c.find(startsInTime, Passed, "%v of %v", player.took, c.Limits.Start)
	c.judgeTurns(&record)
	return record, nil
}

func (c *checker) judgeTurns(record *arena.Record) {
	for _, fault := range record.Faults {
		c.find(checkOf(fault), Failed, "%s", display.Fault(fault))
	}
	if record.Misses == record.Moves {
		return
	}
	_, slowest := record.Times()
	c.find(answersInTime, Passed, "at worst %v of %v", slowest, c.Limits.Move)
	c.find(validActions, Passed, "%s", display.Count(record.Moves-record.Misses, "action", "actions"))
	for _, check := range []string{keepsRunning, cleanStdout, readableAnswers, rightTick} {
		c.find(check, Passed, "")
	}
}

// checkOf returns the check that a fault fails. Invalid answers can be told apart only by their reason.
func checkOf(fault arena.Fault) string {
	switch {
	case fault.Kind == arena.Crash:
		return keepsRunning
	case fault.Kind == arena.Timeout:
		return answersInTime
	case strings.HasPrefix(fault.Reason, "answered tick"):
		return rightTick
	case strings.HasPrefix(fault.Reason, "bad action"), strings.HasPrefix(fault.Reason, "illegal move"):
		return validActions
	}
	return readableAnswers
}

// secondMatch is from the last seat, to catch a bot that holds on to its first.
func (c *checker) secondMatch(ctx context.Context) (arena.Record, error) {
	player := &timed{Local: c.pool.Player(&c.Program)}
	record, err := c.play(ctx, c.Variant.Players-1, player)
	switch {
	case err != nil:
	case len(record.Faults) > 0:
		c.find(playsAgain, Failed, "%s; forget the last match on each start", display.Fault(record.Faults[0]))
	case c.launches > 1 && player.took >= patience*c.Limits.Start:
		c.find(playsAgain, Failed, `neither exited after "end" nor answered the next "start"; do one or the other`)
	case c.launches > 1:
		c.find(playsAgain, Passed, "it exits after a match, and is started again")
	default:
		c.find(playsAgain, Passed, "")
	}
	return record, err
}

// futureMatch is played as a later version of the protocol might.
func (c *checker) futureMatch(ctx context.Context) (arena.Record, error) {
	program := c.Program
	program.Wrap = func(p *process.Process) arena.Conn { return future{p} }
	record, err := c.play(ctx, 0, c.pool.Player(&program))
	switch {
	case err != nil:
	case len(record.Faults) > 0:
		c.find(ignoresUnknown, Failed, `when sent %s, and a new field in each message: %s; reply to "start" and "turn" only`, news, record.Faults[0].Reason)
	default:
		c.find(ignoresUnknown, Passed, "")
	}
	return record, err
}

const news = `{"type":"news"}`

// future adds a field to each message, and sends one of a new type before it.
type future struct{ *process.Process }

func (f future) Write(message []byte) error {
	longer := fmt.Appendf(nil, `%s,"later":{"list":[1,"two"]}}`, message[:len(message)-1])
	return errors.Join(f.Process.Write([]byte(news)), f.Process.Write(longer))
}
