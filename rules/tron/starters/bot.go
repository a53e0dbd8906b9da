//go:build ignore

// A tron bot that moves to where it has the most room.
package main

type Point struct{ X, Y int }

type View struct {
	You           int // your index in Bikes
	Width, Height int
	Wrap          bool
	Rows          []string // Rows[y][x] is '.' where the cell is free
	Bikes         []struct {
		Head    Point
		Heading string
		Alive   bool
	}
}

type Action struct {
	Dir string `json:"dir"`
}

var steps = []struct {
	dir    string
	dx, dy int
}{{"up", 0, -1}, {"right", 1, 0}, {"down", 0, 1}, {"left", -1, 0}}

const enoughRoom = 200

// fill marks the free cells that can be reached from (x, y), until there are enough.
func fill(view *View, x, y int, seen map[Point]bool) {
	if view.Wrap {
		x, y = (x+view.Width)%view.Width, (y+view.Height)%view.Height
	}
	free := x >= 0 && x < view.Width && y >= 0 && y < view.Height && view.Rows[y][x] == '.'
	if !free || seen[Point{x, y}] || len(seen) == enoughRoom {
		return
	}
	seen[Point{x, y}] = true
	for _, step := range steps {
		fill(view, x+step.dx, y+step.dy, seen)
	}
}

func choose(view *View, _ *Match) (best Action) {
	head, most := view.Bikes[view.You].Head, -1
	for _, step := range steps {
		room := map[Point]bool{}
		if fill(view, head.X+step.dx, head.Y+step.dy, room); len(room) > most {
			best.Dir, most = step.dir, len(room)
		}
	}
	return best
}

func main() { play(choose) }
