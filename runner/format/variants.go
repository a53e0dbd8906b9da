package format

import (
	"slices"

	"github.com/botarena/botarena/rules"
)

// Variant returns which of a tournament's variants the match is played in. A rotation shares one.
func (p Pairing) Variant(variants int) int {
	if p.variant > 0 {
		return p.variant - 1
	}
	return drawVariant((p.First-1)/(p.Last-p.First+1), variants)
}

// drawVariant gives each variant to one of every so many rotations. Each cycle starts at a random
// one, so that no variant keeps falling to the same table or seats.
func drawVariant(rotation int64, variants int) int {
	if variants < 2 {
		return 0
	}
	n := int64(variants)
	return int((rotation + int64(rules.NewRand(uint64(rotation/n)).Uint64()>>32)) % n)
}

// seatsInPair returns the number of seats in a pair of matches, of a format that plays only pairs.
func (f Field) seatsInPair(pair int64) int {
	if len(f.Variants) == 0 {
		return f.Seats
	}
	return f.Variants[drawVariant(pair, len(f.Variants))]
}

// sizes returns each number of seats that a match can have, the lowest first.
func (f Field) sizes() []int {
	return slices.Compact(slices.Sorted(slices.Values(append([]int{f.Seats}, f.Variants...))))
}

// ofSize returns the indexes of the variants that have so many seats.
func (f Field) ofSize(seats int) (variants []int) {
	for i, size := range f.Variants {
		if size == seats {
			variants = append(variants, i)
		}
	}
	return variants
}

// EvenGames raises the games of a pairing until it has every seat in every variant equally often.
func (f Field) EvenGames(games int) int {
	sizes := f.sizes()
	for slices.ContainsFunc(sizes, func(seats int) bool { return games%(seats*max(1, len(f.ofSize(seats)))) != 0 }) {
		games++
	}
	return games
}

// checkMixedSizes refuses matches of several sizes where the format cannot seat them.
func (f Field) checkMixedSizes(kind string) error {
	switch sizes := f.sizes(); {
	case len(sizes) == 1:
		return nil
	case sizes[0] < 2:
		return rules.Invalid("kind", "a match of one player cannot be ranked beside others; take 1 out of players")
	case !slices.Contains([]string{"round-robin", "gauntlet", "sprt", KindTune}, kind):
		return rules.Invalid("kind", "%q divides the bots among tables of one size, so every match needs the same number of players; "+
			"give players one number, or use round-robin, gauntlet, sprt or tune", kind)
	}
	return nil
}

// forEachSize plays a whole list of groups with each number of seats, one list after the other.
func (f Field) forEachSize(list func(Field) (*fixed, error)) (Format, error) {
	var parts []*fixed
	for _, f.Seats = range f.sizes() {
		part, err := list(f)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	all := concat(parts, 0)
	return &all, rules.InRange("games", all.matches, 1, MaxMatches)
}
