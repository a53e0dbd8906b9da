package leaderboard

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Contest is what a database knows of its one contest.
type Contest struct {
	// Name is that of its ladder, and URL the site's root when it was last served.
	Name, URL string
	// Reserved holds the folded names that no account may have.
	Reserved []string
	// Deadline is the config's, and Closed when an admin closed it. Either may be zero.
	Deadline, Closed time.Time
	Paused           bool
	// Revision grows with each change that a running contest must notice.
	Revision int64
}

// Playoff returns the name of the tournament that may follow the ladder.
func (c Contest) Playoff() string { return c.Name + " playoff" }

// millis and timeOf store a time that may be zero.
func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func timeOf(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}

// Contest returns the contest, or [ErrNotFound].
func (l *Ledger) Contest(ctx context.Context) (Contest, error) {
	found, err := list(ctx, l, "the contest", func(rows *sql.Rows, c *Contest) error {
		var reserved []byte
		var deadline, closed int64
		err := rows.Scan(&c.Name, &c.URL, &reserved, &deadline, &closed, &c.Paused, &c.Revision)
		c.Deadline, c.Closed = timeOf(deadline), timeOf(closed)
		return errors.Join(err, json.Unmarshal(reserved, &c.Reserved))
	}, `SELECT name, url, reserved, deadline, closed, paused, revision FROM contest`)
	return only(found, err, notFound(`%s holds no contest; start one with "botarena serve contest.toml", or name another database`, l.path))
}

// OpenContest stores a contest's name, URL, reserved names and deadline.
func (l *Ledger) OpenContest(ctx context.Context, c Contest) error {
	reserved, _ := json.Marshal(c.Reserved) // cannot fail for strings
	return l.write(ctx, "storing the contest", func(s *statements) error {
		stored := s.exec(`INSERT INTO contest (id, name, url, reserved, deadline) VALUES (1, ?1, ?2, ?3, ?4)
			ON CONFLICT DO UPDATE SET url = ?2, reserved = ?3, deadline = ?4 WHERE name = ?1`, c.Name, c.URL, string(reserved), millis(c.Deadline))
		if !stored {
			return fmt.Errorf("%s holds a contest that is not called %s; give each contest a database of its own", l.path, c.Name)
		}
		return nil
	})
}

// revise makes a change that a running contest must notice.
func (l *Ledger) revise(ctx context.Context, query string, args ...any) error {
	return l.write(ctx, "changing the contest", func(s *statements) error {
		s.exec(query, args...)
		s.exec(`UPDATE contest SET revision = revision + 1`)
		return nil
	})
}

// PauseContest says whether the contest's ladder is to be paused.
func (l *Ledger) PauseContest(ctx context.Context, paused bool) error {
	return l.revise(ctx, `UPDATE contest SET paused = ?`, paused)
}

// CloseContest sets the time at which an admin closed the contest. Zero opens it again.
func (l *Ledger) CloseContest(ctx context.Context, at time.Time) error {
	return l.revise(ctx, `UPDATE contest SET closed = ?`, millis(at))
}

// ReopenLadder lets a ladder whose table was final be played again.
func (l *Ledger) ReopenLadder(ctx context.Context, ladder int64) error {
	return l.revise(ctx, `UPDATE tournaments SET finished = NULL WHERE id = ?`, ladder)
}

// maxSentForms is how many forms [Ledger.FormSent] remembers.
const maxSentForms = 100_000

// RecordForm remembers that the form with this hash has been acted on.
func (l *Ledger) RecordForm(ctx context.Context, hash []byte) error {
	return l.write(ctx, "recording a form", func(s *statements) error {
		s.exec(`INSERT OR IGNORE INTO sent_forms (hash) VALUES (?)`, hash)
		s.exec(`DELETE FROM sent_forms WHERE id <= (SELECT max(id) FROM sent_forms) - ?`, maxSentForms)
		return nil
	})
}

// FormSent reports whether [Ledger.RecordForm] was given this hash.
func (l *Ledger) FormSent(ctx context.Context, hash []byte) (sent bool, err error) {
	err = l.reader.QueryRowContext(ctx, `SELECT count(*) FROM sent_forms WHERE hash = ?`, hash).Scan(&sent)
	return sent, err
}

// BotState is the state that an admin has given a bot, in all its versions.
type BotState struct {
	Bot   string
	State State
}

// SetBotState stores a bot's state, in place of any earlier one.
func (l *Ledger) SetBotState(ctx context.Context, r BotState) error {
	return l.revise(ctx, `INSERT OR REPLACE INTO rulings VALUES (?, ?)`, r.Bot, int(r.State))
}

// BotStates returns the state of each bot that an admin has given one.
func (l *Ledger) BotStates(ctx context.Context) ([]BotState, error) {
	return list(ctx, l, "bots' states", func(rows *sql.Rows, r *BotState) error { return rows.Scan(&r.Bot, &r.State) }, `SELECT bot, state FROM rulings`)
}

// HidesLogs reports whether a tournament is a contest's, whose bots' logs are not public.
func (l *Ledger) HidesLogs(ctx context.Context, t *Tournament) (bool, error) {
	contest, err := l.Contest(ctx)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err != nil || contest.Name == t.Name || contest.Playoff() == t.Name, err
}

// States returns text that changes whenever a bot of a contest is renamed or changes state, which
// a [Summary] does not. It is for a tournament or a pool. The other ID is 0.
func (l *Ledger) States(ctx context.Context, tournament, pool int64) (string, error) {
	found, err := list(ctx, l, "entrants", func(rows *sql.Rows, states *string) error { return rows.Scan(states) },
		`SELECT coalesce(group_concat(e.rowid || ':' || e.state || b.name), '') FROM tournaments t CROSS JOIN entrants e ON e.tournament = t.id
		CROSS JOIN bots b ON b.id = e.bot WHERE (t.id = ? OR t.pool = ?) AND t.name IN (SELECT name FROM contest)`, tournament, pool)
	return only(found, err, nil)
}
