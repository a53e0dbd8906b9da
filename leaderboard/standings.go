package leaderboard

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/botarena/botarena/leaderboard/rating"
)

// Standings is the table of a tournament or of a pool.
type Standings struct {
	Name    string `json:"name"`
	Run     int    `json:"run"`
	Planned int64  `json:"planned"`
	// Matches counts every stored match, the Void ones too.
	Matches  int64 `json:"matches"`
	Void     int64 `json:"void"`
	Moves    int64 `json:"moves"`
	Finished bool  `json:"finished"`
	Rows     []Row `json:"standings"`
	// Endless is as in [Summary].
	Endless bool `json:"-"`
	// Cross[i][j] says how often Rows[i] finished before, level with and after Rows[j], if they met.
	Cross []map[int]Record `json:"-"`
	// Notes says, in sentences, what a reader must know to trust the table.
	Notes []string `json:"notes,omitempty"`

	// repeatsGuessed is as in [tally].
	repeatsGuessed bool
}

// Row is one bot's line in the standings. Void matches count in none of its numbers.
type Row struct {
	// Rank goes by Elo, and equal Elo shares a rank. It is 0 for a line that is not
	// [Row.Rated], and for a person among bots.
	Rank    int    `json:"rank"`
	Name    string `json:"name"`
	Version string `json:"version"`
	// Person marks the line of someone who plays by hand.
	Person bool  `json:"person,omitempty"`
	Played int64 `json:"played"`
	// A win is sole first place, and a draw is shared first place.
	Wins   int64 `json:"wins"`
	Draws  int64 `json:"draws"`
	Losses int64 `json:"losses"`
	// Points gives each match the share of opponents beaten, counting those drawn with as half.
	Points float64 `json:"points"`
	// Elo is the fitted rating, with its 95% interval, to a tenth of a point.
	Elo     float64 `json:"elo"`
	EloLow  float64 `json:"elo_low"`
	EloHigh float64 `json:"elo_high"`
	// RunningElo is kept for each tournament, so it is 0 in a pool's standings.
	RunningElo float64 `json:"running_elo"`
	// Unbeaten, Winless and Group are as in [rating.Rating].
	Unbeaten bool `json:"unbeaten"`
	Winless  bool `json:"winless"`
	Group    int  `json:"group"`
	// These count the matches with each kind of fault.
	Timeouts int64 `json:"timeouts"`
	Crashes  int64 `json:"crashes"`
	Invalid  int64 `json:"invalid"`
	NoShows  int64 `json:"no_shows"`

	// Seats holds the bot's results in each seat.
	Seats []SeatRecord `json:"-"`
	// Moves counts the bot's turns, and Misses those without a valid answer in time.
	Moves  int64 `json:"-"`
	Misses int64 `json:"-"`
	// Think is the time taken over all answers, and Slowest that over the slowest.
	Think   time.Duration `json:"-"`
	Slowest time.Duration `json:"-"`
}

// Rated reports whether any result bears on the line's Elo. Other lines come last.
func (r *Row) Rated() bool { return r.Group != 0 }

// OpenAbove reports whether the bot won every match, so that results put no upper limit on its Elo.
func (r *Row) OpenAbove() bool { return r.Unbeaten && r.Draws == 0 }

// OpenBelow reports whether the bot scored no points, so that results put no lower limit on its Elo.
func (r *Row) OpenBelow() bool { return r.Winless && r.Points == 0 }

// SeatRecord is a bot's results in one seat.
type SeatRecord struct {
	Record
	Points float64 `json:"points"`
}

// Standings returns the tournament's table as it is now, with the Elo fitted afresh.
func (l *Ledger) Standings(ctx context.Context, t *Tournament) (*Standings, error) {
	s := &Standings{Name: t.Name, Run: t.Run}
	var table *tally
	var tuning bool
	err := l.read(ctx, "the standings of "+t.Ref(), func(db *statements) {
		db.get(`SELECT planned, played, void, moves, finished IS NOT NULL, `+isEndless+`, `+isTuning+` FROM tournaments t WHERE id = ?`,
			[]any{t.ID}, &s.Planned, &s.Matches, &s.Void, &s.Moves, &s.Finished, &s.Endless, &tuning)
		table = tallyTournament(db, t)
		running := readRunningElo(db, t)
		for i := 0; db.err == nil && i < len(table.rows); i++ {
			table.rows[i].RunningElo = round(running[table.entrants[i]], 10)
		}
	})
	if err != nil {
		return nil, err
	}
	s.fill(table)
	if tuning {
		s.Notes = append(s.Notes, "The tuned bot's line adds up all its candidates, seat by seat. These matches count on no leaderboard.")
	}
	return s, nil
}

// MaxPoolBots is the most bot versions that a pool's standings hold: those that entered a tournament last.
const MaxPoolBots = 1000

// PoolStandings returns one table for all tournaments of a pool, with a row for each
// version of each bot. Its Name is the game's, and its Run is 0.
func (l *Ledger) PoolStandings(ctx context.Context, pool Pool) (*Standings, error) {
	s := &Standings{Name: pool.Game}
	var table *tally
	err := l.read(ctx, "the standings of "+pool.Game, func(db *statements) {
		var id int64
		db.get(`SELECT p.id, coalesce(sum(planned), 0), coalesce(sum(played), 0), coalesce(sum(void), 0),
				coalesce(sum(moves), 0), min(t.id IS NULL OR finished IS NOT NULL)
			FROM pools p LEFT JOIN tournaments t ON t.pool = p.id AND NOT `+isTuning+` WHERE (`+poolColumns+`) = (?, ?, ?, ?, ?, ?, ?, ?) GROUP BY p.id`,
			pool.values(), &id, &s.Planned, &s.Matches, &s.Void, &s.Moves, &s.Finished)
		db.ifNoRow(notFound("no tournament of %s has these options and limits", pool.Game))
		table = tallyPool(db, id, pool)
	})
	if err != nil {
		return nil, err
	}
	s.fill(table)
	return s, nil
}

func (s *Standings) fill(t *tally) {
	s.Rows, s.repeatsGuessed = t.rows, t.guessed
	s.Rate(t.ratingPairs(), rating.Options{Seats: t.players, FirstSeatIsA: true}, rating.Mean)
	if slices.ContainsFunc(s.Rows, func(r Row) bool { return r.Person && r.Played > 0 }) && s.hasBots() {
		s.Notes = append(s.Notes, "A match with a person rates only the person: it moves no bot's Elo.")
	}
	if t.omitted > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("The oldest bot versions are left out (%d of them).", t.omitted))
	}
}
