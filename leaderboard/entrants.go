package leaderboard

import (
	"context"
	"slices"

	"github.com/botarena/botarena/leaderboard/rating"
)

// State is an entrant's standing on a ladder. In any other tournament it is Active.
type State int

// The states are stored, and the view "standings" relies on their order.
const (
	Active State = iota
	// Disabled plays no more, and keeps its line in the standings.
	Disabled
	// Disqualified has no line, and its matches count in nobody's fitted Elo, here or in the pool.
	Disqualified
	// Replaced is an old version, which counts only in the pool's standings.
	Replaced
)

// Listed reports whether an entrant in this state has a line in its tournament's standings.
func (s State) Listed() bool { return s < Disqualified }

// isListed is [State.Listed] as an SQL condition on a row of entrants.
const isListed = `state < 2`

func insertEntrant(s *statements, tournament int64, index int, e Entrant) {
	var bot int64
	s.get(`INSERT INTO bots (name, version, same_as) VALUES (?1, ?2, (SELECT coalesce(same_as, id) FROM bots WHERE name = ?3 AND version = ?2))
		ON CONFLICT DO UPDATE SET name = name RETURNING id`, []any{e.Name, e.Version, e.Origin}, &bot)
	s.exec(`INSERT INTO entrants VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET state = excluded.state`,
		tournament, index, bot, e.Kind, string(e.Manifest), int(e.State))
}

// Amend stores a ladder's entrants and whether it is paused. The entrants must be the
// stored ones, in any state, and then any new ones. It may not overlap the recorder's other calls.
func (r *Recorder) Amend(ctx context.Context, entrants []Entrant, paused bool) error {
	t := &r.tournament
	err := r.ledger.write(ctx, "changing the bots of "+t.Ref(), func(s *statements) {
		for i, e := range entrants {
			if i >= len(t.Entrants) || e.State != t.Entrants[i].State {
				insertEntrant(s, t.ID, i, e)
			}
		}
		s.exec(`UPDATE tournaments SET paused = ? WHERE id = ?`, paused, t.ID)
	})
	if err == nil {
		t.Entrants, r.state = slices.Clone(entrants), nil
	}
	return err
}

// Pairs returns the results among the tournament's listed entrants, by their index.
func (l *Ledger) Pairs(ctx context.Context, t *Tournament) (pairs []rating.Pair, err error) {
	err = l.read(ctx, "the results of "+t.Ref(), func(s *statements) {
		table := tallyTournament(s, t)
		pairs = table.ratingPairs()
		for i, pair := range pairs {
			pairs[i].A, pairs[i].B = table.entrants[pair.A], table.entrants[pair.B]
		}
	})
	return pairs, err
}
