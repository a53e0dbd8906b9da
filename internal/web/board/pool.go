package board

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

// poolResults is a pool as it was last fitted. Visitors share it, so it never changes.
type poolResults struct {
	leaderboard.PoolSummary
	standings *leaderboard.Standings
	// entered holds the tournaments of each bot, newest first.
	entered map[botVersion][]string
	// states changes when an admin renames or stops a bot.
	states string
}

type botVersion struct{ name, version string }

func (p *poolResults) weight() int { return weightOf(p.standings) }

func (b *board) pool(ctx context.Context, summary leaderboard.PoolSummary) (*poolResults, error) {
	states, err := b.ledger.States(ctx, 0, summary.ID)
	if err != nil {
		return nil, err
	}
	progress := [...]any{summary.Tournaments, summary.Unfinished, summary.Matches, states}
	return b.pools.get(summary.ID, progress, summary.Unfinished == 0, func() (*poolResults, error) {
		return loadPool(context.WithoutCancel(ctx), b.ledger, summary, states)
	})
}

func loadPool(ctx context.Context, ledger *leaderboard.Ledger, summary leaderboard.PoolSummary, states string) (*poolResults, error) {
	standings, err := ledger.PoolStandings(ctx, summary.Pool)
	if err != nil {
		return nil, err
	}
	appearances, err := ledger.Appearances(ctx, summary.ID)
	if err != nil {
		return nil, err
	}
	entered := map[botVersion][]string{}
	for _, a := range appearances {
		key := botVersion{a.Name, a.Version}
		entered[key] = append(entered[key], a.Ref)
	}
	p := &poolResults{PoolSummary: summary, standings: standings, entered: entered, states: states}
	p.Matches = standings.Matches
	return p, nil
}

// withPool serves a request about a pool, unless it is wrong or its answer has not changed.
func (b *board) withPool(serve func(http.ResponseWriter, *http.Request, *poolResults, *listing) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		pools, err := b.ledger.Pools(r.Context())
		if err != nil {
			return err
		}
		id := r.PathValue("pool")
		i := slices.IndexFunc(pools, func(p leaderboard.PoolSummary) bool { return strconv.FormatInt(p.ID, 10) == id })
		if i < 0 {
			return missing("The leaderboards list every game that has been played.", "There is no game %.80q", id)
		}
		p, err := b.pool(r.Context(), pools[i])
		if err != nil {
			return err
		}
		list, err := b.list(r, p.ID)
		if err != nil || b.unchanged(w, r, p.PoolSummary, p.states, list) {
			return err
		}
		return serve(w, r, p, list)
	}
}

func (b *board) poolPage(w http.ResponseWriter, r *http.Request, p *poolResults, list *listing) error {
	page, err := positive(r, "page")
	if err != nil {
		return err
	}
	root := layout.Root(r)
	ratings, err := newStandingsView(p.standings, page, poolLinks{root, p})
	if err != nil {
		return err
	}
	pools, err := b.ledger.Pools(r.Context())
	if err != nil {
		return err
	}
	differences := poolDifferences(pools)[slices.IndexFunc(pools, func(other leaderboard.PoolSummary) bool { return other.ID == p.ID })]
	data := fmt.Sprintf("%sapi/games/%d", root, p.ID)
	ratings.Pooled, ratings.Downloads = true, []download{{"JSON", data}, {"CSV", data + "?format=csv"}}
	b.render(w, r, newPage("pool", p.Game, struct {
		Pool        *poolResults
		Standings   *standingsView
		Differences []option
		Options     []option
		List        *listing
	}{p, ratings, differences, poolOptions(p.Pool), list}), true)
	return nil
}

// poolOptions lists what a pool's results depend on, apart from the game and the seats.
func poolOptions(p leaderboard.Pool) []option {
	limits := options(p.Limits)
	for i := range limits {
		limits[i].Value = strings.Trim(limits[i].Value, `"`)
	}
	// The time for a move comes first, since the first move's mostly follows from it.
	if i := slices.IndexFunc(limits, func(o option) bool { return o.Name == "move" }); i > 0 {
		limits[0], limits[i] = limits[i], limits[0]
	}
	version := strconv.Itoa(p.Version)
	if p.Edit > 0 {
		version += fmt.Sprintf(" (edit %d)", p.Edit)
	}
	game := options(p.Config)
	for _, key := range p.Variants.Keys() {
		game = slices.DeleteFunc(game, func(o option) bool { return o.Name == key })
		game = append(game, option{key, strings.Join(p.Variants.Items(key), ", ")})
	}
	return slices.Concat([]option{{"rules version", version}}, limits, game)
}

// poolDifferences returns, for each pool, the few options that tell it from the others of its game and seats.
func poolDifferences(pools []leaderboard.PoolSummary) [][]option {
	all, differences := make([][]option, len(pools)), make([][]option, len(pools))
	for i := range pools {
		all[i] = poolOptions(pools[i].Pool)
	}
	for i, p := range pools {
		var alike [][]option
		for j := range pools {
			if j != i && pools[j].Game == p.Game && pools[j].Players == p.Players && pools[j].TeamSize == p.TeamSize {
				alike = append(alike, all[j])
			}
		}
		for _, o := range all[i] {
			before := len(alike)
			alike = slices.DeleteFunc(alike, func(other []option) bool { return !slices.Contains(other, o) })
			if len(alike) < before {
				differences[i] = append(differences[i], o)
			}
		}
	}
	return differences
}

// poolLinks leads from a pool's standings to the matches behind them, in whichever tournaments.
type poolLinks struct {
	root string
	pool *poolResults
}

func (l poolLinks) matches(i int, a address) string {
	a.Bot, a.Version = l.pool.standings.Rows[i].Name, l.pool.standings.Rows[i].Version
	return fmt.Sprintf("%sgames/%d/matches%s", l.root, l.pool.ID, a.query(nil))
}

func (l poolLinks) row(i int, result, fault string) string {
	return l.matches(i, address{Result: result, Fault: fault})
}

func (l poolLinks) pair(i, j int) string {
	return l.matches(i, address{Opponent: l.pool.standings.Rows[j].Name, OpponentVersion: l.pool.standings.Rows[j].Version})
}

func (l poolLinks) page(n int64) string {
	return fmt.Sprintf("%sgames/%d?page=%d", l.root, l.pool.ID, n)
}
