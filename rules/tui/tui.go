// Package tui lets a game draw itself in a terminal, pixel by pixel, and turn keys into actions.
package tui

import (
	"image"
	"time"
)

// Game shows one round to one seat, or to a spectator, whose seat is negative. An action is a
// pointer to what is sent as JSON, or nil if there is nothing to send.
type Game interface {
	// See takes in a frame's view, as JSON. caughtUp says that the server has played all our actions.
	See(view []byte, caughtUp bool) (action any, err error)
	// Paint draws the last view, as large as fits in so many pixels, or else larger.
	Paint(space image.Point) *Canvas
	// Status sums up a seat in a few characters.
	Status(seat int) (text string, alive bool)
	// Press is given a letter in lower case, or an arrow.
	Press(key rune, now time.Time) (action any)
	// Keys says how to play.
	Keys() string
}

// Pointer is a Game that is also played with the mouse.
type Pointer interface {
	Point(pixel image.Point, clicked bool) (action any)
}

// The arrows, which WASD also give, are runes that no key types.
const (
	KeyUp rune = -1 - iota
	KeyRight
	KeyDown
	KeyLeft
)

// At returns the item at an index, or the zero item if there is none. A view comes from the
// network, so it may lack a seat.
func At[T any](items []T, index int) (item T) {
	if index >= 0 && index < len(items) {
		item = items[index]
	}
	return item
}
