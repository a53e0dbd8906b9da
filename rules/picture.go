package rules

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strconv"
)

// Picture describes what one observer sees, and how a player acts on it. The browser and
// the terminal both draw it. It lies on a grid of square cells, with (0, 0) at the top left.
type Picture struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Caption is a line of text that is shown below the picture.
	Caption string `json:"caption,omitempty"`
	// Shapes are drawn in order, so later ones cover earlier ones.
	Shapes []*Shape `json:"shapes,omitempty"`

	// checked counts the first shapes, which were checked when they were read from JSON.
	checked int
}

// Shape is one part of a [Picture].
type Shape struct {
	// Kind is "cell" (a rectangle), "disc", "line", "text", "card" or "button". A card without
	// Text lies face down. A button is shown below the picture, and without Text is only a key.
	Kind string `json:"kind"`
	// X, Y, W and H are the shape's box. W and H default to 1.
	X float64 `json:"x,omitempty"`
	Y float64 `json:"y,omitempty"`
	W float64 `json:"w,omitempty"`
	H float64 `json:"h,omitempty"`
	// A line runs from the middle of the cell (X, Y) to the middle of the cell (X2, Y2).
	// Its thickness is W, by default a fifth of a cell.
	X2 float64 `json:"x2,omitempty"`
	Y2 float64 `json:"y2,omitempty"`

	// Colour is a [SeatColour], "#rrggbb" or one of: red, orange, yellow, green, blue, purple,
	// brown, white, grey, black, board (the background) and none. The default suits the theme.
	Colour string `json:"colour,omitempty"`
	// Text is written in the middle of the box, as large as fits. On another shape
	// it has the colour Ink, by default one that stands out.
	Text string `json:"text,omitempty"`
	Ink  string `json:"ink,omitempty"`
	// Marked draws attention to the shape, such as the piece that moved last.
	Marked bool `json:"marked,omitempty"`

	// Action is played by a click on the shape, or by Key: one letter, digit or sign, or one
	// of up, down, left, right, space and enter. Only a player whose turn it is can play it.
	Action json.RawMessage `json:"action,omitempty"`
	Key    string          `json:"key,omitempty"`
}

// SeatColour returns the colour that a seat has on every page: "seat0", "seat1" and so on.
func SeatColour(seat int) string { return "seat" + strconv.Itoa(seat) }

// NewPicture returns an empty picture of so many cells.
func NewPicture(width, height int) *Picture {
	return &Picture{Width: float64(width), Height: float64(height)}
}

// Cell adds a rectangle of w by h cells.
func (p *Picture) Cell(x, y, w, h int, colour string) *Shape {
	return p.add(Shape{Kind: "cell", X: float64(x), Y: float64(y), W: float64(w), H: float64(h), Colour: colour})
}

// Disc adds a disc that fills one cell.
func (p *Picture) Disc(x, y int, colour string) *Shape {
	return p.add(Shape{Kind: "disc", X: float64(x), Y: float64(y), Colour: colour})
}

// Line adds a line between the middles of two cells.
func (p *Picture) Line(x, y, x2, y2 int, colour string) *Shape {
	return p.add(Shape{Kind: "line", X: float64(x), Y: float64(y), X2: float64(x2), Y2: float64(y2), Colour: colour})
}

// Text adds a line of text in the middle of w cells.
func (p *Picture) Text(x, y, w int, text string) *Shape {
	return p.add(Shape{Kind: "text", X: float64(x), Y: float64(y), W: float64(w), Text: text})
}

// Card adds a playing card of 2 by 3 cells. Without text it lies face down.
func (p *Picture) Card(x, y int, text, ink string) *Shape {
	return p.add(Shape{Kind: "card", X: float64(x), Y: float64(y), W: 2, H: 3, Text: text, Ink: ink})
}

// Button adds a button below the picture. Give it an action with [Shape.Plays].
func (p *Picture) Button(text string) *Shape { return p.add(Shape{Kind: "button", Text: text}) }

func (p *Picture) add(shape Shape) *Shape {
	p.Shapes = append(p.Shapes, &shape)
	return &shape
}

// Size returns W and H, with their defaults.
func (s *Shape) Size() (w, h float64) { return cmp.Or(s.W, 1), cmp.Or(s.H, 1) }

// Label writes text on the shape. An empty ink is one that stands out.
func (s *Shape) Label(text, ink string) *Shape {
	s.Text, s.Ink = text, ink
	return s
}

// Plays makes a click on the shape play one of the game's actions. The key may be empty.
func (s *Shape) Plays(action any, key string) *Shape {
	// An enum such as a direction is written by its name only behind a pointer.
	if value := reflect.ValueOf(action); value.Kind() == reflect.Struct {
		pointer := reflect.New(value.Type())
		pointer.Elem().Set(value)
		action = pointer.Interface()
	}
	s.Action, s.Key = JSON.Append(nil, action), key
	return s
}

func (s *sim[C, V, A]) Picture(seat int) (*Picture, error) {
	if s.game.Picture == nil {
		return nil, nil
	}
	s.state.Observe(seat, &s.view)
	picture := s.game.Picture(&s.view, seat)
	if picture == nil {
		return nil, nil
	}
	if err := picture.check(); err != nil {
		return nil, err
	}
	return picture, nil
}
