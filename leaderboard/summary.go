package leaderboard

import (
	"cmp"
	"context"
	"time"
)

// Summary is a tournament's progress, which costs little to read and holds nothing private.
// It changes whenever the tournament's standings do.
type Summary struct {
	ID      int64  `json:"id"`
	Ref     string `json:"ref"`
	Name    string `json:"name"`
	Run     int    `json:"run"`
	Pool    int64  `json:"pool"`
	Game    string `json:"game"`
	Players int    `json:"players"`
	// TeamSize is as in [Pool].
	TeamSize int `json:"team_size,omitempty"`
	// Bots counts the lines of the standings, so no replaced or disqualified version.
	Bots    int   `json:"bots"`
	Planned int64 `json:"planned"`
	// Matches counts every stored match, void ones too.
	Matches  int64     `json:"matches"`
	Finished bool      `json:"finished"`
	Created  time.Time `json:"created"`
	// Endless marks a ladder, whose Planned is no total, but a few more than are played.
	Endless bool `json:"-"`
}

// isEndless is the SQL condition that the tournament t is a ladder.
const isEndless = `iif(json_valid(t.settings), t.settings ->> '$.format.kind' IS 'ladder', 0)`

// isTuning is the SQL condition that the tournament t searches for a bot's parameters. Its
// matches are played by candidates, not by the versions that entered, so its pool leaves them out.
const isTuning = `iif(json_valid(t.settings), t.settings ->> '$.format.kind' IS 'tune', 0)`

// Summary describes the run that ref names, as "name@2" or as "name" for its latest.
func (l *Ledger) Summary(ctx context.Context, ref string) (Summary, error) {
	found, err := l.summaries(ctx, whereRef, ref)
	if len(found) == 0 {
		return Summary{}, cmp.Or(err, notFound("there is no tournament %q", ref))
	}
	return found[0], err
}

// Summaries describes up to limit tournaments, newest first. Unless they are 0, pool
// keeps to one pool, and before to lower IDs.
func (l *Ledger) Summaries(ctx context.Context, pool, before int64, limit int) ([]Summary, error) {
	return l.summaries(ctx, `WHERE ?1 IN (0, t.pool) AND (?2 = 0 OR t.id < ?2) ORDER BY t.id DESC LIMIT ?3`, pool, before, limit)
}

func (l *Ledger) summaries(ctx context.Context, clauses string, args ...any) ([]Summary, error) {
	found, err := list(ctx, l, "tournaments", func(s *Summary) []any {
		return []any{&s.ID, &s.Ref, &s.Name, &s.Run, &s.Pool, &s.Game, &s.Players, &s.TeamSize, &s.Planned, &s.Matches, &s.Finished,
			(*storedTime)(&s.Created), &s.Bots, &s.Endless}
	}, `SELECT t.id, t.name || '@' || t.run, t.name, t.run, t.pool, p.game, p.players, p.team_size, t.planned, t.played, t.finished IS NOT NULL, t.created,
			(SELECT count(*) FROM entrants WHERE tournament = t.id AND `+isListed+`), `+isEndless+`
		FROM tournaments t JOIN pools p ON p.id = t.pool `+clauses, args...)
	for i := range found {
		found[i].Created = found[i].Created.UTC()
	}
	return found, err
}
