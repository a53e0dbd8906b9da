package leaderboard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// pruneBatch matches go in one transaction, so that a running tournament never waits long.
const pruneBatch = 256

// Pruning says what to remove of one tournament. Results and ratings always stay.
type Pruning struct {
	// Keep is how many of the newest matches are left whole.
	Keep int64
	// LogsOnly removes each match's journal, with the bots' logs and times, and leaves its moves.
	LogsOnly bool
	// DryRun only counts.
	DryRun bool
}

// Pruned says whether a match that was read with its replay has lost it to [Ledger.Prune].
func (m *Match) Pruned() bool { return m.Ticks > 0 && len(m.Replay) == 0 }

// JournalPruned says the same of its journal. A match with no time or fault to record never had one.
func (m *Match) JournalPruned() bool {
	return len(m.Journal) == 0 && slices.ContainsFunc(m.Seats, func(s Seat) bool { return s.Slowest > 0 || s.Fault != "" })
}

// Prune removes replays and logs, and returns from how many matches and how many bytes.
// The file does not shrink, but new matches take the room; see [Ledger.Compact].
func (l *Ledger) Prune(ctx context.Context, t *Tournament, pruning Pruning) (matches, bytes int64, err error) {
	var newest int64
	err = l.get(ctx, "matches", nil, `SELECT id FROM matches WHERE id > ? AND id < ? ORDER BY id DESC LIMIT 1 OFFSET ?`,
		[]any{t.matchID(0), t.matchID(matchSpan), max(pruning.Keep, 0)}, &newest)
	for after := t.matchID(0); err == nil; {
		var batch []prunable
		batch, err = list(ctx, l, "replays", func(row *prunable) []any { return []any{&row.id, &row.bytes} },
			`SELECT id, coalesce(length(journal), 0) + iif(?, 0, coalesce(length(replay), 0)) AS bytes
			FROM replays WHERE id > ? AND id <= ? AND bytes > 0 ORDER BY id LIMIT ?`, pruning.LogsOnly, after, newest, pruneBatch)
		if err != nil || len(batch) == 0 {
			break
		}
		if !pruning.DryRun {
			began := time.Now()
			err = l.prune(ctx, batch, pruning.LogsOnly)
			// SQLite has no queue of writers, so others get in only while we stay out.
			time.Sleep(time.Since(began))
		}
		for _, row := range batch {
			matches, bytes, after = matches+1, bytes+row.bytes, row.id
		}
	}
	if err != nil {
		return 0, 0, fmt.Errorf("pruning %s: %w", t.Ref(), err)
	}
	return matches, bytes, nil
}

type prunable struct{ id, bytes int64 }

// prune deletes rows and adds them anew, since SQLite frees no page for a row that only shrinks.
func (l *Ledger) prune(ctx context.Context, batch []prunable, logsOnly bool) error {
	return transact(ctx, l.writer, func(s *statements) {
		kept := make([][]byte, len(batch))
		for i, row := range batch {
			s.get(`DELETE FROM replays WHERE id = ? RETURNING iif(?, replay, NULL)`, []any{row.id, logsOnly}, &kept[i])
		}
		for i, row := range batch {
			s.exec(`INSERT INTO replays VALUES (?, ?, NULL)`, row.id, kept[i])
		}
	})
}

// Compact gives the database's free room back to the disk. It needs room for a copy, and
// keeps every other writer waiting.
func (l *Ledger) Compact(ctx context.Context) error {
	err := cmp.Or(l.writer.refusal, l.files.check())
	if err == nil {
		_, err = l.writer.ExecContext(ctx, `VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`)
	}
	if err != nil {
		return fmt.Errorf("compacting the database: %w", err)
	}
	return nil
}
