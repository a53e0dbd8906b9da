package board

import (
	"context"
	"time"

	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/leaderboard/rating"
)

const (
	historyPoints = 120
	// maxOpponents is the most opponents on a bot's page. The API has them all.
	maxOpponents = 100
)

// bot is all that the standings say of one bot.
type bot struct {
	*leaderboard.Row
	Opponents []opponent `json:"opponents"`
	BySeat    []score    `json:"seats"`
	Answers   answers    `json:"answers"`
	History   eloHistory `json:"history"`
}

type eloHistory []leaderboard.EloPoint

func (h eloHistory) weight() int { return len(h) }

type opponent struct {
	Name string `json:"name"`
	score
}

type answers struct {
	Moves     int64   `json:"moves"`
	Misses    int64   `json:"misses"`
	MeanMS    float64 `json:"mean_ms"`
	SlowestMS float64 `json:"slowest_ms"`
}

// Mean returns the time that the bot took over an average move.
func (b *bot) Mean() time.Duration { return b.Think / time.Duration(max(b.Moves, 1)) }

func (t *tournament) bot(ctx context.Context, ledger *leaderboard.Ledger, name string) (_ *bot, err error) {
	i := t.rowOf[name]
	b := &bot{Row: &t.standings.Rows[i], Opponents: []opponent{}}
	b.Answers = answers{b.Moves, b.Misses, milliseconds(b.Mean()), milliseconds(b.Slowest)}
	for j := range t.standings.Rows {
		if record, met := t.standings.Cross[i][j]; met {
			b.Opponents = append(b.Opponents, opponent{t.standings.Rows[j].Name, recordScore(record)})
		}
	}
	for _, seat := range b.Seats {
		b.BySeat = append(b.BySeat, score(seat))
	}
	b.History, err = t.histories.get(int64(i), nil, true, func() (eloHistory, error) {
		history, err := ledger.History(context.WithoutCancel(ctx), t.stored, name, historyPoints)
		return append(eloHistory{}, history...), err
	})
	return b, err
}

// Ranked counts the lines that have a rank, so neither people among bots nor bots that have met nobody.
func (t *tournament) Ranked() (lines int) {
	for i := range t.standings.Rows {
		lines += min(t.standings.Rows[i].Rank, 1)
	}
	return lines
}

// Score returns the bot's results in all seats.
func (b *bot) Score() score {
	return score{Record: leaderboard.Record{Wins: b.Wins, Draws: b.Draws, Losses: b.Losses}, Points: b.Points}
}

func (b *bot) chart() *chart {
	points := []point{{0, rating.Mean}}
	for _, p := range b.History {
		points = append(points, point{float64(p.Match), p.Elo})
	}
	return newChart("Running Elo by match number", points, level{y: b.Elo, text: "fitted Elo"})
}

func (v pageRequest) botPage(ctx context.Context, list *matchesView) (layout.Page, error) {
	b, err := v.Tournament.bot(ctx, v.ledger, v.Address.Bot)
	if err != nil {
		return layout.Page{}, err
	}
	traits, err := v.traits(ctx, b.Name)
	if err != nil {
		return layout.Page{}, err
	}
	return newPage("bot", b.Name+" · "+v.Tournament.Name, struct {
		pageRequest
		Bot       *bot
		Place     rank
		Opponents []opponent
		Chart     *chart
		Traits    traitsView
		List      *matchesView
		Downloads []download
	}{v, b, rankOf(v.Tournament.standings.Rows, v.Tournament.rowOf[b.Name]), b.Opponents[:min(len(b.Opponents), maxOpponents)], b.chart(), traits, list, v.Links.downloads(address{view: botView, Bot: b.Name})}), nil
}
