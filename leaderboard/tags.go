package leaderboard

import (
	"context"
	"database/sql"
	"fmt"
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
	// first and last bound a scan, and where, if set, is a further test that only a scan applies.
	first, last int64
	where       func(*Match) bool
}

// next returns the numbers of up to limit matches beyond the given number, in the search's order.
func (s search) next(ctx context.Context, tx *sql.Tx, beyond int64, limit int) ([]int64, error) {
	var numbers []int64
	query, args := s.query(beyond / blockSize)
	err := eachRow(ctx, tx, func(rows *sql.Rows) error {
		var block, set int64
		if err := rows.Scan(&block, &set); err != nil {
			return err
		}
		start := len(numbers)
		for rest := uint64(set); rest != 0; rest &= rest - 1 {
			number := block*blockSize + int64(bits.TrailingZeros64(rest))
			if number != beyond && (number < beyond) == s.newest {
				numbers = append(numbers, number)
			}
		}
		if s.newest {
			slices.Reverse(numbers[start:])
		}
		if len(numbers) >= limit {
			return errEnough
		}
		return nil
	}, query, args...)
	return numbers[:min(len(numbers), limit)], err
}

// query selects the blocks, from the given one on, in which some match has all the tags.
func (s search) query(block int64) (query string, args []any) {
	common, joins := "t0.bits", ""
	for i, tag := range s.tags[1:] {
		common += fmt.Sprintf(" & t%d.bits", i+1)
		joins += fmt.Sprintf(` CROSS JOIN match_tags t%[1]d ON t%[1]d.tournament = t0.tournament
			AND t%[1]d.entrant = ? AND t%[1]d.tag = ? AND t%[1]d.block = t0.block`, i+1)
		args = append(args, tag.entrant, tag.name)
	}
	order := "t0.block >= ? ORDER BY t0.block"
	if s.newest {
		order = "t0.block <= ? ORDER BY t0.block DESC"
	}
	return fmt.Sprintf(`SELECT t0.block, %[1]s FROM match_tags t0 %[2]s
		WHERE t0.tournament = ? AND t0.entrant = ? AND t0.tag = ? AND %[1]s != 0 AND %[3]s`, common, joins, order),
		append(args, s.tournament, s.tags[0].entrant, s.tags[0].name, block)
}
