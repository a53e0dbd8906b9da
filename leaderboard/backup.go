package leaderboard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// IsFull says whether an error comes from a database that has no room to grow.
func IsFull(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code() == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_SHMSIZE)
}

// Ping reads from the database, to see that it can be.
func (l *Ledger) Ping(ctx context.Context) error {
	var tournaments int64
	return l.reader.QueryRowContext(ctx, `SELECT count(*) FROM tournaments`).Scan(&tournaments)
}

// Size returns the bytes that the database takes, and how many of them are free for reuse.
func (l *Ledger) Size(ctx context.Context) (total, free int64, err error) {
	err = l.reader.QueryRowContext(ctx, `SELECT page_count * page_size, freelist_count * page_size
		FROM pragma_page_count, pragma_page_size, pragma_freelist_count`).Scan(&total, &free)
	return total, free, err
}

// Backup writes the database, as it is at one moment, to a new file that only its owner can
// read. It holds up no writer. The file appears whole and checked, or not at all.
func (l *Ledger) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s already exists; choose another name", path)
	}
	// SQLite would apply what another database has left there to this one.
	if _, err := os.Lstat(path + "-wal"); err == nil {
		return fmt.Errorf("%s-wal is left from another database; move it away, or choose another name", path)
	}
	if err := l.backup(ctx, path); err != nil {
		return fmt.Errorf("backing up to %s: %w", path, err)
	}
	return nil
}

func (l *Ledger) backup(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-")
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no folder %s; make it first", filepath.Dir(path))
	} else if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	// Readers may not even write a copy, and the one writer has other work.
	source, err := connect(l.path)
	if err != nil {
		return err
	}
	defer source.Close()
	if _, err := source.writer.ExecContext(ctx, `VACUUM INTO ?`, partial.Name()); err != nil {
		return err
	}
	if err := errors.Join(checkCopy(ctx, partial.Name()), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}

// checkCopy also puts the copy in the journal mode that lets it be read while it is written.
func checkCopy(ctx context.Context, path string) error {
	copied, err := connect(path)
	if err != nil {
		return err
	}
	var verdict string
	if err = copied.writer.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&verdict); err == nil && verdict != "ok" {
		err = fmt.Errorf("the copy is damaged: %s", verdict)
	}
	return errors.Join(err, copied.Close())
}
