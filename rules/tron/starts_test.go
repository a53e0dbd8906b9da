package tron

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/rules/grid"
)

func TestClassicStarts(t *testing.T) {
	_, view := begin(t, configure(t, "classic", 6), 7)
	want := []Slot{{5, 5, grid.Right}, {75, 10, grid.Down}, {70, 55, grid.Left}, {10, 55, grid.Up}, {35, 45, grid.Up}, {45, 45, grid.Up}}
	for seat, bike := range view.Bikes {
		if got := (Slot{bike.Head.X, bike.Head.Y, bike.Heading}); got != want[seat] {
			t.Errorf("seat %d starts at %v, not %v", seat, got, want[seat])
		}
	}
}

func TestOnlyFixedStartsIgnoreTheSeed(t *testing.T) {
	for _, board := range []options{{}, {"map": smallMap}} {
		for _, starts := range []string{startsFixed, startsSeeded, startsScattered} {
			seen := map[grid.Point]bool{}
			for seed := range uint64(20) {
				_, view := begin(t, configure(t, "duel", 2, board, options{"starts": starts}), seed)
				seen[view.Bikes[0].Start] = true
			}
			if (len(seen) == 1) != (starts == startsFixed) {
				t.Errorf("%s starts with %q put seat 0 on %v", starts, board, seen)
			}
		}
	}
}

func TestStartsAreApartAndSymmetric(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		width := rapid.IntRange(6, 40).Draw(r, "width")
		height := rapid.OneOf(rapid.Just(width), rapid.IntRange(6, 40)).Draw(r, "height")
		players := rapid.IntRange(2, maxBikes).Draw(r, "players")
		variant := configure(t, "duel", players, options{
			"width": width, "height": height, "border": rapid.Bool().Draw(r, "border"),
			"starts": rapid.SampledFrom([]string{startsSeeded, startsFixed}).Draw(r, "starts"),
		})
		s, view := begin(t, variant, rapid.Uint64().Draw(r, "seed"))
		symmetric := players == 2 || players == 4 || players == 8 && width == height
		for seat, bike := range view.Bikes {
			if s.at(bike.Head) != trailOf(seat) || s.config.inBorder(bike.Head) {
				r.Fatalf("seat %d has no cell of its own in\n%s", seat, draw(view))
			}
			if symmetric && !slices.Equal(outlook(s, seat), outlook(s, 0)) {
				r.Fatalf("seats 0 and %d differ in\n%s", seat, draw(view))
			}
		}
	})
}

// outlook lists what no reflection changes: the run ahead of a bike, and how far
// ahead of it and to its side each other bike is.
func outlook(s *state, seat int) []int32 {
	me := s.poses[seat]
	forward := grid.Point{}.Step(me.heading)
	var others []int32
	for _, other := range s.poses[:len(s.records)] {
		x, y := other.head.X-me.head.X, other.head.Y-me.head.Y
		aside := x*forward.Y - y*forward.X
		others = append(others, (x*forward.X+y*forward.Y)*maxSide+max(aside, -aside))
	}
	slices.Sort(others)
	return append(others, s.run(me.head, me.heading))
}
