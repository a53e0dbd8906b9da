package leaderboard

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/botarena/botarena/internal/refusal"
)

// statements runs the statements of one transaction, and prepares each once. After an error
// it does nothing more, and the transaction is undone.
type statements struct {
	// Only rows watches ctx, because the driver starts a goroutine for each call that does.
	ctx      context.Context
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	err      error
}

// transact runs work in one transaction, which on the reader is one snapshot. A write
// succeeds only if the file is in its place before and after, so that it can be read back.
func transact(ctx context.Context, db *connections, work func(*statements)) error {
	check := db.files.err
	if db.writes {
		check = db.files.check
	}
	if err := cmp.Or(ctx.Err(), db.refusal, check()); err != nil {
		return err
	}
	// If database/sql watched ctx, it would roll back in the middle of work and hide the cause.
	tx, err := db.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return cmp.Or(check(), err)
	}
	defer tx.Rollback() //nolint:errcheck // It fails only once the transaction has ended, or after the error being returned.
	s := &statements{ctx: ctx, tx: tx, prepared: map[string]*sql.Stmt{}}
	work(s)
	if s.err == nil {
		s.err = tx.Commit()
	} else {
		// The check may have to save the database, which an open write would hold up.
		_ = tx.Rollback()
	}
	return cmp.Or(check(), s.err)
}

func (l *Ledger) read(ctx context.Context, what string, work func(*statements)) error {
	return explain("reading "+what, transact(ctx, l.reader, work))
}

func (l *Ledger) write(ctx context.Context, doing string, work func(*statements)) error {
	return explain(doing, transact(ctx, l.writer, work))
}

// explain says what was being done, unless the error is already worded for the user.
func explain(doing string, err error) error {
	if _, refused := errors.AsType[*refusal.Error](err); err == nil || refused || errors.Is(err, ErrNotFound) {
		return err
	}
	return fmt.Errorf("%s: %w", doing, err)
}

// fail records an error, if it is the first.
func (s *statements) fail(err error) { s.err = cmp.Or(s.err, err) }

// ifNoRow replaces the error of a get that found no row. With nil, that is no error.
func (s *statements) ifNoRow(err error) {
	if errors.Is(s.err, sql.ErrNoRows) {
		s.err = err
	}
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

// rows is for a range loop. It scans each row of a query into the same variables.
func (s *statements) rows(query string, args []any, into ...any) func(yield func() bool) {
	return func(yield func() bool) {
		statement := s.prepare(query)
		if s.err != nil {
			return
		}
		rows, err := statement.QueryContext(s.ctx, args...)
		if err != nil {
			s.err = err
			return
		}
		defer rows.Close()
		for s.err == nil && rows.Next() {
			s.err = rows.Scan(into...)
			if s.err == nil && !yield() {
				break
			}
		}
		s.fail(rows.Err())
	}
}

// collect returns a value for each row, whose columns go where fields says. It is never nil.
func collect[T any](s *statements, fields func(*T) []any, query string, args ...any) []T {
	var row T
	found := []T{}
	for range s.rows(query, args, fields(&row)...) {
		found = append(found, row)
	}
	return found
}

// column is the fields of a row that has one.
func column[T any](value *T) []any { return []any{value} }

// list is [collect] in a transaction of its own.
func list[T any](ctx context.Context, l *Ledger, what string, fields func(*T) []any, query string, args ...any) (found []T, err error) {
	err = l.read(ctx, what, func(s *statements) { found = collect(s, fields, query, args...) })
	return found, err
}

// get scans one row in a transaction of its own. Without a row it returns missing, which may be nil.
func (l *Ledger) get(ctx context.Context, what string, missing error, query string, args []any, into ...any) error {
	return l.read(ctx, what, func(s *statements) {
		s.get(query, args, into...)
		s.ifNoRow(missing)
	})
}

// storedTime reads a column of Unix milliseconds, in which 0 and NULL are the zero time.
type storedTime time.Time

func (t *storedTime) Scan(stored any) error {
	*t = storedTime{}
	if ms, _ := stored.(int64); ms != 0 {
		*t = storedTime(time.UnixMilli(ms))
	}
	return nil
}

// millis returns a time as it is stored.
func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// jsonList encodes values for json_each.
func jsonList[T string | int64](values []T) string {
	encoded, _ := json.Marshal(append([]T{}, values...)) // cannot fail for these types
	return string(encoded)
}
