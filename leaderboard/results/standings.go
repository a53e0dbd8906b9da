package results

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/botarena/botarena/internal/choice"
	"github.com/botarena/botarena/leaderboard"
)

// Standings rates the results around the given mean, as a tournament's are. If plain, it
// gives bare maximum likelihood to a thousandth of a point, or an error where there is none.
func (r *Results) Standings(plain bool, mean float64) (*leaderboard.Standings, error) {
	options := r.options
	options.Plain = plain
	if plain {
		if err := r.checkFinite(); err != nil {
			return nil, err
		}
	}
	rows := slices.Clone(r.rows)
	for i := range rows {
		rows[i].Played = rows[i].Wins + rows[i].Draws + rows[i].Losses
	}
	s := &leaderboard.Standings{Planned: r.matches, Matches: r.matches, Void: r.void, Finished: true, Rows: rows}
	s.Rate(r.totals.Pairs, options, mean)
	s.Notes = append(lookAlikes(s.Rows), s.Notes...)
	if r.selfPlay > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("Matches in which a bot met itself are left out (%d of them).", r.selfPlay))
	}
	return s, nil
}

func lookAlikes(rows []leaderboard.Row) (notes []string) {
	spellings := map[string]string{}
	for _, row := range rows {
		spelling := strings.TrimRight(strings.ToLower(norm.NFKC.String(row.Name)), ".")
		if other, seen := spellings[spelling]; seen {
			notes = append(notes, fmt.Sprintf("%q and %q look alike, but are rated as two bots.", other, row.Name))
		}
		spellings[spelling] = row.Name
	}
	return notes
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
		choice.List(weak, 5), choice.List(strong, 5))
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
