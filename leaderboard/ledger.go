// Package leaderboard keeps tournaments, matches, replays and ratings in one SQLite
// file, and answers questions about them.
//
// A [Recorder] writes a tournament's matches along with running totals. Standings are
// fitted from those totals, so they cost the same after ten matches as after a million.
package leaderboard

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/botarena/botarena/internal/choice"
)

// ErrNotFound is wrapped by errors about a database, tournament, bot or match that does not exist.
var ErrNotFound = errors.New("not found")

// notFoundError reads as its message alone, and counts as [ErrNotFound].
type notFoundError string

func (e notFoundError) Error() string { return string(e) }
func (notFoundError) Unwrap() error   { return ErrNotFound }

func notFound(format string, args ...any) error { return notFoundError(fmt.Sprintf(format, args...)) }

// choices lists names for a message.
func choices(names []string) string { return choice.List(names, 20) }

// Ledger is an open database. It is safe for concurrent use, also by several processes.
type Ledger struct {
	// path is absolute and free of links, so that all who share the file agree on its locks.
	path string
	// Writes queue for one connection; reads have a pool, and never wait for a write.
	writer, reader *connections
	files          *fileGuard
	// temporary is the folder of the copy that is read in place of a read-only database, or "".
	temporary string
	closed    chan struct{}
	closing   sync.Once
}

// Open opens the database at path, creating or upgrading it as needed. A file that
// belongs to another program, or to a newer botarena, is refused and left as it is.
func Open(ctx context.Context, path string) (*Ledger, error) {
	if err := create(ctx, path); err != nil {
		return nil, fmt.Errorf("cannot create the database %s: %w", path, err)
	}
	l, err := open(ctx, path, true)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the database: %w", path, err)
	}
	return l, nil
}

// OpenExisting is like [Open], but never creates a database. It also reads one in a read-only folder.
func OpenExisting(ctx context.Context, path string) (*Ledger, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, notFound("there is no database at %s; run a tournament first, or give the path of another", path)
	}
	l, err := open(ctx, path, false)
	if isReadOnly(err) {
		l, err = openCopy(ctx, path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the database: %w", path, err)
	}
	return l, nil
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
	if err != nil {
		return nil, err
	}
	err = l.migrate(ctx, initialise)
	if err == nil {
		err = l.files.start(ctx)
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Close closes the database. It does not release claims.
func (l *Ledger) Close() (err error) {
	l.closing.Do(func() {
		close(l.closed)
		// This is the last chance to save a database that has been displaced.
		displaced := l.files.check()
		err = errors.Join(displaced, l.files.close(l.reader, l.writer), os.RemoveAll(l.temporary))
	})
	return err
}

// Secret returns 32 random bytes that are drawn once for each database.
func (l *Ledger) Secret(ctx context.Context) ([]byte, error) {
	secret := make([]byte, 32)
	rand.Read(secret)
	err := l.write(ctx, "reading the database's secret", func(s *statements) {
		s.exec(`INSERT OR IGNORE INTO secrets VALUES ('master', ?)`, secret)
		s.get(`SELECT value FROM secrets WHERE name = 'master'`, nil, &secret)
	})
	return secret, err
}
