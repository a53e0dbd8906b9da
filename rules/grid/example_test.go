package grid_test

import (
	"fmt"

	"github.com/botarena/botarena/rules/grid"
)

func ExampleBoard_Step() {
	corner := grid.Point{X: 0, Y: 0}
	for _, board := range []grid.Board{{Width: 5, Height: 4}, {Width: 5, Height: 4, Wrap: true}} {
		next := board.Step(corner, grid.Up)
		fmt.Println(next, board.Contains(next))
	}
	// Output:
	// {0 -1} false
	// {0 3} true
}
