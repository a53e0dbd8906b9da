package leaderboard

import (
	"cmp"
	"context"
	"encoding/json"
)

// Pool is everything, apart from the bots, that decides who wins. Results compare only within a pool.
type Pool struct {
	Game string `json:"game"`
	// Version is that of the game's rules.
	Version int `json:"version"`
	// Edit counts the changes that were noticed in the rules while their version stayed.
	Edit int `json:"edit,omitempty"`
	// Players is the number of entrants in a match. With teams, each has TeamSize seats.
	Players  int `json:"players"`
	TeamSize int `json:"team_size,omitempty"`
	// Config holds the game's resolved options.
	Config json.RawMessage `json:"config"`
	// Limits holds the clocks and strikes that the bots play under.
	Limits json.RawMessage `json:"limits"`
	// Variants is set if lists spread the tournaments. Players is then the most, and Config that of the first with so many.
	Variants Variants `json:"variants,omitempty"`
}

// Seats returns the number of seats in a match.
func (p Pool) Seats() int { return p.Players * max(p.TeamSize, 1) }

// poolColumns is the identity of the pool p, in the order of [Pool.values] and [Pool.fields].
const poolColumns = `p.game, p.version, p.edit, p.players, p.team_size, p.config, p.limits, p.variants`

func (p *Pool) values() []any {
	return []any{p.Game, p.Version, p.Edit, p.Players, p.TeamSize, string(p.Config), cmp.Or(string(p.Limits), "{}"), p.Variants.String()}
}

func (p *Pool) fields() []any {
	return []any{&p.Game, &p.Version, &p.Edit, &p.Players, &p.TeamSize, (*[]byte)(&p.Config), (*[]byte)(&p.Limits), &p.Variants}
}

// PoolSummary is a pool with the sums of its tournaments.
type PoolSummary struct {
	ID int64 `json:"id"`
	Pool
	Tournaments int   `json:"tournaments"`
	Unfinished  int   `json:"unfinished"`
	Matches     int64 `json:"matches"`
}

// Pools describes every pool, starting with the one that was played last.
func (l *Ledger) Pools(ctx context.Context) ([]PoolSummary, error) {
	return list(ctx, l, "pools", func(p *PoolSummary) []any {
		return append(p.fields(), &p.ID, &p.Tournaments, &p.Unfinished, &p.Matches)
	}, `SELECT `+poolColumns+`, p.id, count(*), sum(t.finished IS NULL), sum(iif(`+isTuning+`, 0, t.played))
		FROM pools p JOIN tournaments t ON t.pool = p.id GROUP BY p.id ORDER BY max(t.recency) DESC`)
}

// joinOrigin joins an entrant e to the bot b that it is in a pool, whatever name it entered under.
const joinOrigin = `JOIN bots named ON named.id = e.bot JOIN bots b ON b.id = coalesce(named.same_as, named.id)`

// Edits returns the latest run with a result in each pool that is this one but for its Edit, latest edit first.
func (l *Ledger) Edits(ctx context.Context, pool Pool) ([]*Tournament, error) {
	return l.tournaments(ctx, `WHERE (p.game, p.version, p.players, p.team_size, p.config, p.limits, p.variants) = (?1, ?2, ?4, ?5, ?6, ?7, ?8)
		AND t.id = (SELECT max(id) FROM tournaments WHERE pool = p.id AND played > void) ORDER BY p.edit DESC`, pool.values()...)
}

// Appearance says that a version of a bot entered a tournament.
type Appearance struct {
	Name, Version string
	Ref           string
}

// Appearances lists who entered each tournament of a pool, newest tournament first.
func (l *Ledger) Appearances(ctx context.Context, pool int64) ([]Appearance, error) {
	return list(ctx, l, "a pool's entrants", func(a *Appearance) []any { return []any{&a.Name, &a.Version, &a.Ref} },
		`SELECT DISTINCT b.name, b.version, t.name || '@' || t.run FROM tournaments t CROSS JOIN entrants e ON e.tournament = t.id
		`+joinOrigin+` WHERE t.pool = ? AND NOT `+isTuning+` ORDER BY t.id DESC`, pool)
}
