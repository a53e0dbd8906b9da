package leaderboard

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
)

// A tag is something to find matches by, such as "entrant 3 lost". The table match_tags
// holds a bitmap for each, in blocks, so a batch writes a few rows where an index would
// need one for each seat, and a rare tag is found without passing the other matches.
type tag struct {
	entrant int
	name    string
}

const (
	anyEntrant = -1
	tagPlayed  = "played"
	anyFault   = "any"
	blockSize  = 64
)

type tagBlock struct {
	tag
	block int64
}

// tagIndex holds the bits that one batch sets.
type tagIndex map[tagBlock]uint64

func (x tagIndex) add(m *Match) {
	set := func(entrant int, name string) {
		x[tagBlock{tag{entrant, name}, m.Number / blockSize}] |= 1 << (m.Number % blockSize)
	}
	set(anyEntrant, tagPlayed)
	if m.Void != "" {
		set(anyEntrant, "void")
	}
	for i, seat := range m.Seats {
		set(seat.Entrant, tagPlayed)
		result := m.Result(i)
		for _, entrant := range [...]int{seat.Entrant, anyEntrant} {
			set(entrant, result)
			if seat.Fault != "" {
				set(entrant, seat.Fault)
				set(entrant, anyFault)
			}
		}
	}
}

func (x tagIndex) write(s *statements, tournament int64) {
	for key, set := range x {
		s.exec(`INSERT INTO match_tags VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET bits = bits | excluded.bits`,
			tournament, key.entrant, key.name, key.block, int64(set))
	}
}

// search finds the matches that have all of its tags. The rarest tag should come first.
type search struct {
	tournament int64
	tags       []tag
	newest     bool
	// first and last bound the numbers, and where, if set, is a further test that only a scan applies.
	first, last int64
	where       func(*Match) bool
}

// start returns the number at which the search begins, or goes on after a match unless that is 0.
func (q search) start(after int64) int64 {
	if !q.newest {
		return max(q.first, min(after, matchSpan)+1)
	} else if after > 0 {
		return min(q.last, after-1)
	}
	return q.last
}

// next returns the numbers of up to limit matches from a number on, in the search's order.
func (q search) next(s *statements, from int64, limit int) (numbers []int64) {
	for first, set := range q.blocks(s, from) {
		before := len(numbers)
		for ; set != 0; set &= set - 1 {
			numbers = append(numbers, first+int64(bits.TrailingZeros64(set)))
		}
		if q.newest {
			slices.Reverse(numbers[before:])
		}
		if len(numbers) >= limit {
			return numbers[:limit]
		}
	}
	return numbers
}

// blocks yields each block's first number, with a bit for each match from a number on that has all the tags.
func (q search) blocks(s *statements, from int64) iter.Seq2[int64, uint64] {
	var args []any
	common, joins := "t0.bits", ""
	for i, tag := range q.tags[1:] {
		common += fmt.Sprintf(" & t%d.bits", i+1)
		joins += fmt.Sprintf(` CROSS JOIN match_tags t%[1]d ON t%[1]d.tournament = t0.tournament
			AND t%[1]d.entrant = ? AND t%[1]d.tag = ? AND t%[1]d.block = t0.block`, i+1)
		args = append(args, tag.entrant, tag.name)
	}
	low, high, order := from, q.last, "ASC"
	if q.newest {
		low, high, order = q.first, from, "DESC"
	}
	query := fmt.Sprintf(`SELECT t0.block, %[1]s FROM match_tags t0 %[2]s
		WHERE t0.tournament = ? AND t0.entrant = ? AND t0.tag = ? AND t0.block BETWEEN ? AND ? AND %[1]s != 0 ORDER BY t0.block %[3]s`, common, joins, order)
	args = append(args, q.tournament, q.tags[0].entrant, q.tags[0].name, low/blockSize, high/blockSize)
	return func(yield func(int64, uint64) bool) {
		var block, set int64
		for range s.rows(query, args, &block, &set) {
			first := block * blockSize
			inRange := ^uint64(0) << max(low-first, 0) & (^uint64(0) >> max(first+blockSize-1-high, 0))
			if !yield(first, uint64(set)&inRange) {
				return
			}
		}
	}
}
