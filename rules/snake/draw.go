package snake

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/botarena/botarena/rules/grid"
)

// draw shows seat 0 as a head A on a body of a's, seat 1 as B, and so on.
func draw(view *View) string {
	board := view.Board()
	cells := bytes.Repeat([]byte{'.'}, board.Cells())
	mark := func(points []grid.Point, symbol byte) {
		for _, p := range points {
			cells[board.Index(p)] = symbol
		}
	}
	mark(view.Hazards, '~')
	mark(view.Food, '*')
	for seat, snake := range view.Snakes {
		if snake.Alive {
			mark(snake.Body, 'a'+byte(seat))
			mark(snake.Body[:1], 'A'+byte(seat))
		}
	}

	var text strings.Builder
	edge, side := "+"+strings.Repeat("-", int(view.Width))+"+\n", "|"
	if view.Wrap {
		edge, side = strings.ReplaceAll(edge, "-", " "), " "
	}
	text.WriteString(edge)
	for row := range slices.Chunk(cells, int(view.Width)) {
		fmt.Fprintln(&text, strings.TrimRight(side+string(row)+side, " "))
	}
	text.WriteString(edge)
	text.WriteString("A head, a body, * food, ~ hazard\n")
	for seat, snake := range view.Snakes {
		if snake.Seated || snake.DiedOn > 0 {
			fmt.Fprintf(&text, "%c seat %d: %s, score %d\n", 'A'+seat, seat, describe(&snake), snake.Score)
		}
	}
	return text.String()
}

func describe(snake *Snake) string {
	switch {
	case snake.Alive:
		return fmt.Sprintf("heading %s, length %d, health %d", snake.Heading, len(snake.Body), snake.Health)
	case snake.DiedOn > 0:
		return fmt.Sprintf("out since tick %d", snake.DiedOn)
	}
	return "waiting for a safe place"
}
