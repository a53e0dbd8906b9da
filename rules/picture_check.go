package rules

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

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
	return picture.accept()
}

// With returns the picture with more shapes on top, which it reads from a JSON list and checks. Like
// append, it leaves p as it is, but may overwrite what an earlier call on p returned.
func (p *Picture) With(encoded []byte) (*Picture, error) {
	var more []*Shape
	if err := JSON.decode(encoded, &more, true); err != nil {
		return nil, fmt.Errorf("the shapes to draw: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	sum := *p
	sum.Shapes = append(sum.Shapes, more...)
	return sum.accept()
}

// accept checks the picture, and notes that its shapes need no other check.
func (p *Picture) accept() (*Picture, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	p.checked = len(p.Shapes)
	return p, nil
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
	for i := p.checked; i < len(p.Shapes); i++ {
		if err := p.Shapes[i].check(); err != nil {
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
