package leaderboard

import (
	"context"
	"fmt"
	"os"
)

const (
	// maxLogBytes is the size at which the write-ahead log is emptied by force.
	maxLogBytes = 32 << 20
	// readerWaitMS is how long that holds up writers for the reads under way.
	readerWaitMS = 100
)

// trimLog empties an overgrown write-ahead log. SQLite reuses the log only after a moment
// with no reader, which a busy site never has. A read that outlasts the wait, such as a
// backup, leaves the work to a later call.
func (l *Ledger) trimLog(ctx context.Context) error {
	if log, err := os.Stat(l.path + "-wal"); err != nil || log.Size() <= maxLogBytes {
		return nil //nolint:nilerr // With no log there is nothing to trim.
	}
	if err := l.files.check(); err != nil {
		return err
	}
	// The statements share a connection, and the last must not be cancelled.
	_, err := l.writer.ExecContext(context.WithoutCancel(ctx), fmt.Sprintf(
		`PRAGMA busy_timeout = %d; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = %d`, readerWaitMS, busyTimeoutMS))
	return err
}
