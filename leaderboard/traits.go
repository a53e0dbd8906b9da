package leaderboard

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// The traits that every tournament has. Any other is an option with a list, or else a metric.
const (
	TraitSeat     = "seat"
	TraitOpponent = "opponent"
	TraitCause    = "cause"
)

// NoCause stands for the cause of a seat that no event befell.
const NoCause = "none"

// appendTraits encodes the column matches.traits. It is read for millions of matches at a time,
// which JSON would slow several times over.
func (m *Match) appendTraits(dst []byte) []byte {
	for i := range m.Seats {
		seat := &m.Seats[i]
		if i > 0 {
			dst = append(dst, ';')
		}
		dst = append(dst, url.QueryEscape(seat.Cause)...)
		if len(seat.Metrics) == 0 {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(seat.Metrics)) {
			dst = append(append(append(dst, ','), url.QueryEscape(name)...), '=')
			dst = strconv.AppendFloat(dst, seat.Metrics[name], 'g', 6, 64)
		}
	}
	return dst
}

// decodeTraits fills seats that are already decoded. A match from an older botarena has no traits.
func (m *Match) decodeTraits(text string) {
	for i := 0; i < len(m.Seats) && text != ""; i++ {
		seat, own := &m.Seats[i], ""
		own, text, _ = strings.Cut(text, ";")
		cause, metrics, _ := strings.Cut(own, ",")
		seat.Cause, _ = url.QueryUnescape(cause)
		for metric := ""; metrics != ""; {
			metric, metrics, _ = strings.Cut(metrics, ",")
			name, value, _ := strings.Cut(metric, "=")
			if seat.Metrics == nil {
				seat.Metrics = map[string]float64{}
			}
			name, _ = url.QueryUnescape(name)
			seat.Metrics[name], _ = strconv.ParseFloat(value, 64)
		}
	}
}

// IsMetric says whether a trait of the tournament can only be a number that a bot or a referee reported.
func (t *Tournament) IsMetric(trait string) bool {
	return !slices.Contains(append(t.Pool.Variants.Keys(), TraitSeat, TraitOpponent, TraitCause), trait)
}

// parseWhere returns the test of one seat that [Filter.Where] describes.
func (t *Tournament) parseWhere(where string) (func(m *Match, seat int) bool, error) {
	trait, value, found := strings.Cut(where, "=")
	trait, value = strings.TrimSpace(trait), strings.TrimSpace(value)
	switch {
	case !found || trait == "":
		return nil, fmt.Errorf("%.80q is no condition; write trait=value, as in seat=0 or depth=2..4", where)
	case slices.Contains(t.Pool.Variants.Keys(), trait):
		if items := t.Pool.Variants.Items(trait); !slices.Contains(items, value) {
			return nil, fmt.Errorf("%s was never %.80q; choose from %s", trait, value, choices(items))
		}
		return func(m *Match, _ int) bool { return m.Choices[trait] == value }, nil
	case trait == TraitCause:
		return func(m *Match, seat int) bool { return m.LostBy(seat) == value }, nil
	case trait == TraitOpponent:
		opponent, err := t.Entrant(value)
		return func(m *Match, seat int) bool {
			return m.Seats[seat].Entrant != opponent && slices.ContainsFunc(m.Seats, func(s Seat) bool { return s.Entrant == opponent })
		}, err
	}
	first, last, isRange := strings.Cut(value, "..")
	if !isRange {
		last = first
	}
	low, badLow := strconv.ParseFloat(first, 64)
	high, badHigh := strconv.ParseFloat(last, 64)
	if badLow != nil || badHigh != nil {
		return nil, fmt.Errorf("%.40s is no option with a list in %s, so it takes a number or a range such as 2..4, not %.40q", trait, t.Ref(), value)
	}
	return func(m *Match, seat int) bool {
		number, reported := m.Seats[seat].Metrics[trait]
		if trait == TraitSeat {
			number, reported = float64(seat), true
		}
		return reported && low <= number && number <= high
	}, nil
}

// LostBy returns the cause of death of a seat that did not win, and otherwise "". That is also
// the answer where causes were not recorded.
func (m *Match) LostBy(seat int) string {
	if m.Seats[seat].Cause == "" || m.Result(seat) == "win" {
		return ""
	}
	return m.Seats[seat].Cause
}

// Scan shows visit the matches that pass a filter and are not void, in order and many times as
// fast as [Ledger.Matches]. It heeds neither After nor Limit. A match has only its numbers,
// variant, Fingerprint and Repeat, and its seats no names. It lasts until visit returns.
func (l *Ledger) Scan(ctx context.Context, t *Tournament, f Filter, visit func(*Match) bool) error {
	s, err := f.search(t)
	if err != nil {
		return err
	}
	beyond := max(f.From-1, 0)
	if f.Newest {
		beyond = s.last + 1
	}
	return transact(ctx, l.reader, func(tx *sql.Tx) error { return s.scan(ctx, tx, t, beyond, visit) })
}

// scan is [Ledger.Scan] from a number on. SQLite joins many rows into one text, since each column costs a call.
func (s search) scan(ctx context.Context, tx *sql.Tx, t *Tournament, beyond int64, visit func(*Match) bool) error {
	var m Match
	for size := pageSize; ; size = min(2*size, 16*pageSize) {
		numbers, err := s.next(ctx, tx, beyond, size)
		if err != nil || len(numbers) == 0 {
			return err
		}
		beyond = numbers[len(numbers)-1]
		encoded, _ := json.Marshal(numbers) // cannot fail for numbers
		var rows []byte
		err = tx.QueryRowContext(ctx, `SELECT group_concat(concat_ws(' ', n.value, seed_shared_until, variant, repeat, fingerprint != 0, seats, traits || '.'), char(10))
			FROM json_each(?) n CROSS JOIN matches m ON m.id = ? + n.value WHERE void = ''`, string(encoded), t.matchID(0)).Scan(&rows)
		if err != nil {
			return err
		}
		for row := range bytes.Lines(rows) {
			if err := m.decodeRow(row, t); err != nil {
				return err
			}
			if m.Number < s.first || m.Number > s.last {
				return nil
			}
			if (s.where == nil || s.where(&m)) && !visit(&m) {
				return nil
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

// findChoices fills in Choices from Variant.
func (m *Match) findChoices(t *Tournament) error {
	if m.Variant < 0 || m.Variant >= max(1, len(t.Pool.Variants)) {
		return fmt.Errorf("match %d has the unknown variant %d", m.Number, m.Variant)
	}
	m.Choices = t.Pool.Variant(m.Variant).Choices
	return nil
}
