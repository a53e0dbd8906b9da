package runner

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
)

// Replays turns one tournament's stored matches into replays.
type Replays struct {
	tournament *leaderboard.Tournament
	// variants is by [leaderboard.Match.Variant], and has at least one.
	variants []*rules.Variant
	game     rules.Info
	move     time.Duration
	// opening is that of the tournament's format.
	opening int
}

// NewReplays finds the tournament's game among the games given.
func NewReplays(tournament *leaderboard.Tournament, games []rules.Ruleset) (*Replays, error) {
	pool := tournament.Pool
	_, limits, _ := Seating(tournament, 0) // a replay can do without them
	r := &Replays{tournament: tournament, move: limits.Move, opening: Format(tournament).Opening}
	for i := range max(1, len(pool.Variants)) {
		stored := pool.Variant(i)
		variant, err := replay.Variant(games, pool.Game, pool.Version, stored.Config, stored.Players*max(pool.TeamSize, 1))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", tournament.Ref(), err)
		}
		r.variants = append(r.variants, variant)
	}
	for _, game := range games {
		if info := game.Info(); info.Name == pool.Game {
			r.game = info
		}
	}
	return r, nil
}

// ErrPruned is wrapped by the error for a match whose replay has been removed to save room.
var ErrPruned = errors.New("its replay was pruned")

// Of returns the replay of a match that was read with its replay.
func (r *Replays) Of(match leaderboard.Match) (*replay.Replay, error) {
	id, variant := matchID(r.tournament, match.Number), r.variants[match.Variant]
	if match.Void != "" {
		output := ""
		if records, err := replay.UnpackRecords(match.Journal, variant); err == nil {
			whose := "game"
			if replay.RefereeOf(variant.Config) != "" {
				whose = "referee"
			}
			output = replay.Output(whose, records[0].Log)
		}
		return nil, &VoidError{Reason: strings.TrimSpace(fmt.Sprintf("%s is void, so it has no replay: %s\n%s", id, match.Void, output))}
	}
	if match.Pruned() {
		return nil, fmt.Errorf("%s: %w; its result and its ratings still stand", id, ErrPruned)
	}
	played := &replay.Replay{Match: id, Variant: variant, Seed: uint64(match.Seed), Ticks: match.Ticks, Checksum: match.Checksum, Move: r.move}
	if err := played.Unpack(match.Replay, match.Journal); err != nil {
		return nil, fmt.Errorf("%s: %w", id, err)
	}
	if played.Transcript == nil {
		played.Opening = min(drawOpening(variant, r.game, played.Seed, r.opening).Ticks, played.Ticks)
	}
	sides := len(match.Seats)
	for i := range played.Records {
		side, record := match.Seats[i%sides], &played.Records[i]
		if sides < len(played.Records) {
			side.Bot = Seated(r.tournament, &match, i).Name
		}
		played.Bots = append(played.Bots, side.Bot)
		played.Standings = append(played.Standings, rules.Standing{Rank: side.Rank, Score: side.Score})
		// Only the journal tells a side's seats apart, so without it the first has the counts of all.
		if i < sides && (len(match.Journal) == 0 || sides == len(played.Records)) {
			record.Moves, record.Misses = side.Moves, side.Misses
		}
		record.Pruned = match.JournalPruned()
	}
	return played, nil
}
