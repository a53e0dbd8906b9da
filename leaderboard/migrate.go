package leaderboard

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// applicationID is "BotA", and marks a SQLite file as ours.
const applicationID = 0x426f7441

// firstWithFileID is the first schema whose files have an id; see [setFileID].
const firstWithFileID = 3

// migrate brings the schema up to date. An empty file is set up only if initialise is set.
func (l *Ledger) migrate(ctx context.Context, initialise bool) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, l.writer.DB, files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	latest := sources[len(sources)-1].Version
	version, err := l.schemaVersion(ctx, latest)
	if err != nil {
		return err
	}
	if version == latest {
		// Switching a restored backup to a write-ahead log does not wait for others, so it too needs the lock.
		var stale, logged bool
		err := l.reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM pools WHERE stale), journal_mode = 'wal' FROM pragma_journal_mode`).Scan(&stale, &logged)
		if err != nil || !stale && (logged || !initialise) {
			return err
		}
	}

	release, err := awaitLock(ctx, l.path+setupLock)
	if err != nil {
		return err
	}
	defer release()
	// Whoever held the lock may have done the work.
	version, err = l.schemaVersion(ctx, latest)
	if err != nil {
		return err
	}
	if version == 0 && !initialise {
		return notFound("it is empty; run a tournament first")
	}
	if _, err := l.writer.ExecContext(ctx, fmt.Sprint("PRAGMA application_id = ", applicationID)); err != nil {
		return err
	}
	// Another process may have the database open, and knows it by its id.
	if version < firstWithFileID {
		if _, err := l.writer.ExecContext(ctx, setFileID()); err != nil {
			return err
		}
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	if err := l.rebuild(ctx); err != nil {
		return err
	}
	// This puts the id in the main file, where the guard looks for it.
	_, err = l.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`)
	return err
}

// schemaVersion returns the last migration applied, or an error if the file is not for us to use.
func (l *Ledger) schemaVersion(ctx context.Context, latest int64) (version int64, err error) {
	err = transact(ctx, l.reader, func(s *statements) {
		var owner, objects, versioned int64
		s.get(`SELECT (SELECT application_id FROM pragma_application_id), count(*), count(*) FILTER (WHERE name = ?) FROM sqlite_schema`,
			[]any{goose.DefaultTablename}, &owner, &objects, &versioned)
		if owner != applicationID && (owner != 0 || objects > 0) {
			s.fail(errors.New("it belongs to another program; choose another file"))
		} else if versioned > 0 {
			s.get(`SELECT max(version_id) FROM `+goose.DefaultTablename, nil, &version)
		}
	})
	if version > latest {
		err = fmt.Errorf("a newer botarena wrote it (schema %d; this one knows %d); upgrade botarena or choose another file", version, latest)
	}
	return version, err
}
