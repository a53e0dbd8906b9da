package leaderboard

import (
	"fmt"

	"github.com/botarena/botarena/leaderboard/rating"
)

// tally sums the stored totals of one or more tournaments by bot version.
type tally struct {
	// players is the most in a match, and opponents is as in [Pool.opponents].
	players, opponents int
	rows               []Row
	// entrants holds each row's index in its latest tournament.
	entrants []int
	// pairs is keyed by indices in rows.
	pairs map[pairKey]*pairTally
	// omitted counts the bot versions that did not fit in rows.
	omitted int
	// guessed says that the repeats are known only by their results.
	guessed bool
}

type pairTally struct {
	Record
	// Two lower bounds on the number of different matches: the sum of those new to the
	// pool, and the most that one tournament had.
	newToPool, mostInOne float64
}

// entrantKey names an entrant of a tournament.
type entrantKey struct {
	tournament int64
	entrant    int32
}

// tallyScope says which entrants of which tournaments a tally sums.
type tallyScope struct {
	// tournaments and entrants are SQL conditions. The first has id as its parameter.
	tournaments, entrants string
	id                    int64
	// bots joins each entrant e to the bot b whose line it counts in.
	bots string
	// hasRoom says whether a tally that has so many bots and people takes another line.
	hasRoom func(bots, people int, next *Row) bool
}

// tallyTournament reads no more lines than t has entrants, although a ladder may have grown since t was read.
func tallyTournament(s *statements, t *Tournament) *tally {
	return readTally(s, t.Pool, tallyScope{
		tournaments: "t.id = ?", id: t.ID, entrants: isListed, bots: "JOIN bots b ON b.id = e.bot",
		hasRoom: func(bots, people int, _ *Row) bool { return bots+people < len(t.Entrants) },
	})
}

// tallyPool limits bots and people apart, so that no person pushes a bot out.
func tallyPool(s *statements, id int64, pool Pool) *tally {
	return readTally(s, pool, tallyScope{
		tournaments: "t.pool = ? AND NOT " + isTuning, id: id, entrants: fmt.Sprintf("state != %d", Disqualified), bots: joinOrigin,
		hasRoom: func(bots, people int, next *Row) bool {
			if next.Person {
				return people < MaxPoolBots
			}
			return bots < MaxPoolBots
		},
	})
}

// readTally gives rows in order of entry, latest tournament first.
func readTally(s *statements, pool Pool, scope tallyScope) *tally {
	t := &tally{players: pool.Players, opponents: pool.opponents(), pairs: map[pairKey]*pairTally{}}
	rowOf := t.readEntrants(s, scope)
	t.readSeats(s, scope, rowOf)
	t.readPairs(s, scope, rowOf)
	t.guessRepeats(s, scope, rowOf)
	return t
}

// readEntrants adds a row for each bot version, and returns the row of each entrant that has one.
func (t *tally) readEntrants(s *statements, scope tallyScope) map[entrantKey]int32 {
	const omitted = -1
	rowOf, rowOfBot, people := map[entrantKey]int32{}, map[int64]int32{}, 0
	var key entrantKey
	var bot int64
	var row Row
	for range s.rows(`SELECT t.id, entrant, b.id, b.name, b.version, kind = '`+personKind+`'
		FROM tournaments t CROSS JOIN entrants e ON e.tournament = t.id `+scope.bots+`
		WHERE `+scope.tournaments+` AND `+scope.entrants+` ORDER BY t.id DESC, entrant`,
		[]any{scope.id}, &key.tournament, &key.entrant, &bot, &row.Name, &row.Version, &row.Person) {
		_, known := rowOfBot[bot]
		switch {
		case known:
		case scope.hasRoom(len(t.rows)-people, people, &row):
			rowOfBot[bot], row.Seats = int32(len(t.rows)), make([]SeatRecord, t.players)
			t.rows, t.entrants = append(t.rows, row), append(t.entrants, int(key.entrant))
			if row.Person {
				people++
			}
		default:
			rowOfBot[bot] = omitted
			t.omitted++
		}
		if rowOfBot[bot] != omitted {
			rowOf[key] = rowOfBot[bot]
		}
	}
	return rowOf
}

func (t *tally) readSeats(s *statements, scope tallyScope, rowOf map[entrantKey]int32) {
	var key entrantKey
	var seat int
	var v seatTotal
	for range s.rows(`SELECT t.id, entrant, seat, wins, draws, losses, half_points, timeouts, crashes, invalid, no_shows, x.moves, misses, think_ns, slowest_ns
		FROM tournaments t CROSS JOIN seat_totals x ON x.tournament = t.id WHERE `+scope.tournaments, []any{scope.id},
		&key.tournament, &key.entrant, &seat, &v.Wins, &v.Draws, &v.Losses, &v.halfPoints,
		&v.timeouts, &v.crashes, &v.invalid, &v.noShows, &v.moves, &v.misses, &v.think, &v.slowest) {
		index, kept := rowOf[key]
		if !kept {
			continue
		}
		row, points := &t.rows[index], float64(v.halfPoints)/float64(max(2*t.opponents, 1))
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
	}
}

func (t *tally) readPairs(s *statements, scope tallyScope, rowOf map[entrantKey]int32) {
	var tournament int64
	var key pairKey
	var v pairTotal
	for range s.rows(`SELECT t.id, a, b, wins, draws, losses, checked, repeats, pool_repeats
		FROM tournaments t CROSS JOIN pair_totals x ON x.tournament = t.id WHERE `+scope.tournaments, []any{scope.id},
		&tournament, &key.a, &key.b, &v.Wins, &v.Draws, &v.Losses, &v.checked, &v.repeats, &v.poolRepeats) {
		a, keptA := rowOf[entrantKey{tournament, key.a}]
		b, keptB := rowOf[entrantKey{tournament, key.b}]
		if !keptA || !keptB || a == b {
			continue
		}
		pair := entry(t.pairs, pairKey{a, b})
		inTournament, inPool := v.distinct()
		pair.add(v.Record)
		pair.newToPool += inPool
		pair.mostInOne = max(pair.mostInOne, inTournament)
	}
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
