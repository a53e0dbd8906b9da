package leaderboard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/botarena/botarena/internal/repeats"
)

// errVaried ends the reading of matches.
var errVaried = errors.New("the matches differ")

// guessRepeats counts each seating once if a referee, which shows no moves, has only ever given it
// one result. It reads matches until two differ, which is soon unless the referee ignores its seed.
func (t *tally) guessRepeats(ctx context.Context, tx *sql.Tx, scope tallyScope, rowOf map[entrantKey]int32) error {
	var guesser repeats.Guesser
	seatings := map[string][]int{}
	err := eachRow(ctx, tx, func(rows *sql.Rows) error {
		var tournament int64
		var m Match
		var seats []byte
		if err := rows.Scan(&tournament, &seats); err != nil {
			return err
		}
		if err := m.decodeSeats(seats); err != nil {
			return err
		}
		var bots, ranks []int
		var scores []int64
		for _, seat := range m.Seats {
			row, kept := rowOf[entrantKey{tournament, int32(seat.Entrant)}]
			if !kept {
				return nil
			}
			bots, ranks, scores = append(bots, int(row)), append(ranks, seat.Rank), append(scores, seat.Score)
		}
		seatings[fmt.Sprint(bots)] = bots
		guesser.Add(bots, ranks, scores)
		if guesser.Varied() {
			return errVaried
		}
		return nil
	}, `SELECT t.id, m.seats FROM tournaments t CROSS JOIN pools p ON p.id = t.pool
		CROSS JOIN matches m ON m.id > t.id * ? AND m.id < (t.id + 1) * ?
		WHERE `+scope.tournaments+` AND p.config LIKE '{"referee":%' AND m.void = ''`, matchSpan, matchSpan, scope.id)
	if errors.Is(err, errVaried) {
		return nil
	}
	t.guessed = guesser.Repeating()
	if err != nil || !t.guessed {
		return err
	}
	distinct := map[pairKey]float64{}
	for _, bots := range seatings {
		for i, a := range bots {
			for _, b := range bots[i+1:] {
				distinct[pairKey{int32(a), int32(b)}]++
			}
		}
	}
	for key, pair := range t.pairs {
		pair.newToPool, pair.mostInOne = max(distinct[key], 1), 0
	}
	return nil
}
