package format

import (
	"math/big"

	"github.com/botarena/botarena/rules"
)

// roundRobin seats every group of entrants together. It goes in rounds, in which each
// group plays one rotation of its seats, so that a tournament cut short is still even.
// A pairing is computed from its number alone.
type roundRobin struct {
	entrants, seats int
	games, groups   int64
	// choose[n][k] is the number of groups of k among n, where that is at most groups.
	choose [][]int64
}

func newRoundRobin(config Config, field Field) (Format, error) {
	entrants, seats, games := len(field.Names), field.Seats, config.Games
	if err := rules.InRange("games", games, 1, MaxMatches); err != nil {
		return nil, err
	}
	if entrants < seats {
		return nil, rules.Invalid("kind", "a round robin with %d seats needs at least %d bots, not %d",
			seats, seats, entrants)
	}
	groups := new(big.Int).Binomial(int64(entrants), int64(seats))
	if matches := new(big.Int).Mul(groups, big.NewInt(int64(games))); matches.Cmp(big.NewInt(MaxMatches)) > 0 {
		return nil, rules.Invalid("games", "%v pairings of %d games are over the limit of %d matches; use fewer games, bots or players",
			groups, games, MaxMatches)
	}
	r := &roundRobin{entrants: entrants, seats: seats, games: int64(games), groups: groups.Int64()}
	for n := range entrants {
		row := make([]int64, seats)
		row[0] = 1
		for k := 1; n > 0 && k < seats; k++ {
			row[k] = min(r.choose[n-1][k-1]+r.choose[n-1][k], r.groups)
		}
		r.choose = append(r.choose, row)
	}
	return &fixed{matches: r.groups * r.games, pairing: r.pairing}, nil
}

func (r *roundRobin) pairing(number int64) Pairing {
	seats := int64(r.seats)
	round, inRound := (number-1)/(r.groups*seats), (number-1)%(r.groups*seats)
	rotations := min(seats, r.games-round*seats)
	group, rotation := r.group(inRound/rotations), inRound%rotations
	first := number - rotation

	// Starting from the sum of the indices evens out the seats of a partial rotation.
	shift := int(rotation)
	for _, entrant := range group {
		shift += entrant
	}
	// Rotation alone would keep the same neighbours for ever.
	if rotations == seats && seats > 2 {
		rules.Shuffle(rules.NewRand(uint64(first)), group)
	}
	pairing := Pairing{Seats: make([]int, r.seats), First: first, Last: first + rotations - 1, Certain: true}
	for place, entrant := range group {
		pairing.Seats[(place+shift)%r.seats] = entrant
	}
	return pairing
}

// group returns the group that has the given index in lexicographic order.
func (r *roundRobin) group(index int64) []int {
	group := make([]int, 0, r.seats)
	for entrant := 0; len(group) < r.seats; entrant++ {
		if with := r.choose[r.entrants-entrant-1][r.seats-len(group)-1]; index < with {
			group = append(group, entrant)
		} else {
			index -= with
		}
	}
	return group
}
