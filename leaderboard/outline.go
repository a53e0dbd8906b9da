package leaderboard

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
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
	err := transact(ctx, r.ledger.writer, func(tx *sql.Tx) error {
		s := newStatements(tx)
		s.exec(`UPDATE tournaments SET planned = ? WHERE id = ?`, outline.Planned, t.ID)
		s.exec(`REPLACE INTO structures VALUES (?, ?)`, t.ID, string(outline.Structure))
		for i, e := range t.Entrants {
			if rank, ok := outline.Ranks[e.Name]; ok {
				s.exec(`REPLACE INTO places VALUES (?, ?, ?)`, t.ID, i, rank)
			}
		}
		return s.err
	})
	if err != nil {
		return fmt.Errorf("storing the structure of %s: %w", t.Ref(), err)
	}
	return nil
}

// Extend gives a tournament settings that allow other numbers of matches, and makes it unfinished.
func (l *Ledger) Extend(ctx context.Context, t *Tournament, settings []byte, planned int64) error {
	err := l.write(ctx, "extending "+t.Ref(), func(s *statements) error {
		s.exec(`UPDATE tournaments SET settings = ?, planned = ?, finished = NULL WHERE id = ?`, string(settings), planned, t.ID)
		return nil
	})
	if err == nil {
		t.Settings, t.Planned, t.Finished = settings, planned, time.Time{}
	}
	return err
}

// Structure returns the JSON of the tournament's latest [Outline], or nil if it has had none.
func (l *Ledger) Structure(ctx context.Context, t *Tournament) (structure []byte, err error) {
	err = l.reader.QueryRowContext(ctx, `SELECT structure FROM structures WHERE tournament = ?`, t.ID).Scan(&structure)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, fmt.Errorf("reading the structure of %s: %w", t.Ref(), err)
	}
	return structure, nil
}

// Ranking returns a tournament's result: its [Ledger.Standings] in the order of the
// format's own ranking, if there is one, and with the format's status as the first note.
func (l *Ledger) Ranking(ctx context.Context, t *Tournament) (*Standings, error) {
	s, err := l.Standings(ctx, t)
	if err != nil {
		return nil, err
	}
	ranks, status := map[string]int{}, ""
	err = transact(ctx, l.reader, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `SELECT coalesce((SELECT structure ->> 'status' FROM structures WHERE tournament = ?), '')`, t.ID).Scan(&status)
		if err != nil {
			return err
		}
		return eachRow(ctx, tx, func(rows *sql.Rows) error {
			var name string
			var rank int
			err := rows.Scan(&name, &rank)
			ranks[name] = rank
			return err
		}, `SELECT b.name, p.rank FROM places p JOIN entrants e USING (tournament, entrant) JOIN bots b ON b.id = e.bot
			WHERE p.tournament = ?`, t.ID)
	})
	if err != nil {
		return nil, fmt.Errorf("reading the ranking of %s: %w", t.Ref(), err)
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
