package terminal

import (
	"image"
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
)

// game draws one round of a game, and turns keys into its actions. An action is a pointer
// to the game's own type, or nil if there is nothing to send.
type game interface {
	// see takes in a frame's view. caughtUp says that the server has played all our actions.
	see(view []byte, caughtUp bool) (action any, err error)
	// paint draws the last view, as large as fits in so many pixels, or else larger.
	paint(space image.Point) *picture
	// status sums up a seat in a few characters.
	status(seat int) (text string, alive bool)
	press(key rune, now time.Time) (action any)
	// keys says how to play.
	keys() string
}

// pointed is a game that is also played with the mouse.
type pointed interface {
	point(pixel image.Point, clicked bool) (action any)
}

// newGame returns nil for a game that we cannot draw.
func newGame(name string, seat int) game {
	switch name {
	case tron.Game.Name:
		return &tronGame{seat: seat}
	case snake.Game.Name:
		return &snakeGame{seat: seat}
	case brawl.Game.Name:
		return &brawlGame{seat: seat}
	}
	return nil
}

func decodeView[V any](encoded []byte, view *V) error {
	*view = *new(V)
	return rules.Proto.Decode(encoded, view)
}

// itemAt returns the item at an index, or the zero item if there is none.
func itemAt[T any](items []T, seat int) (item T) {
	if seat >= 0 && seat < len(items) {
		item = items[seat]
	}
	return item
}
