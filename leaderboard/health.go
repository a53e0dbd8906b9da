package leaderboard

import (
	"cmp"
	"context"
	"errors"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// IsFull says whether an error comes from a database that has no room to grow.
func IsFull(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code() == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_SHMSIZE)
}

// Ping checks that the database is still in its place, and can be read.
func (l *Ledger) Ping(ctx context.Context) error {
	return cmp.Or(l.files.check(), l.get(ctx, "the database", nil, `SELECT count(*) FROM tournaments`, nil, new(int64)))
}

// Size returns the bytes that the database takes, and how many of them are free for reuse.
func (l *Ledger) Size(ctx context.Context) (total, free int64, err error) {
	err = l.reader.QueryRowContext(ctx, `SELECT page_count * page_size, freelist_count * page_size
		FROM pragma_page_count, pragma_page_size, pragma_freelist_count`).Scan(&total, &free)
	return total, free, err
}
