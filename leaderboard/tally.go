package leaderboard

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/botarena/botarena/leaderboard/rating"
)

// tally sums the stored totals of one or more tournaments by bot version.
type tally struct {
	players int
	rows    []Row
	// pairs is keyed by indices in rows.
	pairs map[pairKey]*pairTally
	// omitted counts the bot versions that did not fit in rows.
	omitted int
}

type pairTally struct {
	Record
	// Two lower bounds on the number of different matches: the sum of those new to the
	// pool, and the most that one tournament had.
	newToPool, mostInOne float64
}

func newTally(players int) *tally {
	return &tally{players: players, pairs: map[pairKey]*pairTally{}}
}

// entrantKey names an entrant of a tournament.
type entrantKey struct {
	tournament int64
	entrant    int32
}

// read sums the tournaments in which a column has the given value. Rows are in order of
// entry, latest tournament first, and number no more than limit.
func (t *tally) read(ctx context.Context, tx *sql.Tx, column string, value int64, limit int) error {
	each := func(columns, table, rest string, scan func(*sql.Rows) error) error {
		return eachRow(ctx, tx, scan, fmt.Sprintf(
			`SELECT t.id, %s FROM tournaments t CROSS JOIN %s x ON x.tournament = t.id %s`,
			columns, table, fmt.Sprintf(rest, column+" = ?")), value)
	}
	rowOf, rowOfBot := map[entrantKey]int32{}, map[int64]int32{}
	listed := fmt.Sprintf("state < %d", Disqualified)
	if column == "t.pool" {
		listed = fmt.Sprintf("state != %d", Disqualified)
	}
	err := each("entrant, bot, b.name, b.version", "entrants", "JOIN bots b ON b.id = bot WHERE %s AND "+listed+" ORDER BY t.id DESC, entrant",
		func(rows *sql.Rows) error { return t.scanEntrant(rows, rowOf, rowOfBot, limit) })
	if err != nil {
		return err
	}
	t.omitted = len(rowOfBot) - len(t.rows)
	err = each(`entrant, seat, wins, draws, losses, half_points, timeouts, crashes, invalid, no_shows,
		x.moves, misses, think_ns, slowest_ns`, "seat_totals", "WHERE %s",
		func(rows *sql.Rows) error { return t.scanSeat(rows, rowOf) })
	if err != nil {
		return err
	}
	return each("a, b, wins, draws, losses, checked, repeats, pool_repeats", "pair_totals", "WHERE %s",
		func(rows *sql.Rows) error { return t.scanPair(rows, rowOf) })
}

func (t *tally) scanEntrant(rows *sql.Rows, rowOf map[entrantKey]int32, rowOfBot map[int64]int32, limit int) error {
	var key entrantKey
	var bot int64
	var row Row
	if err := rows.Scan(&key.tournament, &key.entrant, &bot, &row.Name, &row.Version); err != nil {
		return err
	}
	if _, known := rowOfBot[bot]; !known {
		rowOfBot[bot] = int32(len(rowOfBot))
		if len(t.rows) < limit {
			row.Seats = make([]SeatRecord, t.players)
			t.rows = append(t.rows, row)
		}
	}
	if int(rowOfBot[bot]) < limit {
		rowOf[key] = rowOfBot[bot]
	}
	return nil
}

func (t *tally) scanSeat(rows *sql.Rows, rowOf map[entrantKey]int32) error {
	var key entrantKey
	var seat int
	var v seatTotal
	err := rows.Scan(&key.tournament, &key.entrant, &seat, &v.Wins, &v.Draws, &v.Losses, &v.halfPoints,
		&v.timeouts, &v.crashes, &v.invalid, &v.noShows, &v.moves, &v.misses, &v.think, &v.slowest)
	index, kept := rowOf[key]
	if err != nil || !kept {
		return err
	}
	row, points := &t.rows[index], float64(v.halfPoints)/float64(max(2*(t.players-1), 1))
	row.Seats[seat].add(v.Record)
	row.Seats[seat].Points += points
	row.Points += points
	row.Played += v.played()
	row.Wins += v.Wins
	row.Draws += v.Draws
	row.Losses += v.Losses
	row.Timeouts += v.timeouts
	row.Crashes += v.crashes
	row.Invalid += v.invalid
	row.NoShows += v.noShows
	row.Moves += v.moves
	row.Misses += v.misses
	row.Think += v.think
	row.Slowest = max(row.Slowest, v.slowest)
	return nil
}

func (t *tally) scanPair(rows *sql.Rows, rowOf map[entrantKey]int32) error {
	var tournament int64
	var key pairKey
	var v pairTotal
	err := rows.Scan(&tournament, &key.a, &key.b, &v.Wins, &v.Draws, &v.Losses, &v.checked, &v.repeats, &v.poolRepeats)
	a, keptA := rowOf[entrantKey{tournament, key.a}]
	b, keptB := rowOf[entrantKey{tournament, key.b}]
	if err != nil || !keptA || !keptB {
		return err
	}
	pair := entry(t.pairs, pairKey{a, b})
	inTournament, inPool := v.distinct()
	pair.add(v.Record)
	pair.newToPool += inPool
	pair.mostInOne = max(pair.mostInOne, inTournament)
	return nil
}

func (p *pairTally) distinct() float64 { return max(p.newToPool, p.mostInOne) }

func (t *tally) ratingPairs() []rating.Pair {
	pairs := make([]rating.Pair, 0, len(t.pairs))
	for key, p := range t.pairs {
		pairs = append(pairs, rating.Pair{
			A: int(key.a), B: int(key.b), Wins: p.Wins, Draws: p.Draws, Losses: p.Losses,
			Repeats: float64(p.played()) - p.distinct(),
		})
	}
	return pairs
}
