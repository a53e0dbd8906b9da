package board

import (
	"context"
	"net/http"
	"slices"

	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

const (
	tournamentsPerPage = 50
	// featuredPools is how many games have their leaders on the index, since each costs a fit.
	featuredPools   = 6
	featuredLeaders = 3
)

// listing is a page of tournaments.
type listing struct {
	Tournaments []listed `json:"tournaments"`
	// Next is the parameter "before" of the next page, or 0 on the last.
	Next int64  `json:"next"`
	Root string `json:"-"`
}

type listed struct {
	leaderboard.Summary
	// Room is the id of the room that shows the tournament live, or "".
	Room   string             `json:"room"`
	Status leaderboard.Status `json:"status"`
}

func (b *board) listed(ctx context.Context, s leaderboard.Summary) (listed, error) {
	status, err := b.ledger.Status(ctx, s)
	return listed{s, b.room(s.Ref), status}, err
}

// Watchable reports whether its room has matches to show.
func (l listed) Watchable() bool { return l.Room != "" && l.Status == leaderboard.Running }

// list reads the page of tournaments that a request asks for, from one pool or from all if pool is 0.
func (b *board) list(r *http.Request, pool int64) (*listing, error) {
	before, err := positive(r, "before")
	if err != nil {
		return nil, err
	}
	summaries, err := b.ledger.Summaries(r.Context(), pool, before, tournamentsPerPage+1)
	if err != nil {
		return nil, err
	}
	list := &listing{Tournaments: []listed{}, Root: layout.Root(r)}
	if len(summaries) > tournamentsPerPage {
		summaries = summaries[:tournamentsPerPage]
		list.Next = summaries[tournamentsPerPage-1].ID
	}
	for _, s := range summaries {
		entry, err := b.listed(r.Context(), s)
		if err != nil {
			return nil, err
		}
		list.Tournaments = append(list.Tournaments, entry)
	}
	return list, nil
}

type poolCard struct {
	leaderboard.PoolSummary
	Differences []option
	Leaders     []leader
}

type leader struct {
	leaderboard.Row
	Place rank
}

func (b *board) indexPage(w http.ResponseWriter, r *http.Request) error {
	list, err := b.list(r, 0)
	if err != nil {
		return err
	}
	cards, err := b.poolCards(r.Context())
	if err != nil || b.unchanged(w, r, cards, list) {
		return err
	}
	b.render(w, r, newPage("index", layout.Leaderboards, struct {
		Pools []poolCard
		List  *listing
	}{cards, list}), true)
	return nil
}

func (b *board) poolCards(ctx context.Context) ([]poolCard, error) {
	pools, err := b.ledger.Pools(ctx)
	if err != nil {
		return nil, err
	}
	// Cards keep their order while several games are being played.
	slices.SortFunc(pools[:min(len(pools), featuredPools)], func(a, b leaderboard.PoolSummary) int { return int(b.ID - a.ID) })
	cards, differences := make([]poolCard, len(pools)), poolDifferences(pools)
	for i, summary := range pools {
		cards[i].PoolSummary, cards[i].Differences = summary, differences[i]
		if i < featuredPools && summary.Matches > 0 {
			p, err := b.pool(ctx, summary)
			if err != nil {
				return nil, err
			}
			for j, row := range p.standings.Rows {
				if row.Rank > 0 && len(cards[i].Leaders) < featuredLeaders {
					cards[i].Leaders = append(cards[i].Leaders, leader{row, rankOf(p.standings.Rows, j)})
				}
			}
		}
	}
	return cards, nil
}
