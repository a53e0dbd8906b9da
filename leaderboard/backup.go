package leaderboard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Backup writes the database, as it is at one moment, to a new file that only its owner can
// read. It holds up no writer. The file appears whole and checked, or not at all.
func (l *Ledger) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s already exists; choose another name", path)
	}
	// SQLite would apply what another database has left there to this one.
	if log, err := os.Lstat(path + "-wal"); err == nil && log.Size() > 0 {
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
	if err := l.files.check(); err != nil {
		return err
	}
	// Readers may not even write a copy, and the one writer has other work.
	return withConnection(ctx, l.path, plainOptions, func(source *sql.Conn) error {
		return writeCopy(ctx, source, path, func(copied *os.File) (string, error) {
			return path, withConnection(ctx, copied.Name(), plainOptions, func(conn *sql.Conn) error {
				_, err := conn.ExecContext(ctx, setFileID())
				return err
			})
		})
	})
}

// writeCopy copies a database to a temporary file beside path, and checks it. Then finish
// has the copy and returns its name. The copy has no write-ahead log, so it can be read
// where nothing can be written.
func writeCopy(ctx context.Context, source *sql.Conn, path string, finish func(*os.File) (string, error)) error {
	dir := filepath.Dir(path)
	partial, err := os.CreateTemp(dir, filepath.Base(path)+".partial-")
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no folder %s; make it first", dir)
	} else if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	if _, err := source.ExecContext(ctx, `VACUUM INTO ?`, partial.Name()); err != nil {
		return err
	}
	if err := checkCopy(ctx, partial.Name()); err != nil {
		return err
	}
	name, err := finish(partial)
	if err != nil {
		return err
	}
	if err := errors.Join(partial.Sync(), partial.Close()); err != nil {
		return err
	}
	if err := os.Rename(partial.Name(), name); err != nil {
		return err
	}
	return syncFolder(dir)
}

func checkCopy(ctx context.Context, path string) error {
	return withConnection(ctx, path, mainFileOptions, func(conn *sql.Conn) error {
		var verdict string
		err := conn.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&verdict)
		if err == nil && verdict != "ok" {
			return fmt.Errorf("the copy is damaged: %s", verdict)
		}
		return err
	})
}

// syncFolder makes a new name outlast a power cut. Windows has no such call.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
