package leaderboard

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"modernc.org/sqlite"
)

const (
	// An immediate transaction waits its turn at the start, where a deferred one can fail midway.
	// On macOS only fullfsync gets a commit past the disk's cache.
	writerOptions = "mode=rw&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)" +
		"&_pragma=foreign_keys(1)&_pragma=journal_size_limit(33554432)"
	readerOptions = "mode=rw&_pragma=query_only(1)"
	// plainOptions leave the file in the journal mode that it has.
	plainOptions = "mode=rw"
	// mainFileOptions read the file alone, with no lock and without its write-ahead log.
	mainFileOptions = "mode=ro&immutable=1"
	maxReaders      = 8
	// A reader's cache of pages grows to 4 MB, outside Go's heap, and is freed only by closing it.
	readerIdleTime = time.Minute
	// busyTimeoutMS is the longest wait for another process's write.
	busyTimeoutMS = 30_000
)

// connections is a pool of connections to a ledger's file.
type connections struct {
	*sql.DB
	files  *fileGuard
	writes bool
	// refusal, if set, is the error of every transaction.
	refusal error
}

// connect prepares the connection pools, which touch the file only when first used.
func connect(path string) (*Ledger, error) {
	path, err := resolve(path)
	if err != nil {
		return nil, err
	}
	l := &Ledger{path: path, files: &fileGuard{path: path}, closed: make(chan struct{})}
	l.writer, err = l.newConnections(writerOptions, 1)
	if err != nil {
		return nil, err
	}
	l.writer.writes = true
	l.reader, err = l.newConnections(readerOptions, maxReaders)
	if err != nil {
		return nil, errors.Join(err, l.writer.Close())
	}
	l.reader.SetConnMaxIdleTime(readerIdleTime)
	return l, nil
}

// resolve returns the absolute path of a file, free of links.
func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", errors.New("it is not a file")
	}
	return filepath.EvalSymlinks(path)
}

func (l *Ledger) newConnections(options string, most int) (*connections, error) {
	connector, err := sqlite.NewConnector(dataSource(l.path, options))
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(guardedConnector{connector, l.files})
	db.SetMaxOpenConns(most)
	db.SetMaxIdleConns(most)
	return &connections{DB: db, files: l.files}, nil
}

// guardedConnector opens no connection to a file that has taken the database's name.
type guardedConnector struct {
	driver.Connector
	files *fileGuard
}

func (c guardedConnector) Connect(ctx context.Context) (driver.Conn, error) {
	if err := c.files.check(); err != nil {
		return nil, err
	}
	return c.Connector.Connect(ctx)
}

func dataSource(path, options string) string {
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: fmt.Sprintf("_pragma=busy_timeout(%d)&%s", busyTimeoutMS, options),
	}
	return uri.String()
}

// withConnection calls use with a connection of its own to the file at an absolute path.
func withConnection(ctx context.Context, path, options string, use func(*sql.Conn) error) error {
	db, err := sql.Open("sqlite", dataSource(path, options))
	if err != nil {
		return err
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return errors.Join(err, db.Close())
	}
	return errors.Join(use(conn), conn.Close(), db.Close())
}

// hasCode reports whether SQLite failed with one of these primary result codes.
func hasCode(err error, codes ...int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(codes, failure.Code()&0xff)
}
