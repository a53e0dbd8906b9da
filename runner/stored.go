package runner

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/referee"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
)

func matchID(tournament *leaderboard.Tournament, number int64) string {
	return tournament.Ref() + "/" + strconv.FormatInt(number, 10)
}

// play plays one match. An error stops the run: it is ours or the machine's, and the
// match is played when the run is resumed. Only a failure of the game, which would come
// again, makes the match void.
func (s *schedule) play(ctx context.Context, next Job) (Report, error) {
	match := s.match(next)
	result, err := s.roster.play(ctx, match, next.Seats)
	return s.outcome(next, match.Seed, result, err)
}

// match returns a job's match, with no players yet.
func (s *schedule) match(next Job) arena.Match {
	master := s.tournament.Seed
	return s.roster.match(matchID(s.tournament, next.Number), matchSeed(master, next.First), botSeeds(master, next.Number, len(next.Seats)))
}

// outcome files what came of a job, wherever it was played.
func (s *schedule) outcome(next Job, seed uint64, result arena.Result, err error) (Report, error) {
	stored := leaderboard.Match{
		Number: next.Number, Seed: int64(seed), SeedSharedUntil: next.Last, Seats: make([]leaderboard.Seat, len(next.Seats)),
	}
	for seat, entrant := range next.Seats {
		stored.Seats[seat].Entrant = entrant
	}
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
			news = append(news, Faulted{Match: next.Number, Bot: s.tournament.Entrants[seat.Entrant].Name, Fault: *fault})
		}
	}
	return Report{Match: stored, News: news}, nil
}

// Replays turns one tournament's stored matches into replays.
type Replays struct {
	tournament *leaderboard.Tournament
	variant    *rules.Variant
}

// NewReplays finds the tournament's game among the games given.
func NewReplays(tournament *leaderboard.Tournament, games []rules.Ruleset) (*Replays, error) {
	pool := tournament.Pool
	if referee.Played(pool.Config) {
		games = []rules.Ruleset{referee.Game(pool.Game, "")}
	}
	variant, err := replay.Variant(games, pool.Game, pool.Version, pool.Config, pool.Players)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", tournament.Ref(), err)
	}
	return &Replays{tournament, variant}, nil
}

// ErrPruned is wrapped by the error for a match whose replay has been removed to save room.
var ErrPruned = errors.New("its replay was pruned")

// Of returns the replay of a match that was read with its replay. For a referee's match
// the error is a [*RefereedError].
func (r *Replays) Of(match leaderboard.Match) (*replay.Replay, error) {
	id, refereed := matchID(r.tournament, match.Number), referee.Played(r.variant.Config)
	if match.Void != "" && !refereed {
		return nil, fmt.Errorf("%s is void, so it has no replay: %s", id, match.Void)
	}
	if match.Pruned() {
		return nil, fmt.Errorf("%s: %w; its result and its ratings still stand", id, ErrPruned)
	}
	played := &replay.Replay{Match: id, Variant: r.variant, Seed: uint64(match.Seed), Ticks: match.Ticks, Checksum: match.Checksum}
	if err := played.Unpack(match.Replay, match.Journal); err != nil {
		return nil, fmt.Errorf("%s: %w", id, err)
	}
	for i, seat := range match.Seats {
		played.Bots = append(played.Bots, seat.Bot)
		played.Standings = append(played.Standings, rules.Standing{Rank: seat.Rank, Score: seat.Score})
		played.Records[i].Moves, played.Records[i].Misses = seat.Moves, seat.Misses
	}
	if refereed {
		return nil, &RefereedError{Match: played, Void: match.Void}
	}
	return played, nil
}
