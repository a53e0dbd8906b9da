package leaderboard

import (
	"fmt"

	"github.com/botarena/botarena/internal/repeats"
)

// guessRepeats counts each seating once if a referee, which shows no moves, has only ever given it
// one result. It reads matches until two differ, which is soon unless the referee ignores its seed.
func (t *tally) guessRepeats(s *statements, scope tallyScope, rowOf map[entrantKey]int32) {
	var guesser repeats.Guesser
	var tournament int64
	var seats []byte
	seatings := map[string][]int{}
	for range s.rows(`SELECT t.id, m.seats FROM tournaments t CROSS JOIN pools p ON p.id = t.pool
		CROSS JOIN matches m ON m.id > t.id * ? AND m.id < (t.id + 1) * ?
		WHERE `+scope.tournaments+` AND p.config LIKE '{"referee":%' AND m.void = ''`, []any{matchSpan, matchSpan, scope.id}, &tournament, &seats) {
		var m Match
		s.fail(m.decodeSeats(seats))
		var bots, ranks []int
		var scores []int64
		for _, seat := range m.Seats {
			if row, kept := rowOf[entrantKey{tournament, int32(seat.Entrant)}]; kept {
				bots, ranks, scores = append(bots, int(row)), append(ranks, seat.Rank), append(scores, seat.Score)
			}
		}
		if len(bots) == len(m.Seats) {
			seatings[fmt.Sprint(bots)] = bots
			guesser.Add(bots, ranks, scores)
		}
		if guesser.Varied() {
			return
		}
	}
	t.guessed = guesser.Repeating()
	if !t.guessed {
		return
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
}
