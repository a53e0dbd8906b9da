package leaderboard

import (
	"context"
	"fmt"
	"slices"
)

// EloPoint is a bot's running Elo after a match.
type EloPoint struct {
	Match int64   `json:"match"`
	Elo   float64 `json:"elo"`
}

// History returns a bot's running Elo after at most the given number of its matches,
// spread evenly up to its last settled one. Its cost follows points, not the tournament's size.
func (l *Ledger) History(ctx context.Context, t *Tournament, bot string, points int) ([]EloPoint, error) {
	entrant, err := t.Entrant(bot)
	if err != nil {
		return nil, err
	}
	played := search{tournament: t.ID, tags: []tag{{entrant, tagPlayed}}, newest: true}
	var history []EloPoint
	err = l.read(ctx, fmt.Sprintf("the history of %q in %s", bot, t.Ref()), func(s *statements) {
		var last int64
		s.get(`SELECT settled FROM tournaments WHERE id = ?`, []any{t.ID}, &last)
		// A void match has no Elo, so the one before it is tried, but not without end.
		for tries := 2 * points; tries > 0 && len(history) < points; tries-- {
			numbers := played.next(s, last, 1)
			if len(numbers) == 0 {
				return
			}
			m := readMatch(s, t, numbers[0], false)
			if seat := slices.IndexFunc(m.Seats, func(s Seat) bool { return s.Entrant == entrant }); seat >= 0 && m.Void == "" {
				last -= last / int64(points-len(history))
				history = append(history, EloPoint{m.Number, m.Seats[seat].Elo})
			}
			last = min(last, m.Number-1)
		}
	})
	slices.Reverse(history)
	return history, err
}
