package format

import (
	"math/big"
	"slices"

	"github.com/botarena/botarena/rules"
)

// groupList plays a list of groups of bots. In each round every group plays one rotation
// of its seats, so that a tournament cut short is still even. A pairing is computed from
// its number alone.
type groupList struct {
	seats, games, groups int64
	group                func(index int64) []int
	// variants are those that each group takes in turn, if there are any.
	variants []int
}

// newGroupList leaves it to the caller to set group.
func newGroupList(groups *big.Int, field Field, games int) (*groupList, error) {
	if err := rules.InRange("games", games, 1, MaxMatches); err != nil {
		return nil, err
	}
	if matches := new(big.Int).Mul(groups, big.NewInt(int64(games))); matches.Cmp(big.NewInt(MaxMatches)) > 0 {
		return nil, rules.Invalid("games", "%v pairings of %d matches are over the limit of %d matches; use fewer games, bots or players",
			groups, games, MaxMatches)
	}
	return &groupList{seats: int64(field.Seats), games: int64(games), groups: groups.Int64(), variants: field.ofSize(field.Seats)}, nil
}

func (c *groupList) format() *fixed { return &fixed{matches: c.groups * c.games, pairing: c.pairing} }

func (c *groupList) pairing(number int64) Pairing {
	round, inRound := (number-1)/(c.groups*c.seats), (number-1)%(c.groups*c.seats)
	rotations := min(c.seats, c.games-round*c.seats)
	group, rotation := c.group(inRound/rotations), inRound%rotations
	first := number - rotation
	if rotations == c.seats {
		shuffleSeats(group, first)
	}
	pairing := Pairing{Seats: rotated(group, int(rotation)), First: first, Last: first + rotations - 1, Certain: true}
	if len(c.variants) > 0 {
		// Groups start at different variants, so that all are played even in a single round.
		pairing.variant = 1 + c.variants[(round+inRound/rotations)%int64(len(c.variants))]
	}
	return pairing
}

// shuffleSeats reorders a group for the rotation that starts at a match. Rotation alone would
// keep the same neighbours for ever.
func shuffleSeats(group []int, first int64) {
	if len(group) > 2 {
		rules.Shuffle(rules.NewRand(uint64(first)), group)
	}
}

func rotated(group []int, shift int) []int {
	seats := make([]int, len(group))
	for place, entrant := range group {
		seats[(place+shift)%len(group)] = entrant
	}
	return seats
}

func binomial(n, k int) *big.Int { return new(big.Int).Binomial(int64(n), int64(k)) }

// subsets returns a function that gives the groups of k among n by their index in
// lexicographic order. There may be at most MaxMatches of them.
func subsets(n, k int) func(index int64) []int {
	// choose[i][j] is the number of groups of j among i, where that is within the limit.
	choose := make([][]int64, n)
	for i := range choose {
		choose[i] = make([]int64, k)
		choose[i][0] = 1
		for j := 1; i > 0 && j < k; j++ {
			choose[i][j] = min(choose[i-1][j-1]+choose[i-1][j], MaxMatches)
		}
	}
	return func(index int64) []int {
		group := make([]int, 0, k)
		for member := 0; len(group) < k; member++ {
			if with := choose[n-member-1][k-len(group)-1]; index < with {
				group = append(group, member)
			} else {
				index -= with
			}
		}
		return group
	}
}

// newRoundRobin seats every group of entrants together.
func newRoundRobin(config Config, field Field) (Format, error) {
	entrants := slices.Sorted(slices.Values(field.seeds))
	return field.forEachSize(func(field Field) (*fixed, error) { return allPlayAll(entrants, field, config.Games) })
}

func allPlayAll(members []int, field Field, games int) (*fixed, error) {
	entrants, seats := len(members), field.Seats
	c, err := newGroupList(binomial(entrants, seats), field, games)
	if err != nil {
		return nil, err
	}
	if entrants < seats {
		return nil, rules.Invalid("kind", "a round robin with %d seats needs at least %d bots, not %d", seats, seats, entrants)
	}
	subset := subsets(entrants, seats)
	c.group = func(index int64) []int {
		// Starting from the sum of the indices evens out the seats of a partial rotation.
		group, shift := subset(index), 0
		for i, member := range group {
			group[i], shift = members[member], shift+member
		}
		return rotated(group, shift)
	}
	return c.format(), nil
}

// newGauntlet seats each challenger with every group of the other entrants.
func newGauntlet(config Config, field Field) (Format, error) {
	return field.forEachSize(func(field Field) (*fixed, error) { return gauntlet(config, field) })
}

func gauntlet(config Config, field Field) (*fixed, error) {
	if err := field.checkSize("a gauntlet"); err != nil {
		return nil, err
	}
	challengers, others, err := field.split("challengers", config.Challengers)
	switch {
	case err != nil:
		return nil, err
	case len(challengers) == 0:
		return nil, rules.Invalid("challengers", "a gauntlet needs a bot to run it; write challengers = [%q]", field.Names[0])
	case len(others) < field.Seats-1:
		return nil, rules.Invalid("challengers", "challengers do not meet each other, so %d seats need %d more bots, not %d; add bots, or list fewer",
			field.Seats, field.Seats-1, len(others))
	}
	count := int64(len(challengers))
	c, err := newGroupList(new(big.Int).Mul(binomial(len(others), field.Seats-1), big.NewInt(count)), field, config.Games)
	if err != nil {
		return nil, err
	}
	opponents := subsets(len(others), field.Seats-1)
	c.group = func(index int64) []int {
		group := []int{challengers[index%count]}
		for _, other := range opponents(index / count) {
			group = append(group, others[other])
		}
		// This sends a challenger round the seats in a partial rotation too.
		return rotated(group, int(index/count+index%count))
	}
	return c.format(), nil
}
