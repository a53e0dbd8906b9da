package tron

import (
	"bytes"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// track is the board with the bikes on it, and the rules of moving. A match and a
// bot's search both move bikes through it.
type track struct {
	board        grid.Board
	fatalReverse bool
	// cells holds the board row by row, as a view shows it.
	cells []byte
	poses [maxBikes]pose
	// causes says why each bike that crashed in the last ride did.
	causes [maxBikes]cause
}

type pose struct {
	head    grid.Point
	heading grid.Dir
}

type cause struct {
	kind string
	by   int
}

// course holds a direction for each seat.
type course [maxBikes]grid.Dir

func newTrack(config *Config) track {
	board := config.board()
	cells := bytes.Repeat([]byte{Free}, board.Cells())
	config.buildWalls(cells)
	return track{board: board, fatalReverse: config.FatalReverse, cells: cells}
}

func trailOf(seat int) byte { return '0' + byte(seat) }

func ownerOf(trail byte) int { return int(trail - '0') }

// at returns what a cell holds. All beyond the board is wall.
func (t *track) at(p grid.Point) byte {
	if !t.board.Contains(p) {
		return Wall
	}
	return t.cells[t.board.Index(p)]
}

func (t *track) row(y int) []byte {
	width := int(t.board.Width)
	return t.cells[y*width : (y+1)*width]
}

// ahead returns the cell next to a bike.
func (t *track) ahead(seat int, dir grid.Dir) grid.Point {
	return t.board.Step(t.poses[seat].head, dir)
}

// steer returns the direction in which an action sends a bike.
func (t *track) steer(seat int, action Action) grid.Dir {
	heading := t.poses[seat].heading
	switch {
	case action.Dir == heading.Opposite() && !t.fatalReverse:
		return heading
	case action.Dir.Valid():
		return action.Dir
	case action.Turn == TurnLeft:
		return heading.Turn(-1)
	case action.Turn == TurnRight:
		return heading.Turn(1)
	}
	return heading
}

// exits appends the directions in which a bike can be steered into a free cell.
func (t *track) exits(dirs []grid.Dir, seat int) []grid.Dir {
	for _, dir := range grid.Dirs {
		if t.at(t.ahead(seat, dir)) == Free && t.steer(seat, Action{Dir: dir}) == dir {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// ride moves some bikes at once. Those that crash turn, but stay where they were.
func (t *track) ride(movers rules.Seats, dirs *course) (crashed rules.Seats) {
	var targets [maxBikes]grid.Point
	for seat := range movers.All() {
		targets[seat] = t.ahead(seat, dirs[seat])
	}
	for seat := range movers.All() {
		if why, crashes := t.obstacle(seat, movers, &targets); crashes {
			crashed, t.causes[seat] = crashed.With(seat), why
		}
	}
	for seat := range movers.All() {
		t.poses[seat].heading = dirs[seat]
		if !crashed.Has(seat) {
			t.place(seat, targets[seat])
		}
	}
	return crashed
}

// obstacle says what a bike hits, if anything, as the movers head for their targets.
func (t *track) obstacle(seat int, movers rules.Seats, targets *[maxBikes]grid.Point) (why cause, crashes bool) {
	target := targets[seat]
	cell := t.at(target)
	if cell == Wall {
		return cause{eventWall, rules.Nobody}, true
	}
	for other := range movers.Without(seat).All() {
		meet := cell == Free && targets[other] == target
		trade := target == t.poses[other].head && targets[other] == t.poses[seat].head
		if meet || trade {
			return cause{eventHeadOn, other}, true
		}
	}
	if cell != Free {
		return cause{eventTrail, ownerOf(cell)}, true
	}
	return cause{}, false
}

func (t *track) place(seat int, p grid.Point) {
	t.poses[seat].head = p
	t.cells[t.board.Index(p)] = trailOf(seat)
}

// erase frees every cell of a bike's trail.
func (t *track) erase(seat int) {
	for i, cell := range t.cells {
		if cell == trailOf(seat) {
			t.cells[i] = Free
		}
	}
}

// load takes the cells and the bikes from a view, and returns the seats that are alive.
func (t *track) load(view *View) (alive rules.Seats) {
	for y, row := range view.Rows {
		copy(t.row(y), row)
	}
	for seat := range view.Bikes {
		bike := &view.Bikes[seat]
		t.poses[seat] = pose{bike.Head, bike.Heading}
		if bike.Alive {
			alive = alive.With(seat)
		}
	}
	return alive
}
