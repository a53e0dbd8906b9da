package leaderboard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// ErrDisplaced is wrapped by the error of a [Ledger] whose file was removed, moved or replaced
// while it was open. The error says where the results are now, and every later call returns it.
var ErrDisplaced = errors.New("removed, moved or replaced while it was in use")

// watchEvery is how often [Ledger.Watch] looks at the files.
const watchEvery = time.Second

// Watch returns the [ErrDisplaced] error as soon as there is one, or nil once the ledger is
// closed. Every write checks the files too, so only a program that may sit idle needs it.
func (l *Ledger) Watch() error {
	for tick := time.Tick(watchEvery); ; {
		select {
		case <-l.closed:
			return nil
		case <-tick:
		}
		if err := l.files.check(); err != nil {
			return err
		}
	}
}

// fileGuard notices that a path no longer leads to the database that was opened. SQLite does not:
// it goes on writing to files that nobody can open again.
type fileGuard struct {
	path    string
	failure atomic.Pointer[error]

	mutex sync.Mutex
	// conn keeps the files open, so that their data can be saved. It is nil before start and after close.
	conn *sql.Conn
	db   *sql.DB
	// seen holds each file, by the suffix of its name, as it last was.
	seen map[string]fs.FileInfo
	// id is the database's, and mainID that of its main file, which has it only after a checkpoint.
	id, mainID  int64
	overwritten bool
}

// setFileID returns SQL that gives a database a random id, to tell it from one that is copied over it.
func setFileID() string { return fmt.Sprint("PRAGMA user_version = ", 1+rand.Int32N(1<<31-1)) }

func (g *fileGuard) start(ctx context.Context) error {
	db, err := sql.Open("sqlite", dataSource(g.path, plainOptions))
	if err != nil {
		return err
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return errors.Join(err, db.Close())
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.db, g.conn, g.seen = db, conn, map[string]fs.FileInfo{}
	_, err = g.displacedFile()
	return err
}

// err returns what an earlier check found.
func (g *fileGuard) err() error {
	if failure := g.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// check looks at the files. The first time that one is displaced, it saves the data.
func (g *fileGuard) check() error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.conn == nil || g.err() != nil {
		return g.err()
	}
	displaced, err := g.displacedFile()
	if displaced == "" {
		return err
	}
	err = fmt.Errorf("%s was %w. %s", displaced, ErrDisplaced, g.rescue(displaced))
	g.failure.Store(&err)
	return err
}

// displacedFile returns the path of the first file that is not the one opened, or "".
func (g *fileGuard) displacedFile() (string, error) {
	for _, suffix := range [...]string{"", "-wal", "-shm"} {
		before := g.seen[suffix]
		now, err := os.Stat(g.path + suffix)
		missing := errors.Is(err, fs.ErrNotExist)
		switch {
		case missing && before == nil:
			// A backup has no log until it is written to.
			continue
		case missing, err == nil && before != nil && !isSameOpenFile(before, now):
			return g.path + suffix, nil
		case err != nil:
			return "", err
		case before == nil:
			now, err = g.hold(suffix)
		case suffix == "" && (now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())):
			g.overwritten, err = g.isOverwritten()
			if g.overwritten {
				return g.path, nil
			}
			if hasCode(err, sqlite3.SQLITE_CORRUPT) {
				// A checkpoint or a copy is halfway. The next check looks again.
				continue
			}
		}
		if err != nil {
			return "", err
		}
		g.seen[suffix] = now
	}
	return "", nil
}

// isSameOpenFile compares what a path led to when SQLite had it open with what it leads to now.
func isSameOpenFile(before, now fs.FileInfo) bool {
	// Windows lets nobody move an open database. SameFile would have to open it there, which can be refused.
	return runtime.GOOS == "windows" || os.SameFile(before, now)
}

// hold reads from the database, after which SQLite keeps all its files open and in place.
func (g *fileGuard) hold(suffix string) (fs.FileInfo, error) {
	if err := g.conn.QueryRowContext(context.Background(), `PRAGMA user_version`).Scan(&g.id); err != nil {
		return nil, err
	}
	if suffix == "" {
		// An error leaves 0, which is what a file has before its first checkpoint.
		g.mainID, _ = g.readMainID()
	}
	return os.Stat(g.path + suffix)
}

// isOverwritten reports whether the main file now holds something other than our database.
func (g *fileGuard) isOverwritten() (bool, error) {
	id, err := g.readMainID()
	if err != nil {
		return hasCode(err, sqlite3.SQLITE_NOTADB), err
	}
	if id == g.id {
		g.mainID = id
	}
	return id != g.mainID, nil
}

// readMainID goes through SQLite, since closing a handle of our own would drop this process's locks.
func (g *fileGuard) readMainID() (id int64, err error) {
	ctx := context.Background()
	err = withConnection(ctx, g.path, mainFileOptions, func(conn *sql.Conn) error {
		return conn.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&id)
	})
	return id, err
}

// close closes the ledger's other connections, and then the guard's own.
func (g *fileGuard) close(others ...io.Closer) error {
	g.mutex.Lock()
	conn, overwritten := g.conn, g.overwritten
	g.conn = nil
	g.mutex.Unlock()
	var problems []error
	for _, other := range others {
		problems = append(problems, other.Close())
	}
	// The last connection to close writes the log into the file, which is now another database.
	if conn != nil && !overwritten {
		problems = append(problems, conn.Close(), g.db.Close())
	}
	return errors.Join(problems...)
}
