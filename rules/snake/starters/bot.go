//go:build ignore

// A snake that heads for food, but not into a dead end.
package main

import "math"

type Point struct{ X, Y int }

type View struct {
	You           int // your index in Snakes
	Width, Height int
	Wrap          bool
	Food          []Point
	Snakes        []struct {
		Alive  bool    // a dead snake blocks nothing
		Body   []Point // head first
		Health int
	}
}

type Action struct {
	Dir string `json:"dir"`
}

const cramped, risky = 1_000, 500

func distance(a, b Point) int { return max(a.X-b.X, b.X-a.X) + max(a.Y-b.Y, b.Y-a.Y) }

// fill takes up to limit free cells that can be reached from a cell, and counts them.
func fill(view *View, taken map[Point]bool, p Point, limit int) int {
	if view.Wrap {
		p = Point{(p.X + view.Width) % view.Width, (p.Y + view.Height) % view.Height}
	}
	if limit == 0 || p.X < 0 || p.X >= view.Width || p.Y < 0 || p.Y >= view.Height || taken[p] {
		return 0
	}
	taken[p] = true
	count := 1
	for _, next := range []Point{{p.X, p.Y - 1}, {p.X + 1, p.Y}, {p.X, p.Y + 1}, {p.X - 1, p.Y}} {
		count += fill(view, taken, next, limit-count)
	}
	return count
}

// cost says how bad it is to move to a cell.
func cost(view *View, to Point) int {
	total := view.Width + view.Height
	for _, food := range view.Food {
		total = min(total, distance(to, food))
	}
	taken := map[Point]bool{}
	for seat, snake := range view.Snakes {
		if !snake.Alive {
			continue
		}
		for _, segment := range snake.Body[:len(snake.Body)-1] { // the last one moves out of the way
			taken[segment] = true
		}
		if seat != view.You && distance(to, snake.Body[0]) == 1 {
			total += risky
		}
	}
	needed := 2 * len(view.Snakes[view.You].Body)
	return total + cramped*(needed-fill(view, taken, to, needed))
}

func choose(view *View, _ *Match) (best Action) {
	head, least := view.Snakes[view.You].Body[0], math.MaxInt
	consider := func(dir string, dx, dy int) {
		if c := cost(view, Point{head.X + dx, head.Y + dy}); c < least {
			best.Dir, least = dir, c
		}
	}
	consider("up", 0, -1)
	consider("right", 1, 0)
	consider("down", 0, 1)
	consider("left", -1, 0)
	return best
}

func main() { play(choose) }
