package leaderboard

import (
	"cmp"
	"context"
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

// Contest returns the contest, or [ErrNotFound].
func (l *Ledger) Contest(ctx context.Context) (c Contest, err error) {
	var reserved []byte
	err = l.get(ctx, "the contest", notFound(`%s holds no contest; start one with "botarena serve contest.toml", or name another database`, l.path),
		`SELECT name, url, reserved, deadline, closed, paused, revision FROM contest`, nil,
		&c.Name, &c.URL, &reserved, (*storedTime)(&c.Deadline), (*storedTime)(&c.Closed), &c.Paused, &c.Revision)
	err = cmp.Or(err, json.Unmarshal(reserved, &c.Reserved))
	return c, err
}

// OpenContest stores a contest's name, URL, reserved names and deadline.
func (l *Ledger) OpenContest(ctx context.Context, c Contest) error {
	return l.write(ctx, "storing the contest", func(s *statements) {
		stored := s.exec(`INSERT INTO contest (id, name, url, reserved, deadline) VALUES (1, ?1, ?2, ?3, ?4)
			ON CONFLICT DO UPDATE SET url = ?2, reserved = ?3, deadline = ?4 WHERE name = ?1`, c.Name, c.URL, jsonList(c.Reserved), millis(c.Deadline))
		if !stored {
			s.fail(fmt.Errorf("%s holds a contest that is not called %s; give each contest a database of its own", l.path, c.Name))
		}
	})
}

// revise makes a change that a running contest must notice.
func (l *Ledger) revise(ctx context.Context, query string, args ...any) error {
	return l.write(ctx, "changing the contest", func(s *statements) {
		s.exec(query, args...)
		s.exec(`UPDATE contest SET revision = revision + 1`)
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
	return l.write(ctx, "recording a form", func(s *statements) {
		s.exec(`INSERT OR IGNORE INTO sent_forms (hash) VALUES (?)`, hash)
		s.exec(`DELETE FROM sent_forms WHERE id <= (SELECT max(id) FROM sent_forms) - ?`, maxSentForms)
	})
}

// FormSent reports whether [Ledger.RecordForm] was given this hash.
func (l *Ledger) FormSent(ctx context.Context, hash []byte) (sent bool, err error) {
	err = l.get(ctx, "sent forms", nil, `SELECT count(*) FROM sent_forms WHERE hash = ?`, []any{hash}, &sent)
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
	return list(ctx, l, "bots' states", func(r *BotState) []any { return []any{&r.Bot, &r.State} }, `SELECT bot, state FROM rulings`)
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
func (l *Ledger) States(ctx context.Context, tournament, pool int64) (states string, err error) {
	err = l.get(ctx, "entrants", nil, `SELECT coalesce(group_concat(e.rowid || ':' || e.state || b.name), '')
		FROM contest CROSS JOIN tournaments t USING (name) CROSS JOIN entrants e ON e.tournament = t.id CROSS JOIN bots b ON b.id = e.bot
		WHERE t.id = ? OR t.pool = ?`, []any{tournament, pool}, &states)
	return states, err
}
