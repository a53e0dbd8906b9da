package results

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/leaderboard/rating"
)

// Standings rates the results around the given mean, as a tournament's are. If plain, it
// gives bare maximum likelihood to a thousandth of a point, or an error where there is none.
func (r *Results) Standings(plain bool, mean float64) (*leaderboard.Standings, error) {
	options, parts := r.options, 10.0
	if options.Plain = plain; plain {
		if err := r.checkFinite(); err != nil {
			return nil, err
		}
		parts = 1000
	}
	fit := rating.Fit(len(r.rows), r.totals.Pairs, options)
	rows := slices.Clone(r.rows)
	for _, p := range r.totals.Pairs {
		rows[p.A].Points += float64(p.Wins) + float64(p.Draws)/2
		rows[p.B].Points += float64(p.Losses) + float64(p.Draws)/2
	}
	// Adding zero turns a negative zero into a plain one.
	shift := func(elo float64) float64 { return math.Round((elo-rating.Mean+mean)*parts)/parts + 0 }
	for i, bot := range fit.Bots {
		row := &rows[i]
		row.Played, row.Points = row.Wins+row.Draws+row.Losses, math.Round(100*row.Points/float64(options.Seats-1))/100
		row.Elo, row.EloLow, row.EloHigh = shift(bot.Elo), shift(bot.Low), shift(bot.High)
		row.Unbeaten, row.Winless, row.Group = bot.Unbeaten, bot.Winless, bot.Group
	}
	slices.SortFunc(rows, func(a, b leaderboard.Row) int { return cmp.Or(cmp.Compare(b.Elo, a.Elo), cmp.Compare(a.Name, b.Name)) })
	for i := range rows {
		if rows[i].Rank = i + 1; i > 0 && rows[i].Elo == rows[i-1].Elo {
			rows[i].Rank = rows[i-1].Rank
		}
	}
	return &leaderboard.Standings{
		Planned: r.matches, Matches: r.matches, Void: r.void, Finished: true, Rows: rows, Notes: notes(rows, fit),
	}, nil
}

func notes(rows []leaderboard.Row, fit *rating.Ratings) (notes []string) {
	groups, spellings := make([][]string, fit.Groups+1), map[string]string{}
	for _, row := range rows {
		groups[row.Group] = append(groups[row.Group], row.Name)
		spelling := strings.TrimRight(strings.ToLower(norm.NFKC.String(row.Name)), ".\x00")
		if other, seen := spellings[spelling]; seen {
			notes = append(notes, fmt.Sprintf("%q and %q look alike, but are rated as two bots.", other, row.Name))
		}
		spellings[spelling] = row.Name
	}
	if groups[0] != nil {
		notes = append(notes, some(groups[0])+" played no games, so Elo is only the mean.")
	}
	if fit.Groups > 1 {
		var lists []string
		for _, group := range groups[1:] {
			lists = append(lists, "["+some(group)+"]")
		}
		notes = append(notes, "Ratings cannot be compared between groups that never met: "+some(lists)+".")
	}
	if fit.FirstSeat != 0 {
		notes = append(notes, fmt.Sprintf("The first seat is worth about %+.0f Elo; the ratings allow for it.", fit.FirstSeat))
	}
	return notes
}

// some lists the first few names.
func some(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// checkFinite makes sure that however the bots are split in two, each side took points
// from the other. Only then does the likelihood have one finite maximum.
func (r *Results) checkFinite() error {
	tookFrom, gaveTo := make([][]int, len(r.rows)), make([][]int, len(r.rows))
	link := func(taker, giver int, games int64) {
		if games > 0 {
			tookFrom[taker], gaveTo[giver] = append(tookFrom[taker], giver), append(gaveTo[giver], taker)
		}
	}
	for _, p := range r.totals.Pairs {
		link(p.A, p.B, p.Wins+p.Draws)
		link(p.B, p.A, p.Losses+p.Draws)
	}
	weak, strong := r.split(tookFrom)
	if strong == nil {
		strong, weak = r.split(gaveTo)
	}
	if weak == nil {
		return nil
	}
	return fmt.Errorf("plain ratings do not exist, since [%s] took no points from [%s]; add games between them, or rate with the prior",
		some(weak), some(strong))
}

// split returns the names of the bots that links lead to from the first one, and of the rest.
func (r *Results) split(links [][]int) (reached, rest []string) {
	seen := make([]bool, len(links))
	seen[0] = true
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		for _, next := range links[queue[0]] {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	for bot, row := range r.rows {
		if seen[bot] {
			reached = append(reached, row.Name)
		} else {
			rest = append(rest, row.Name)
		}
	}
	return reached, rest
}
