package tron

import (
	"slices"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// chooseStarts returns a slot for each seat, on an empty track.
func chooseStarts(config *Config, empty *track, seats int, random *rules.Rand) []Slot {
	var slots []Slot
	switch {
	case config.Starts == startsScattered:
		return scatter(empty, seats, random)
	case len(config.Slots) > 0:
		slots = slices.Clone(config.Slots)
	case config.Starts == startsFixed:
		slots = mirror(config, fixedPair(config))
	default:
		slots = mirror(config, seededPair(config, random))
		if random.IntN(2) == 0 {
			// The other diagonal.
			slots[0], slots[1], slots[2], slots[3] = slots[2], slots[3], slots[0], slots[1]
		}
	}
	slots = slots[:seats]
	if config.Starts == startsSeeded {
		rules.Shuffle(random, slots)
	}
	return slots
}

func scatter(empty *track, seats int, random *rules.Rand) []Slot {
	slots := make([]Slot, 0, seats)
	for len(slots) < seats {
		p := empty.board.At(random.IntN(len(empty.cells)))
		slot := Slot{p.X, p.Y, empty.facing(p)}
		if empty.at(p) == Free && !slices.Contains(slots, slot) {
			slots = append(slots, slot)
		}
	}
	return slots
}

// mirror reflects two slots of the top-left quarter into all four quarters. The
// first two that it returns are symmetric, and so are the first four.
func mirror(config *Config, pair [2]Slot) []Slot {
	slots := make([]Slot, 0, maxBikes)
	for _, slot := range pair {
		across := slot.flipX(config.Width)
		slots = append(slots, slot, across.flipY(config.Height), across, slot.flipY(config.Height))
	}
	return slots
}

func (s Slot) flipX(width int32) Slot { return s.transpose().flipY(width).transpose() }

func (s Slot) flipY(height int32) Slot {
	if s.Heading == grid.Up || s.Heading == grid.Down {
		s.Heading = s.Heading.Opposite()
	}
	return Slot{s.X, height - 1 - s.Y, s.Heading}
}

// transpose reflects a slot in the diagonal, which exchanges up with left and right with down.
func (s Slot) transpose() Slot { return Slot{s.Y, s.X, grid.Up + grid.Left - s.Heading} }

// span returns the first and last coordinates that a start may have in the near half
// of a side. They differ, and keep clear of the edge and the middle if there is room.
func (c *Config) span(side int32) (first, last int32) {
	margin := side / 10
	return c.inset() + margin, side/2 - 1 - margin
}

func fixedPair(config *Config) [2]Slot {
	left, right := config.span(config.Width)
	top, bottom := config.span(config.Height)
	return [2]Slot{{left, (top + bottom + 1) / 2, grid.Right}, {(left + right + 1) / 2, top, grid.Down}}
}

// seededPair draws two slots in the top-left quarter. On a square board each is the
// other's reflection in the diagonal, which makes eight starts symmetric.
func seededPair(config *Config, random *rules.Rand) [2]Slot {
	along := func(side int32) int32 {
		first, last := config.span(side)
		return first + int32(random.IntN(int(last-first+1)))
	}
	inwards := [2]grid.Dir{grid.Right, grid.Down}
	for {
		var pair [2]Slot
		for i := range pair {
			pair[i] = Slot{along(config.Width), along(config.Height), inwards[random.IntN(2)]}
		}
		if config.Width == config.Height {
			pair[1] = pair[0].transpose()
		}
		if pair[0].cell() != pair[1].cell() {
			return pair
		}
	}
}

// facing returns the direction with the longest clear run from a cell. Ties go by
// where the board's centre lies, so that opposite starts get opposite headings.
func (t *track) facing(p grid.Point) grid.Dir {
	toCentre := grid.Point{X: t.board.Width - 1 - 2*p.X, Y: t.board.Height - 1 - 2*p.Y}
	merit := func(dir grid.Dir) []int32 {
		step := grid.Point{}.Step(dir)
		return []int32{t.run(p, dir), step.X*toCentre.X + step.Y*toCentre.Y, step.X*toCentre.Y - step.Y*toCentre.X}
	}
	return slices.MaxFunc(grid.Dirs[:], func(a, b grid.Dir) int { return slices.Compare(merit(a), merit(b)) })
}

func (t *track) run(from grid.Point, dir grid.Dir) (cells int32) {
	for p := t.board.Step(from, dir); p != from && t.at(p) == Free; p = t.board.Step(p, dir) {
		cells++
	}
	return cells
}
