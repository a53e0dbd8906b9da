package leaderboard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	sqlite3 "modernc.org/sqlite/lib"
)

// isReadOnly reports whether an error says that a database or its folder cannot be written to.
func isReadOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || hasCode(err, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
}

// openCopy reads a database that cannot be opened in place, because it would have to be upgraded
// or given a write-ahead log. It uses a temporary copy, which refuses writes since they would be lost.
func openCopy(ctx context.Context, path string) (*Ledger, error) {
	source, err := resolve(path)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "botarena-read-")
	if err != nil {
		return nil, err
	}
	options := mainFileOptions
	if log, err := os.Stat(source + "-wal"); err == nil && log.Size() > 0 {
		options = "mode=ro"
	}
	copied := filepath.Join(dir, filepath.Base(source))
	err = withConnection(ctx, source, options, func(conn *sql.Conn) error {
		_, err := conn.ExecContext(ctx, `VACUUM INTO ?`, copied)
		return err
	})
	var l *Ledger
	if err == nil {
		l, err = open(ctx, copied, false)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	l.temporary = dir
	l.writer.refusal = fmt.Errorf("%s or its folder is read-only", path)
	return l, nil
}
