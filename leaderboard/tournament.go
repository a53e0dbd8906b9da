package leaderboard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Entrant is one version of a bot in a tournament.
type Entrant struct {
	Name, Version, Kind string
	// Manifest is JSON that says what Version covers. The ledger does not look inside.
	Manifest []byte
	State    State
	// Origin, if set, is the name of the bot that this is a version of. It is one line with that bot in a pool.
	Origin string
}

// Tournament is one run of a named tournament, as it stood when it was read.
type Tournament struct {
	ID   int64
	Name string
	// Run counts from 1 for each name.
	Run  int
	Pool Pool
	Seed int64
	// Settings is JSON that holds the format and limits. The ledger looks only for the format's kind.
	Settings []byte
	Entrants []Entrant
	// Played counts every stored match, the Void ones too.
	Planned, Played, Void, Moves int64
	// Settled says that matches 1 to Settled are all stored.
	Settled int64
	// Finished is zero until the tournament is.
	Created, Finished time.Time
	// Paused is for a ladder.
	Paused bool
}

// Ref returns "name@run", which [Ledger.Tournament] understands.
func (t *Tournament) Ref() string { return fmt.Sprintf("%s@%d", t.Name, t.Run) }

// Entrant returns the index of the current version of the bot with the given name.
func (t *Tournament) Entrant(name string) (int, error) {
	var names []string
	for i, e := range t.Entrants {
		if e.State == Replaced {
			continue
		}
		if e.Name == name {
			return i, nil
		}
		names = append(names, e.Name)
	}
	return 0, notFound("%s has no bot %q; its bots are %s", t.Ref(), name, choices(names))
}

// Create stores a new run of the tournament, and sets its ID, Run and Created.
func (l *Ledger) Create(ctx context.Context, t *Tournament) error {
	created := *t
	created.Created = time.UnixMilli(time.Now().UnixMilli())
	err := t.check()
	if err == nil {
		err = transact(ctx, l.writer, created.insert)
	}
	if err != nil {
		return fmt.Errorf("creating tournament %q: %w", t.Name, err)
	}
	*t = created
	return nil
}

func (t *Tournament) check() error {
	if t.Name == "" || t.Pool.Players < 1 {
		return errors.New("it needs a name and at least one seat")
	}
	seen := map[string]bool{}
	for _, e := range t.Entrants {
		if seen[e.Name] {
			return fmt.Errorf("two bots are named %q", e.Name)
		}
		seen[e.Name] = true
	}
	return nil
}

func (t *Tournament) insert(tx *sql.Tx) error {
	s := newStatements(tx)
	var pool int64
	s.get(`INSERT INTO pools (game, version, edit, players, team_size, config, limits, variants) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET game = game RETURNING id`, t.Pool.values(), &pool)
	s.get(`INSERT INTO tournaments (name, run, pool, seed, settings, planned, created, recency)
		VALUES (?1, (SELECT coalesce(max(run), 0) + 1 FROM tournaments WHERE name = ?1), ?2, ?3, ?4, ?5, ?6,
			(SELECT coalesce(max(recency), 0) + 1 FROM tournaments))
		RETURNING id, run`,
		[]any{t.Name, pool, t.Seed, string(t.Settings), t.Planned, t.Created.UnixMilli()}, &t.ID, &t.Run)
	for i, e := range t.Entrants {
		insertEntrant(s, t.ID, i, e)
	}
	return s.err
}

// touch makes a tournament the one most recently written to.
func touch(s *statements, id int64) {
	s.exec(`UPDATE tournaments SET recency = (SELECT max(recency) + 1 FROM tournaments)
		WHERE id = ? AND recency < (SELECT max(recency) FROM tournaments)`, id)
}

// Tournament returns the run that ref names: "name@2" for that run, "name" for its
// latest, or "" for the one most recently created or written to.
func (l *Ledger) Tournament(ctx context.Context, ref string) (*Tournament, error) {
	found, err := l.tournaments(ctx, `WHERE ?1 IN ('', t.name, t.name || '@' || t.run)
		ORDER BY t.name = ?1 DESC, iif(?1 = '', t.recency, t.run) DESC LIMIT 1`, ref)
	if err != nil {
		return nil, err
	}
	if len(found) > 0 {
		return found[0], nil
	}
	all, err := l.Tournaments(ctx)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, notFound("%s holds no tournaments yet", l.path)
	}
	var refs []string
	for _, t := range slices.Backward(all) {
		refs = append(refs, t.Ref())
	}
	return nil, notFound("there is no tournament %q; the database has %s", ref, choices(refs))
}

// Tournaments returns every run of every tournament, oldest first.
func (l *Ledger) Tournaments(ctx context.Context) ([]*Tournament, error) {
	return l.tournaments(ctx, `ORDER BY t.id`)
}

func (l *Ledger) tournaments(ctx context.Context, clauses string, args ...any) (found []*Tournament, err error) {
	err = transact(ctx, l.reader, func(tx *sql.Tx) error {
		err := eachRow(ctx, tx, func(rows *sql.Rows) error {
			t, err := scanTournament(rows)
			found = append(found, t)
			return err
		}, `SELECT `+poolColumns+`, t.id, t.name, t.run, t.seed, t.settings,
				t.planned, t.played, t.void, t.moves, t.settled, t.created, t.finished, t.paused
			FROM tournaments t JOIN pools p ON p.id = t.pool `+clauses, args...)
		for i := 0; err == nil && i < len(found); i++ {
			err = found[i].readEntrants(ctx, tx)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading tournaments: %w", err)
	}
	return found, nil
}

func scanTournament(rows *sql.Rows) (*Tournament, error) {
	var t Tournament
	var created int64
	var finished sql.Null[int64]
	err := rows.Scan(append(t.Pool.fields(), &t.ID, &t.Name, &t.Run,
		&t.Seed, &t.Settings, &t.Planned, &t.Played, &t.Void, &t.Moves, &t.Settled, &created, &finished, &t.Paused)...)
	t.Created = time.UnixMilli(created)
	if finished.Valid {
		t.Finished = time.UnixMilli(finished.V)
	}
	return &t, err
}

func (t *Tournament) readEntrants(ctx context.Context, tx *sql.Tx) error {
	return eachRow(ctx, tx, func(rows *sql.Rows) error {
		var e Entrant
		err := rows.Scan(&e.Name, &e.Version, &e.Kind, &e.Manifest, &e.State, &e.Origin)
		t.Entrants = append(t.Entrants, e)
		return err
	}, `SELECT b.name, b.version, e.kind, e.manifest, e.state, coalesce(o.name, '')
		FROM entrants e JOIN bots b ON b.id = e.bot LEFT JOIN bots o ON o.id = b.same_as
		WHERE e.tournament = ? ORDER BY e.entrant`, t.ID)
}
