package leaderboard

import (
	"context"
	"database/sql"
)

// Status says whether a tournament is being played.
type Status string

// A Stopped tournament is unfinished, and no process is playing it.
const (
	Running  Status = "running"
	Paused   Status = "paused"
	Stopped  Status = "stopped"
	Finished Status = "finished"
)

// Status returns the status of a tournament, whichever process plays it.
func (l *Ledger) Status(ctx context.Context, s Summary) (Status, error) {
	if s.Finished {
		return Finished, nil
	}
	claimed, err := l.claimed(s.Name)
	if err != nil || !claimed {
		return Stopped, err
	}
	// A claim is on a name, and its holder plays the latest run.
	found, err := list(ctx, l, "a tournament's status", func(rows *sql.Rows, status *Status) error { return rows.Scan(status) },
		`SELECT CASE WHEN run != ? THEN 'stopped' WHEN paused THEN 'paused' ELSE 'running' END
		FROM tournaments WHERE name = ? ORDER BY run DESC LIMIT 1`, s.Run, s.Name)
	return only(found, err, ErrNotFound)
}
