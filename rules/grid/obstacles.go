package grid

import "slices"

// MaxObstacles is the most cells in a hundred that [Board.Obstacles] may be asked for.
const MaxObstacles = 30

const (
	// clearance is how many moves from a start the nearest obstacle is.
	clearance = 3
	// longestWall is the most cells in one straight piece.
	longestWall = 4
)

// Obstacles draws short walls on up to about so many cells in a hundred. They look the same from every
// corner, keep clear of the starts, and cut no free cell off from another. IntN is the source of
// chance, and free says which cells are free before any is drawn. Replays depend on every draw.
func (b Board) Obstacles(percent int, starts []Point, free func(Point) bool, intN func(int) int) (walls []Point) {
	taken := make([]bool, b.Cells())
	open := func(p Point) bool { return b.Contains(p) && free(p) && !taken[b.Index(p)] }
	// build takes a cell and its images, or none of them.
	build := func(cell Point) bool {
		before := len(walls)
		for _, p := range b.images(cell) {
			if slices.Contains(walls[before:], p) {
				continue
			}
			if !open(p) || isNear(p, starts) || isBridge(p, open) {
				for _, p := range walls[before:] {
					taken[b.Index(p)] = false
				}
				walls = walls[:before]
				return false
			}
			taken[b.Index(p)], walls = true, append(walls, p)
		}
		return true
	}
	wanted := b.Cells() * percent / 100
	for tries := b.Cells(); tries > 0 && len(walls) < wanted; tries-- {
		p, dir, length := b.At(intN(b.Cells())), Dirs[intN(len(Dirs))], 1+intN(longestWall)
		for ; length > 0 && len(walls) < wanted && build(p); length-- {
			p = p.Step(dir)
		}
	}
	return walls
}

// images returns a cell's reflections in both middle lines and, on a square board, both diagonals.
func (b Board) images(p Point) []Point {
	x, y := b.Width-1-p.X, b.Height-1-p.Y
	images := []Point{p, {x, p.Y}, {p.X, y}, {x, y}, {p.Y, p.X}, {p.Y, x}, {y, p.X}, {y, x}}
	if b.Width != b.Height {
		return images[:4]
	}
	return images
}

func isNear(p Point, starts []Point) bool {
	return slices.ContainsFunc(starts, func(s Point) bool { return max(p.X-s.X, s.X-p.X)+max(p.Y-s.Y, s.Y-p.Y) < clearance })
}

// isBridge says whether a cell's open neighbours might lose touch without it: going round it, they are in several pieces.
func isBridge(p Point, open func(Point) bool) bool {
	pieces := 0
	for _, dir := range Dirs {
		next := dir.Turn(1)
		if open(p.Step(dir)) && (!open(p.Step(dir).Step(next)) || !open(p.Step(next))) {
			pieces++
		}
	}
	return pieces > 1
}
