// Package leaderboard keeps tournaments, matches, replays and ratings in one SQLite
// file, and answers questions about them.
//
// A [Recorder] writes a tournament's matches along with running totals. Standings are
// fitted from those totals, so they cost the same after ten matches as after a million.
package leaderboard

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // registers the driver
)

// ErrNotFound is wrapped by errors about a database, tournament, bot or match that does not exist.
var ErrNotFound = errors.New("not found")

// notFoundError reads as its message alone, and counts as [ErrNotFound].
type notFoundError string

func (e notFoundError) Error() string { return string(e) }
func (notFoundError) Unwrap() error   { return ErrNotFound }

func notFound(format string, args ...any) error { return notFoundError(fmt.Sprintf(format, args...)) }

// Ledger is an open database. It is safe for concurrent use, also by several processes.
type Ledger struct {
	// path is absolute and free of links, so that all who share the file agree on its locks.
	path string
	// Writes queue for one connection; reads have a pool, and never wait for a write.
	writer, reader *sql.DB
}

const (
	// An immediate transaction waits its turn at the start, where a deferred one can fail midway.
	// On macOS only fullfsync gets a commit past the disk's cache.
	writerOptions = "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)" +
		"&_pragma=foreign_keys(1)&_pragma=journal_size_limit(33554432)"
	readerOptions = "_pragma=query_only(1)"
	maxReaders    = 8
	// busyTimeoutMS is the longest wait for another process's write.
	busyTimeoutMS = 30_000
)

// Open opens the database at path, creating or upgrading it as needed. A file that
// belongs to another program, or to a newer botarena, is refused and left as it is.
func Open(ctx context.Context, path string) (*Ledger, error) {
	if err := create(ctx, path); err != nil {
		return nil, fmt.Errorf("cannot create the database %s: %w", path, err)
	}
	return open(ctx, path, true)
}

// OpenExisting is like [Open], but never creates a database.
func OpenExisting(ctx context.Context, path string) (*Ledger, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, notFound("there is no database at %s; run a tournament first, or give the path of another", path)
	}
	return open(ctx, path, false)
}

// create makes an empty file that only its owner can read, unless there is one.
func create(ctx context.Context, path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return err
	}
	// Closing a handle drops every lock that this process has on the file, so nobody
	// may start to set it up until ours is closed.
	release, err := awaitLock(ctx, path+setupLock)
	if err != nil {
		return err
	}
	defer release()
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func open(ctx context.Context, path string, initialise bool) (*Ledger, error) {
	l, err := connect(path)
	if err == nil {
		if err = l.migrate(ctx, initialise); err == nil {
			return l, nil
		}
		l.Close()
	}
	return nil, fmt.Errorf("cannot use %s as the database: %w", path, err)
}

// connect prepares the connection pools, which touch the file only when first used.
func connect(path string) (l *Ledger, err error) {
	l = &Ledger{}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if l.path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, err
	}
	if info, err := os.Stat(l.path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(l.path), "/"),
		RawQuery: fmt.Sprintf("mode=rw&_pragma=busy_timeout(%d)&", busyTimeoutMS),
	}
	if l.writer, err = sql.Open("sqlite", uri.String()+writerOptions); err != nil {
		return nil, err
	}
	if l.reader, err = sql.Open("sqlite", uri.String()+readerOptions); err != nil {
		return nil, errors.Join(err, l.writer.Close())
	}
	l.writer.SetMaxOpenConns(1)
	l.reader.SetMaxOpenConns(maxReaders)
	l.reader.SetMaxIdleConns(maxReaders)
	return l, nil
}

// Close closes the database. It does not release claims.
func (l *Ledger) Close() error {
	return errors.Join(l.reader.Close(), l.writer.Close())
}

// Secret returns 32 random bytes that are drawn once for each database.
func (l *Ledger) Secret(ctx context.Context) ([]byte, error) {
	secret := make([]byte, 32)
	rand.Read(secret)
	err := transact(ctx, l.writer, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO secrets VALUES ('master', ?)`, secret); err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `SELECT value FROM secrets WHERE name = 'master'`).Scan(&secret)
	})
	if err != nil {
		return nil, fmt.Errorf("reading the database's secret: %w", err)
	}
	return secret, nil
}
