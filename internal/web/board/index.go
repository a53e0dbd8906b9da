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
	// featuredPools is how many games have their leaders on the index, at a fit each.
	featuredPools   = 6
	featuredLeaders = 3
	// maxTraits is the most options that tell a pool from others of its game.
	maxTraits = 3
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
	Room string `json:"room"`
}

// list reads the page of tournaments that a request asks for, from one pool or from all if pool is 0.
func (b *board) list(r *http.Request, pool int64) (*listing, error) {
	before, err := positive(r, "before")
	if err != nil {
		return nil, err
	}
	summaries, err := b.ledger.Summaries(r.Context(), pool, before, tournamentsPerPage+1)
	list := &listing{Tournaments: []listed{}, Root: layout.Root(r)}
	if len(summaries) > tournamentsPerPage {
		summaries = summaries[:tournamentsPerPage]
		list.Next = summaries[tournamentsPerPage-1].ID
	}
	for _, s := range summaries {
		list.Tournaments = append(list.Tournaments, listed{s, b.room(s.Ref)})
	}
	return list, err
}

type poolCard struct {
	leaderboard.PoolSummary
	Traits  []option
	Leaders []leaderboard.Row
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
	cards := make([]poolCard, len(pools))
	for i, summary := range pools {
		cards[i].PoolSummary = summary
		if i < featuredPools && summary.Matches > 0 {
			p, err := b.pool(ctx, summary)
			if err != nil {
				return nil, err
			}
			cards[i].Leaders = p.standings.Rows[:min(len(p.standings.Rows), featuredLeaders)]
		}
	}
	setTraits(cards)
	return cards, nil
}

// setTraits gives each card the options that not every pool of its game has.
func setTraits(cards []poolCard) {
	type gameOption struct {
		game string
		option
	}
	pools, having := map[string]int{}, map[gameOption]int{}
	for i := range cards {
		card := &cards[i]
		card.Traits = options(card.Config)
		pools[card.Game]++
		for _, o := range card.Traits {
			having[gameOption{card.Game, o}]++
		}
	}
	for i := range cards {
		card := &cards[i]
		card.Traits = slices.DeleteFunc(card.Traits, func(o option) bool { return having[gameOption{card.Game, o}] == pools[card.Game] })
		card.Traits = card.Traits[:min(len(card.Traits), maxTraits)]
	}
}
