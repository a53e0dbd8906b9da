package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/format"
)

// Job is a match to be played. Its pairing is shared, and may not be changed.
type Job struct {
	Number int64
	format.Pairing
	// field is as it was when the job was planned.
	field *field
}

// Game returns what the job shares with the others of its tournament. It is false if that can
// be played only on this machine.
func (j Job) Game() (bot.Game, bool) {
	game := j.field.game
	return game, j.field.referee == nil && (game.Program == nil || game.Program.Options.Version.Folder.Private == "")
}

// Setup returns the job's seeds and bots.
func (j Job) Setup() bot.Setup {
	t, first, variant := j.field.tournament, j.First, j.Variant(len(j.field.game.Variants))
	// On a shared seed, a player who remembers its hand would know its opponent's in the next match.
	if j.field.game.VariantOf(bot.Setup{Variant: variant}).Spec.Hidden {
		first = j.Number
	}
	setup := j.field.setup(matchID(t, j.Number), matchSeed(t.Seed, first), t.Seed, j.Number, j.Seats, variant)
	for seat := 0; j.Params != nil && seat < len(setup.Seats); seat++ {
		setup.Seats[seat].Params = j.Params(seat % len(j.Seats))
	}
	return setup
}

// playJob plays a job on this machine.
func playJob(ctx context.Context, j Job) (Report, error) {
	setup := j.Setup()
	result, err := j.field.play(ctx, setup, j.Seats)
	return j.Report(setup, result, err)
}

// VoidError makes a match void.
type VoidError struct{ Reason string }

func (e *VoidError) Error() string { return e.Reason }

// Report files what came of the job, wherever it was played. A failure of the game makes the match
// void. Any other error is ours or the machine's, and is returned: it stops the run, and the match
// is played when the run is resumed.
func (j Job) Report(setup bot.Setup, result arena.Result, err error) (Report, error) {
	stored := leaderboard.Match{Number: j.Number, Seed: int64(setup.Seed), SeedSharedUntil: j.Last, Variant: setup.Variant, Seats: make([]leaderboard.Seat, len(j.Seats))}
	for seat, entrant := range j.Seats {
		stored.Seats[seat].Entrant = entrant
	}
	// A result counts only if each bot is still the version that was frozen.
	if changed := setup.Check(); changed != nil && j.field.renew != nil {
		j.field.renew(setup)
		err = &VoidError{Reason: changed.Error()}
	} else if changed != nil {
		err = changed
	}
	if err != nil {
		return void(stored, err)
	}
	stored.Ticks, stored.Checksum, stored.Fingerprint = result.Ticks, result.Checksum, result.Fingerprint
	stored.Replay, stored.Journal = replay.PackResult(&result, setup.Opening.Ticks), replay.PackRecords(result.Records)
	var news []Event
	for i := range result.Records {
		side, record := &stored.Seats[i%len(stored.Seats)], &result.Records[i]
		side.Rank, side.Score = result.Standings[i].Rank, result.Standings[i].Score
		addRecord(side, record)
		if fault := record.Verdict(); fault != nil {
			news = append(news, Faulted{Match: j.Number, Bot: setup.Seats[i].Bot.Name, Fault: *fault})
		}
	}
	addTraits(stored.Seats, result.Traits, j.field.referee == nil)
	return Report{Match: stored, News: news}, nil
}

func void(stored leaderboard.Match, err error) (Report, error) {
	event := Voided{Match: stored.Number}
	keepOutput := func(whose string, output []arena.LogEntry) {
		records := make([]arena.Record, len(stored.Seats))
		records[0].Log = output
		stored.Journal, event.Detail = replay.PackRecords(records), ending(replay.Output(whose, output))
	}
	if errors.Is(err, folder.ErrChanged) {
		return Report{}, fmt.Errorf("stopped, since versions must not mix: %w. Undo that to resume, or use --fresh to start a new run.\n"+
			"A file that a bot writes belongs in its folder, or under $BOTARENA_DIR if it is to be kept", err)
	} else if failure, ok := errors.AsType[*rules.Failure](err); ok {
		// Lists of matches show the reason, so the stderr is kept apart.
		event.Cause = &rules.Failure{Reason: failure.Reason}
		if failure.Stderr != "" {
			keepOutput("game", []arena.LogEntry{{Source: arena.FromStderr, Text: failure.Stderr}})
		}
	} else if panicked, ok := errors.AsType[*arena.PanicError](err); ok {
		event.Cause, event.Detail = panicked, string(panicked.Stack)
	} else if failure, ok := errors.AsType[*referee.Failure](err); ok {
		event.Cause = failure
		keepOutput("referee", failure.Output)
	} else if voided, ok := errors.AsType[*VoidError](err); ok {
		event.Cause = voided
	} else {
		return Report{}, err
	}
	stored.Void = event.Cause.Error()
	return Report{Match: stored, News: []Event{event}}, nil
}

// ending returns as much of a program's output as suits a message.
func ending(output string) string {
	const shown = 4 << 10
	return output[max(0, len(output)-shown):]
}
