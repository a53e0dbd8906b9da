package runner

import (
	"context"
	"errors"
	"strconv"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/leaderboard"
)

// cast is who plays in a tournament. It never changes: a ladder takes a new one.
type cast struct {
	roster     *roster
	tournament *leaderboard.Tournament
}

func matchID(tournament *leaderboard.Tournament, number int64) string {
	return tournament.Ref() + "/" + strconv.FormatInt(number, 10)
}

// play plays one match. An error stops the run: it is ours or the machine's, and the
// match is played when the run is resumed. Only a failure of the game, which would come
// again, makes the match void.
func (c *cast) play(ctx context.Context, next Job) (Report, error) {
	match := c.match(next)
	result, err := c.roster.play(ctx, match, next.Seats)
	return c.outcome(next, match.Seed, result, err)
}

// match returns a job's match, with no players yet.
func (c *cast) match(next Job) arena.Match {
	master := c.tournament.Seed
	return c.roster.match(matchID(c.tournament, next.Number), matchSeed(master, next.First), botSeeds(master, next.Number, len(next.Seats)))
}

// outcome files what came of a job, wherever it was played.
func (c *cast) outcome(next Job, seed uint64, result arena.Result, err error) (Report, error) {
	stored := next.unplayed()
	stored.Seed = int64(seed)
	if panicked, ok := errors.AsType[*arena.PanicError](err); ok {
		stored.Void = panicked.Error()
		return Report{Match: stored, News: []Event{Voided{Match: next.Number, Cause: panicked, Detail: string(panicked.Stack)}}}, nil
	} else if failure, ok := errors.AsType[*referee.Failure](err); ok {
		records := make([]arena.Record, len(next.Seats))
		records[0].Log = failure.Output
		stored.Void, stored.Journal = failure.Error(), replay.PackRecords(records)
		return Report{Match: stored, News: []Event{Voided{Match: next.Number, Cause: failure, Detail: ending(describeOutput(failure.Output))}}}, nil
	} else if givenUp, ok := errors.AsType[*GivenUpError](err); ok {
		stored.Void = givenUp.Reason
		return Report{Match: stored, News: []Event{Voided{Match: next.Number, Cause: givenUp}}}, nil
	} else if err != nil {
		return Report{}, err
	}

	stored.Ticks, stored.Checksum, stored.Fingerprint = result.Ticks, result.Checksum, result.Fingerprint
	stored.Replay, stored.Journal = replay.PackInputs(result.Inputs), replay.PackRecords(result.Records)
	var news []Event
	for i := range stored.Seats {
		seat, record := &stored.Seats[i], &result.Records[i]
		seat.Rank, seat.Score = result.Standings[i].Rank, result.Standings[i].Score
		seat.Moves, seat.Misses = record.Moves, record.Misses
		seat.Think, seat.Slowest = record.Times()
		if fault := record.Verdict(); fault != nil {
			seat.Fault, seat.Forfeit = string(fault.Kind), fault.Forfeit
			news = append(news, Faulted{Match: next.Number, Bot: c.tournament.Entrants[seat.Entrant].Name, Fault: *fault})
		}
	}
	return Report{Match: stored, News: news}, nil
}
