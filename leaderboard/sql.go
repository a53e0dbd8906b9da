package leaderboard

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
)

// transact runs work in one transaction, which on the reader is one snapshot. A write
// succeeds only if the file is in its place before and after, so that it can be read back.
func transact(ctx context.Context, db *connections, work func(*sql.Tx) error) error {
	check := db.files.err
	if db.writes {
		check = db.files.check
	}
	if err := cmp.Or(ctx.Err(), db.refusal, check()); err != nil {
		return err
	}
	err := runTransaction(ctx, db.DB, work)
	return cmp.Or(check(), err)
}

func runTransaction(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	// Were database/sql to watch ctx, it would roll back behind work's back and hide the cause.
	tx, err := db.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It fails only after a commit, or after the error being returned.
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// errEnough ends [eachRow] early, and is no failure.
var errEnough = errors.New("enough rows")

// eachRow runs a query and calls scan on each row.
func eachRow(ctx context.Context, tx *sql.Tx, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		err := scan(rows)
		if errors.Is(err, errEnough) {
			break
		}
		if err != nil {
			return err
		}
	}
	return rows.Err()
}

// statements runs many small statements in one transaction, preparing each once. It
// takes no context, because the driver starts a goroutine to watch one on every call.
// After an error it does nothing more, and err holds the error.
type statements struct {
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	err      error
}

func newStatements(tx *sql.Tx) *statements {
	return &statements{tx: tx, prepared: map[string]*sql.Stmt{}}
}

func (s *statements) prepare(query string) *sql.Stmt {
	if s.err == nil && s.prepared[query] == nil {
		s.prepared[query], s.err = s.tx.Prepare(query)
	}
	return s.prepared[query]
}

// exec reports whether the statement changed a row.
func (s *statements) exec(query string, args ...any) bool {
	statement := s.prepare(query)
	if s.err != nil {
		return false
	}
	var result sql.Result
	result, s.err = statement.Exec(args...)
	if s.err != nil {
		return false
	}
	var changed int64
	changed, s.err = result.RowsAffected()
	return changed > 0
}

// get scans the one row of a query.
func (s *statements) get(query string, args []any, into ...any) {
	statement := s.prepare(query)
	if s.err == nil {
		s.err = statement.QueryRow(args...).Scan(into...)
	}
}

// write runs statements in one transaction. An error of work's own undoes them.
func (l *Ledger) write(ctx context.Context, doing string, work func(*statements) error) error {
	return transact(ctx, l.writer, func(tx *sql.Tx) error {
		s := newStatements(tx)
		err := work(s)
		if s.err != nil {
			return fmt.Errorf("%s: %w", doing, s.err)
		}
		return err
	})
}

// only returns the first row of a list, or the error missing.
func only[T any](found []T, err, missing error) (first T, _ error) {
	if err != nil {
		return first, err
	} else if len(found) == 0 {
		return first, missing
	}
	return found[0], nil
}

// list reads a value from each row of a query. The result is empty rather than nil.
func list[T any](ctx context.Context, l *Ledger, what string, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	found := []T{}
	err := transact(ctx, l.reader, func(tx *sql.Tx) error {
		return eachRow(ctx, tx, func(rows *sql.Rows) error {
			found = append(found, *new(T))
			return scan(rows, &found[len(found)-1])
		}, query, args...)
	})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", what, err)
	}
	return found, nil
}

// choices lists names for an error message, or the first of them if there are many.
func choices(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
