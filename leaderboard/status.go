package leaderboard

import "context"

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
func (l *Ledger) Status(ctx context.Context, s Summary) (status Status, err error) {
	if s.Finished {
		return Finished, nil
	}
	claimed, err := l.claimed(s.Name)
	if err != nil || !claimed {
		return Stopped, err
	}
	// A claim is on a name, and its holder plays the latest run.
	err = l.get(ctx, "a tournament's status", ErrNotFound,
		`SELECT CASE WHEN run != ? THEN 'stopped' WHEN paused THEN 'paused' ELSE 'running' END
		FROM tournaments WHERE name = ? ORDER BY run DESC LIMIT 1`, []any{s.Run, s.Name}, &status)
	return status, err
}
