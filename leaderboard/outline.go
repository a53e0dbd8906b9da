package leaderboard

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// Outline is what a tournament's format makes of its results so far.
type Outline struct {
	// Planned is the total of matches to expect.
	Planned int64
	// Structure is JSON. The ledger looks only for a "status" in it.
	Structure []byte
	// Ranks holds each bot's rank by name, if the format has a ranking of its own.
	Ranks map[string]int
}

// Describe replaces the tournament's outline.
func (r *Recorder) Describe(ctx context.Context, outline Outline) error {
	t := &r.tournament
	return r.ledger.write(ctx, "storing the structure of "+t.Ref(), func(s *statements) {
		s.exec(`UPDATE tournaments SET planned = ? WHERE id = ?`, outline.Planned, t.ID)
		s.exec(`REPLACE INTO structures VALUES (?, ?)`, t.ID, string(outline.Structure))
		for i, e := range t.Entrants {
			if rank, ok := outline.Ranks[e.Name]; ok {
				s.exec(`REPLACE INTO places VALUES (?, ?, ?)`, t.ID, i, rank)
			}
		}
	})
}

// Extend gives a tournament settings that allow other numbers of matches, and makes it unfinished.
func (l *Ledger) Extend(ctx context.Context, t *Tournament, settings []byte, planned int64) error {
	err := l.write(ctx, "extending "+t.Ref(), func(s *statements) {
		s.exec(`UPDATE tournaments SET settings = ?, planned = ?, finished = NULL WHERE id = ?`, string(settings), planned, t.ID)
	})
	if err == nil {
		t.Settings, t.Planned, t.Finished = settings, planned, time.Time{}
	}
	return err
}

// Structure returns the JSON of the tournament's latest [Outline], or nil if it has had none.
func (l *Ledger) Structure(ctx context.Context, t *Tournament) (structure []byte, err error) {
	err = l.get(ctx, "the structure of "+t.Ref(), nil, `SELECT structure FROM structures WHERE tournament = ?`, []any{t.ID}, &structure)
	return structure, err
}

// Ranking returns a tournament's result: its [Ledger.Standings] in the order of the
// format's own ranking, if there is one, and with the format's status as the first note.
func (l *Ledger) Ranking(ctx context.Context, t *Tournament) (*Standings, error) {
	s, err := l.Standings(ctx, t)
	if err != nil {
		return nil, err
	}
	ranks, status := map[string]int{}, ""
	err = l.read(ctx, "the ranking of "+t.Ref(), func(s *statements) {
		s.get(`SELECT coalesce((SELECT structure ->> 'status' FROM structures WHERE tournament = ?), '')`, []any{t.ID}, &status)
		var name string
		var rank int
		for range s.rows(`SELECT b.name, p.rank FROM places p JOIN entrants e USING (tournament, entrant) JOIN bots b ON b.id = e.bot
			WHERE p.tournament = ?`, []any{t.ID}, &name, &rank) {
			ranks[name] = rank
		}
	})
	if err != nil {
		return nil, err
	}
	if len(ranks) > 0 {
		s.rerank(ranks)
		s.Notes = slices.Insert(s.Notes, 0, "Ranks are the format's own result, which can differ from the order by Elo.")
	}
	if status != "" {
		lead := "So far: "
		if s.Finished {
			lead = "Result: "
		}
		s.Notes = slices.Insert(s.Notes, 0, lead+strings.TrimSuffix(status, ".")+".")
	}
	return s, nil
}

func (s *Standings) rerank(ranks map[string]int) {
	for i := range s.Rows {
		s.Rows[i].Rank = ranks[s.Rows[i].Name]
	}
	s.sortRows(func(a, b *Row) int { return cmp.Or(trueFirst(a.Rank > 0, b.Rank > 0), cmp.Compare(a.Rank, b.Rank)) })
}
