package leaderboard

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
)

// Scan shows visit the matches that pass a filter and are not void, in order and many times as
// fast as [Ledger.Matches]. It heeds neither After nor Limit. A match has only its numbers,
// variant, Fingerprint and Repeat, and its seats no names. It lasts until visit returns.
func (l *Ledger) Scan(ctx context.Context, t *Tournament, f Filter, visit func(*Match) bool) error {
	q, err := f.search(t)
	if err != nil {
		return err
	}
	return l.read(ctx, "matches of "+t.Ref(), func(s *statements) { q.scan(s, t, q.start(0), visit) })
}

// scan is [Ledger.Scan] from a number on. SQLite joins many rows into one text, since each column costs a call.
func (q search) scan(s *statements, t *Tournament, from int64, visit func(*Match) bool) {
	var m Match
	for size := pageSize; ; size = min(2*size, 16*pageSize) {
		numbers := q.next(s, from, size)
		if len(numbers) == 0 {
			return
		}
		from = q.start(numbers[len(numbers)-1])
		var rows []byte
		s.get(`SELECT group_concat(concat_ws(' ', n.value, seed_shared_until, variant, repeat, fingerprint != 0, seats, traits || '.'), char(10))
			FROM json_each(?) n CROSS JOIN matches m ON m.id = ? + n.value WHERE void = ''`, []any{jsonList(numbers), t.matchID(0)}, &rows)
		for row := range bytes.Lines(rows) {
			s.err = m.decodeRow(row, t)
			if s.err != nil || (q.where == nil || q.where(&m)) && !visit(&m) {
				return
			}
		}
	}
}

// decodeRow reads a row of [search.scan] into a match whose memory it uses again.
func (m *Match) decodeRow(row []byte, t *Tournament) error {
	at := 0
	number := func() (value int64) {
		for at < len(row) && row[at] != '-' && (row[at] < '0' || row[at] > '9') {
			at++
		}
		sign := int64(1)
		if at < len(row) && row[at] == '-' {
			sign, at = -1, at+1
		}
		for ; at < len(row) && row[at] >= '0' && row[at] <= '9'; at++ {
			value = value*10 + int64(row[at]-'0')
		}
		return sign * value
	}
	m.Number, m.SeedSharedUntil, m.Variant = number(), number(), int(min(number(), math.MaxInt32))
	m.Repeat, m.Fingerprint = number() != 0, uint64(number())
	if err := m.findChoices(t); err != nil {
		return err
	}
	m.Seats = slices.Grow(m.Seats[:0], t.Pool.Players)[:t.Pool.Variant(m.Variant).Players]
	for i := range m.Seats {
		var stored storedSeat
		for j := range stored {
			stored[j] = number()
		}
		clear(m.Seats[i].Metrics)
		m.Seats[i] = Seat{Entrant: int(stored[0]), Rank: int(stored[2]), Score: stored[3], Metrics: m.Seats[i].Metrics}
	}
	traits, sound := bytes.CutPrefix(row[at:], []byte("]] "))
	if !sound {
		return fmt.Errorf("match %d is damaged: its seats cannot be read", m.Number)
	}
	m.decodeTraits(string(traits[:max(0, bytes.LastIndexByte(traits, '.'))]))
	return nil
}
