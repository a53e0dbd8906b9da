package rules

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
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

// The limits of a picture.
const (
	maxPictureBytes = 1 << 20
	maxPictureSide  = 1000
	maxShapes       = 10_000
	maxPictureText  = 200
	maxShapeAction  = 2 << 10
)

var (
	shapeKinds  = []string{"cell", "disc", "line", "text", "card", "button"}
	colourNames = []string{"red", "orange", "yellow", "green", "blue", "purple", "brown", "white", "grey", "black", "board", "none"}
	keyNames    = []string{"up", "down", "left", "right", "space", "enter"}
)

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
	s.Action, s.Key = JSON.Append(nil, action), key
	return s
}

// ParsePicture reads the JSON form of a picture, and checks it.
func ParsePicture(encoded []byte) (*Picture, error) {
	if len(encoded) > maxPictureBytes {
		return nil, fmt.Errorf("the picture has %d bytes, and the most is %d", len(encoded), maxPictureBytes)
	}
	picture := new(Picture)
	err := decodeStrictly(encoded, picture)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("the picture: %w", describeMismatch(mismatch, encoded))
	}
	if err != nil {
		return nil, fmt.Errorf("the picture: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if err := picture.check(); err != nil {
		return nil, err
	}
	return picture, nil
}

// With returns a copy of the picture with more shapes on top, which it reads from a JSON list and checks.
func (p *Picture) With(encoded []byte) (*Picture, error) {
	var more []*Shape
	if err := JSON.decode(encoded, &more, true); err != nil {
		return nil, fmt.Errorf("the shapes to draw: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	sum := *p
	sum.Shapes = slices.Concat(p.Shapes, more)
	// The whole is checked only to say what is wrong.
	if len(sum.Shapes) > maxShapes || slices.ContainsFunc(more, func(s *Shape) bool { return s.check() != nil }) {
		return nil, sum.check()
	}
	return &sum, nil
}

func (p *Picture) check() error {
	if !(p.Width >= 1 && p.Width <= maxPictureSide && p.Height >= 1 && p.Height <= maxPictureSide) {
		return fmt.Errorf("the picture's width and height must be from 1 to %d, not %v and %v", maxPictureSide, p.Width, p.Height)
	}
	if len(p.Shapes) > maxShapes {
		return fmt.Errorf("the picture has %d shapes, and the most is %d", len(p.Shapes), maxShapes)
	}
	if err := checkText("caption", p.Caption); err != nil {
		return fmt.Errorf("the picture's %w", err)
	}
	for i, shape := range p.Shapes {
		if err := shape.check(); err != nil {
			return fmt.Errorf("shape %d of the picture: %w", i, err)
		}
	}
	return nil
}

func (s *Shape) check() error {
	if s == nil {
		return errors.New("must be an object, not null")
	}
	for _, number := range [...]float64{s.X, s.Y, s.W, s.H, s.X2, s.Y2} {
		if math.IsNaN(number) || math.Abs(number) > maxPictureSide {
			return fmt.Errorf("places and sizes must be from -%d to %[1]d, not %v", maxPictureSide, number)
		}
	}
	switch {
	case s.W < 0 || s.H < 0:
		return errors.New("w and h must not be negative")
	case len(s.Action) > maxShapeAction:
		return Invalid("action", "has %d bytes, and the most is %d", len(s.Action), maxShapeAction)
	case len(s.Action) > 0 && !json.Valid(s.Action):
		return Invalid("action", "must be JSON, not %.80q", s.Action)
	case len(s.Action) == 0 && (s.Key != "" || s.Kind == "button"):
		return Invalid("action", "a button or a key needs one")
	}
	return errors.Join(OneOf("kind", s.Kind, shapeKinds...), checkColour("colour", s.Colour), checkColour("ink", s.Ink),
		checkText("text", s.Text), checkKey(s.Key))
}

func checkColour(field, colour string) error {
	seat, isSeat := strings.CutPrefix(colour, "seat")
	hex, isHex := strings.CutPrefix(colour, "#")
	isSeat = isSeat && len(seat) >= 1 && len(seat) <= 2 && strings.Trim(seat, "0123456789") == ""
	isHex = isHex && len(hex) == 6 && strings.Trim(hex, "0123456789abcdefABCDEF") == ""
	if colour == "" || isSeat || isHex || slices.Contains(colourNames, colour) {
		return nil
	}
	return Invalid(field, "must be like seat0 or #ff8800, or one of %s, not %.80q", strings.Join(colourNames, ", "), colour)
}

func checkText(field, text string) error {
	if length := utf8.RuneCountInString(text); length > maxPictureText {
		return Invalid(field, "has %d characters, and the most is %d", length, maxPictureText)
	}
	return nil
}

func checkKey(key string) error {
	char, size := utf8.DecodeRuneInString(key)
	if key == "" || slices.Contains(keyNames, key) || size == len(key) && char != ' ' && unicode.IsPrint(char) {
		return nil
	}
	return Invalid("key", "must be one character, or one of %s, not %.80q", strings.Join(keyNames, ", "), key)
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
