package leaderboard

import (
	"cmp"
	"context"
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
	if i := slices.IndexFunc(t.Entrants, func(e Entrant) bool { return e.State != Replaced && e.Name == name }); i >= 0 {
		return i, nil
	}
	var names []string
	for _, e := range t.Entrants {
		if e.State != Replaced {
			names = append(names, e.Name)
		}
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

func (t *Tournament) insert(s *statements) {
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
}

// touch makes a tournament the one most recently written to.
func touch(s *statements, id int64) {
	s.exec(`UPDATE tournaments SET recency = (SELECT max(recency) + 1 FROM tournaments)
		WHERE id = ? AND recency < (SELECT max(recency) FROM tournaments)`, id)
}

// whereRef chooses the run that its parameter names. The first condition lets the index of names do the search.
const whereRef = `WHERE t.name IN (?1, rtrim(rtrim(?1, '0123456789'), '@')) AND ?1 IN (t.name, t.name || '@' || t.run)
	ORDER BY t.name = ?1 DESC, t.run DESC LIMIT 1`

// Tournament returns the run that ref names: "name@2" for that run, "name" for its
// latest, or "" for the one most recently created or written to.
func (l *Ledger) Tournament(ctx context.Context, ref string) (*Tournament, error) {
	clauses, args := whereRef, []any{ref}
	if ref == "" {
		clauses, args = `ORDER BY t.recency DESC LIMIT 1`, nil
	}
	found, err := l.tournaments(ctx, clauses, args...)
	if err != nil {
		return nil, err
	} else if len(found) > 0 {
		return found[0], nil
	}
	refs, err := list(ctx, l, "tournaments", column[string], `SELECT name || '@' || run FROM tournaments ORDER BY id DESC`)
	if len(refs) == 0 {
		return nil, cmp.Or(err, notFound("%s holds no tournaments yet", l.path))
	}
	return nil, notFound("there is no tournament %q; the database has %s", ref, choices(refs))
}

// Tournaments returns every run of every tournament, oldest first.
func (l *Ledger) Tournaments(ctx context.Context) ([]*Tournament, error) {
	return l.tournaments(ctx, `ORDER BY t.id`)
}

func (l *Ledger) tournaments(ctx context.Context, clauses string, args ...any) (found []*Tournament, err error) {
	err = l.read(ctx, "tournaments", func(s *statements) {
		for _, t := range collect(s, (*Tournament).fields, `SELECT `+poolColumns+`, t.id, t.name, t.run, t.seed, t.settings,
				t.planned, t.played, t.void, t.moves, t.settled, t.created, t.finished, t.paused
			FROM tournaments t JOIN pools p ON p.id = t.pool `+clauses, args...) {
			t.Entrants = collect(s, (*Entrant).fields, `SELECT b.name, b.version, e.kind, e.manifest, e.state, coalesce(o.name, '')
				FROM entrants e JOIN bots b ON b.id = e.bot LEFT JOIN bots o ON o.id = b.same_as WHERE e.tournament = ? ORDER BY e.entrant`, t.ID)
			found = append(found, &t)
		}
	})
	return found, err
}

func (t *Tournament) fields() []any {
	return append(t.Pool.fields(), &t.ID, &t.Name, &t.Run, &t.Seed, &t.Settings,
		&t.Planned, &t.Played, &t.Void, &t.Moves, &t.Settled, (*storedTime)(&t.Created), (*storedTime)(&t.Finished), &t.Paused)
}

func (e *Entrant) fields() []any {
	return []any{&e.Name, &e.Version, &e.Kind, &e.Manifest, &e.State, &e.Origin}
}
