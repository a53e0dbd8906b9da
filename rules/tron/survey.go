package tron

import (
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// node is the index of a cell. The largest board has fewer than 65,535.
type node = uint16

// A zone is the seat that reaches a cell first, or one of these. None is a cell of a track.
const (
	// fresh is a cell that the surveyor has only just reached, so another may tie for it.
	fresh = maxBikes + iota
	tied
	// counted is added to a zone as its chambers are measured.
	counted = 0x80
)

// survey measures the room that bikes have. It owns all the memory that it needs.
type survey struct {
	// links lists the neighbours of each cell. Beyond an edge is one extra cell, a wall.
	links [][4]node
	zones []byte
	queue []node
	// work counts the cells visited, and stands in for a clock.
	work int
}

func newSurvey(board grid.Board) survey {
	cells := board.Cells()
	s := survey{links: make([][4]node, cells), zones: make([]byte, cells+1), queue: make([]node, cells)}
	s.zones[cells] = Wall
	for i := range s.links {
		for side, dir := range grid.Dirs {
			s.links[i][side] = node(cells)
			if p := board.Step(board.At(i), dir); board.Contains(p) {
				s.links[i][side] = node(board.Index(p))
			}
		}
	}
	return s
}

func (t *track) headNode(seat int) node { return node(t.board.Index(t.poses[seat].head)) }

// shares is how the free cells fall to the bikes.
type shares struct {
	// cells counts those that each seat reaches first, and its own.
	cells [maxBikes]int32
	// walls counts the sides of those cells that face a wall or a trail.
	walls [maxBikes]int32
	// nearest is the first bike whose zone touches the surveyor's, or [rules.Nobody].
	nearest int
}

// solid is 1 for a wall or a trail. In the search's inner loop a table beats a comparison.
var solid = [256]int32{Wall: 1, '0': 1, 1, 1, 1, 1, 1, 1, 1}

// divide gives each free cell to the bike that can reach it first. A cell that me
// reaches together with another is nobody's, unless me moves first. It searches from
// every bike at once, breadth first, and me leads each round.
func (s *survey) divide(t *track, me int, others rules.Seats, movesFirst bool) shares {
	zones, links, queue := s.zones, s.links, s.queue
	copy(zones, t.cells)
	found := 0
	reach := func(cell node, zone byte) {
		zones[cell], queue[found] = zone, cell
		found++
	}
	spread := func(cell node, zone byte) (wall int32) {
		held := zones[cell]
		if held == Free {
			reach(cell, zone)
		}
		return solid[held]
	}
	reach(t.headNode(me), fresh)
	for seat := range others.All() {
		reach(t.headNode(seat), byte(seat))
	}
	result := shares{nearest: rules.Nobody}
	for i := 0; i < found; i++ {
		cell := queue[i]
		zone, seat, around := zones[cell], int(zones[cell]), &links[cell]
		switch {
		case zone == tied:
			continue
		case zone == fresh:
			zones[cell], seat = byte(me), me
		case contest(zones, around, byte(me), movesFirst) && result.nearest == rules.Nobody:
			result.nearest = seat
		}
		result.cells[seat]++
		result.walls[seat] += spread(around[0], zone) + spread(around[1], zone) + spread(around[2], zone) + spread(around[3], zone)
	}
	s.work += found
	return result
}

// contest settles the ties among the cells that a rival reaches, and says whether me reached any.
func contest(zones []byte, cells *[4]node, me byte, movesFirst bool) (touches bool) {
	for _, cell := range cells {
		if zone := zones[cell]; zone == me || zone == fresh {
			touches = true
			if zone == fresh && !movesFirst {
				zones[cell] = tied
			}
		}
	}
	return touches
}
