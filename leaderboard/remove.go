package leaderboard

import "context"

// RemoveVoid removes the void matches, so that their numbers can be played again. Later
// matches stay, and are settled again once the gaps are filled.
func (r *Recorder) RemoveVoid(ctx context.Context) error { return r.remove(ctx, 1, `void != ''`) }

// RemoveFrom removes the matches with a number and all higher ones.
func (r *Recorder) RemoveFrom(ctx context.Context, number int64) error {
	return r.remove(ctx, number, `true`)
}

// remove deletes the matches, from a number on, that meet an SQL condition. Running Elo and
// repeats depend on order and cannot be undone, so the rest are counted again.
func (r *Recorder) remove(ctx context.Context, from int64, condition string) error {
	r.committing.Lock()
	defer r.committing.Unlock()
	t := r.tournament
	err := r.ledger.write(ctx, "removing matches of "+t.Ref(), func(s *statements) {
		numbers := collect(s, column[int64], `SELECT id - ? FROM matches WHERE id >= ? AND id < ? AND `+condition+` ORDER BY id`,
			t.matchID(0), t.matchID(from), t.matchID(matchSpan))
		if len(numbers) == 0 {
			return
		}
		deleteMatches(s, &t, numbers)
		s.get(`UPDATE tournaments SET settled = min(settled, ?) WHERE id = ? RETURNING settled`, []any{numbers[0] - 1, t.ID}, &t.Settled)
		s.exec(`DELETE FROM places WHERE tournament = ?`, t.ID)
		recount(s, &t)
		r.load(s)
	})
	if err != nil {
		r.state = nil
	}
	return err
}

// deleteMatches deletes matches with their replays and tags, and takes them off the tournament's counts.
func deleteMatches(s *statements, t *Tournament, numbers []int64) {
	removed, tags := newTotals(), tagIndex{}
	for _, number := range numbers {
		m := readMatch(s, t, number, false)
		removed.add(&m, t)
		tags.add(&m)
		s.exec(`DELETE FROM matches WHERE id = ?`, t.matchID(number))
		s.exec(`DELETE FROM replays WHERE id = ?`, t.matchID(number))
	}
	for key, set := range tags {
		s.exec(`UPDATE match_tags SET bits = bits & ~? WHERE tournament = ? AND entrant = ? AND tag = ? AND block = ?`,
			int64(set), t.ID, key.entrant, key.name, key.block)
	}
	s.exec(`UPDATE tournaments SET played = played - ?, void = void - ?, moves = moves - ? WHERE id = ?`, len(numbers), removed.void, removed.moves, t.ID)
}
