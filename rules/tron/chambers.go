package tron

import "github.com/botarena/botarena/rules/grid"

// cellWorth is the value of a cell that a bike can fill. A link between two cells is worth one.
const cellWorth = 4

// chambers finds how much of its zone a bike can really fill. A zone is a tree of
// chambers joined by single cells, and a bike that passes such a cell cannot return.
// Within a chamber it must alternate between the colours of a chessboard.
type chambers struct {
	survey
	// chequered is false where wrapping joins two cells of one colour.
	chequered bool
	// order numbers the cells as they are first visited.
	order []node
	path  []visit
}

// visit is a cell on the path of a depth-first search. Its depth gives its colour.
type visit struct {
	cell node
	// side is the next neighbour to try.
	side uint16
	// earliest is the lowest order that any cell found from here is next to.
	earliest node
	chamber
}

// chamber tallies the part of a chamber found so far.
type chamber struct {
	// cells are counted by colour.
	cells [2]int32
	// links counts neighbouring pairs, which are more in open ground than in corridors.
	links int32
	// beyond is the worth of the best way on, by the colour of the cell that leads to it.
	beyond [2]int32
}

func newChambers(board grid.Board) chambers {
	return chambers{
		survey:    newSurvey(board),
		chequered: !board.Wrap || board.Width%2 == 0 && board.Height%2 == 0,
		order:     make([]node, board.Cells()),
		path:      make([]visit, board.Cells()),
	}
}

// worthAlone is [chambers.worth] with every free cell in the zone.
func (c *chambers) worthAlone(t *track, seat int) int {
	copy(c.zones, t.cells)
	return c.measure(t.headNode(seat), Free)
}

// worth values the best route through the zone that divide gave a seat. It uses the zone up.
func (c *chambers) worth(t *track, seat int) int {
	return c.measure(t.headNode(seat), byte(seat))
}

// measure finds the chambers as Tarjan finds biconnected components, without recursion,
// because a path can be as long as the board is large.
func (c *chambers) measure(head node, zone byte) int {
	zones, order, path := c.zones, c.order, c.path
	zones[head], order[head], path[0] = zone+counted, 0, visit{cell: head}
	visited, depth := node(0), 0
	for {
		here := &path[depth]
		if next, found := c.explore(here, zone); found {
			visited++
			depth++
			zones[next], order[next] = zone+counted, visited
			path[depth] = visit{cell: next, earliest: visited}
			path[depth].cells[depth&1] = 1
			continue
		}
		if depth == 0 {
			c.work += int(visited)
			return int(here.beyond[0])
		}
		depth--
		if back := &path[depth]; here.earliest < order[back.cell] {
			back.earliest = min(back.earliest, here.earliest)
			back.merge(&here.chamber)
		} else {
			door := depth & 1
			back.beyond[door] = max(back.beyond[door], c.value(&here.chamber, 1-door))
		}
	}
}

// explore returns a cell's next unvisited neighbour, and notes the earlier ones that it passes.
func (c *chambers) explore(here *visit, zone byte) (next node, found bool) {
	for links := &c.links[here.cell]; here.side < 4; {
		next = links[here.side]
		here.side++
		if c.zones[next] == zone {
			return next, true
		}
		if c.zones[next] == zone+counted && c.order[next] < c.order[here.cell] {
			here.earliest = min(here.earliest, c.order[next])
			here.links++
		}
	}
	return 0, false
}

func (c *chamber) merge(part *chamber) {
	c.cells[0] += part.cells[0]
	c.cells[1] += part.cells[1]
	c.links += part.links
	c.beyond[0], c.beyond[1] = max(c.beyond[0], part.beyond[0]), max(c.beyond[1], part.beyond[1])
}

// value is the worth of a whole chamber and the best way on, entered on a cell of the first colour.
func (c *chambers) value(room *chamber, first int) int32 {
	same, other := room.cells[first], room.cells[1-first]
	endOnSame, endOnOther := same+other, same+other
	if c.chequered {
		endOnSame, endOnOther = 2*min(same-1, other)+1, 2*min(same, other)
	}
	return room.links + max(endOnSame*cellWorth+room.beyond[first], endOnOther*cellWorth+room.beyond[1-first])
}
