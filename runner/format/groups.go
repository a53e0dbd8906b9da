package format

import (
	"cmp"
	"maps"
	"slices"

	"github.com/botarena/botarena/rules"
)

// groups splits the field into round robins, and ranks each by points.
type groups struct {
	fixed
	field   Field
	members [][]int
	// halves holds each entrant's half points, and took those from one opponent.
	halves []int64
	took   map[[2]int]int64
}

func groupDefaults(c *Config, entrants, seats int) {
	gamesDefault(c, entrants, seats)
	c.Groups = cmp.Or(c.Groups, max(entrants/max(4, seats), 1))
}

func newGroups(config Config, field Field) (Format, error) {
	if err := field.checkSize("a group"); err != nil {
		return nil, err
	}
	count := config.Groups
	if most := len(field.seeds) / field.Seats; count < 1 || count > most {
		return nil, rules.Invalid("groups", "%d bots in matches of %d fill 1 to %d groups, not %d; use fewer groups, or more bots",
			len(field.seeds), field.Seats, most, count)
	}
	g := &groups{field: field, members: make([][]int, count), halves: make([]int64, len(field.Names)), took: map[[2]int]int64{}}
	// Dealing there and back gives groups of like strength.
	for seed, bot := range field.seeds {
		group := min(seed%(2*count), 2*count-1-seed%(2*count))
		g.members[group] = append(g.members[group], bot)
	}
	var plans []*fixed
	for _, members := range g.members {
		plan, err := allPlayAll(members, field, config.Games)
		if err != nil {
			return nil, err
		}
		plans = append(plans, plan)
	}
	g.fixed = concat(plans, field.before)
	if g.matches > MaxMatches {
		return nil, rules.Invalid("games", "%d matches are over the limit of %d; use fewer games, or more groups", g.matches, MaxMatches)
	}
	return g, nil
}

func (g *groups) Record(result Result) bool {
	if result.Void() {
		return false
	}
	g.score(result)
	return g.fixed.Record(result)
}

func (g *groups) Skip(int64) bool { return false }

func (g *groups) score(result Result) {
	for seat, bot := range result.Seats {
		for other, opponent := range result.Seats {
			g.halves[bot] += result.halves(seat, other)
			g.took[[2]int{bot, opponent}] += result.halves(seat, other)
		}
	}
}

func (g *groups) Describe(early []Result) []Stage {
	preview := *g
	preview.halves, preview.took = slices.Clone(g.halves), maps.Clone(g.took)
	for _, result := range early {
		preview.score(result)
	}
	return []Stage{{Places: preview.ranking()}}
}

// ranking lists every group's winner, then every runner-up, and so on.
func (g *groups) ranking() []Place {
	placeOf := map[int]Place{}
	for _, place := range g.field.places() {
		placeOf[place.entrant] = place
	}
	var all []Place
	for group, members := range g.members {
		places, amongLevel := make([]Place, len(members)), map[int]int64{}
		for i, bot := range members {
			places[i] = placeOf[bot]
			places[i].Group, places[i].Points = group+1, g.field.points(g.halves[bot])
			for _, other := range members {
				if g.halves[other] == g.halves[bot] {
					amongLevel[bot] += g.took[[2]int{bot, other}]
				}
			}
		}
		rank(places, func(a, b Place) int {
			return cmp.Or(cmp.Compare(b.Points, a.Points), cmp.Compare(amongLevel[b.entrant], amongLevel[a.entrant]), cmp.Compare(a.Seed, b.Seed))
		})
		all = append(all, places...)
	}
	slices.SortStableFunc(all, func(a, b Place) int { return cmp.Compare(a.Rank, b.Rank) })
	return all
}
