package terminal

import (
	"encoding/json"
	"image"
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"

	"github.com/botarena/botarena/rules"
)

// listedKeys is the most keys of a picture that the footer names.
const listedKeys = 12

// pictureBoard shows a game that describes itself in shapes, and turns keys and clicks into its actions.
type pictureBoard struct {
	picture *rules.Picture
	// choices are the shapes that play an action, and cursor is the one that Enter plays, or -1.
	choices []*rules.Shape
	cursor  int
	// targets has, for each character of the screen, the shape that a click there plays.
	targets map[image.Point]*rules.Shape
	pressed bool
}

func (b *pictureBoard) see(encoded []byte) error {
	picture, err := rules.ParsePicture(encoded)
	if err != nil {
		return err
	}
	b.picture, b.targets = picture, nil
	b.choices = slices.DeleteFunc(slices.Clone(picture.Shapes), func(shape *rules.Shape) bool { return shape.Action == nil })
	b.cursor = min(b.cursor, len(b.choices)-1)
	return nil
}

// press returns the action of a key, if it has one.
func (b *pictureBoard) press(event *tcell.EventKey) json.RawMessage {
	name := keyName(event)
	for _, shape := range slices.Backward(b.choices) {
		if name != "" && strings.EqualFold(shape.Key, name) {
			return shape.Action
		}
	}
	switch count := len(b.choices); {
	case count == 0:
	case name == "right" || name == "down" || event.Key() == tcell.KeyTab:
		b.cursor = (b.cursor + 1) % count
	case name == "left" || name == "up":
		b.cursor = (max(b.cursor, 0) + count - 1) % count
	case (name == "enter" || name == "space") && b.cursor >= 0:
		return b.choices[b.cursor].Action
	}
	return nil
}

// keyName returns what a picture calls a key, or "".
func keyName(event *tcell.EventKey) string {
	switch {
	case event.Key() != tcell.KeyRune:
		return map[tcell.Key]string{tcell.KeyUp: "up", tcell.KeyDown: "down", tcell.KeyLeft: "left", tcell.KeyRight: "right", tcell.KeyEnter: "enter"}[event.Key()]
	case event.Rune() == ' ':
		return "space"
	}
	return string(event.Rune())
}

// point moves the cursor with the mouse, and returns an action as its button goes down.
func (b *pictureBoard) point(event *tcell.EventMouse) json.RawMessage {
	wasPressed := b.pressed
	b.pressed = event.Buttons()&tcell.ButtonPrimary != 0
	target := b.targets[image.Pt(event.Position())]
	b.cursor = slices.Index(b.choices, target)
	if target == nil || !b.pressed || wasPressed {
		return nil
	}
	return target.Action
}

// keys says how to play.
func (b *pictureBoard) keys() string {
	var keys []string
	for _, shape := range b.choices {
		if shape.Key != "" && !slices.Contains(keys, shape.Key) {
			keys = append(keys, shape.Key)
		}
	}
	const always = "Click, or Tab and Enter"
	if len(keys) == 0 || len(keys) > listedKeys {
		return always
	}
	return always + ", or " + strings.Join(keys, " ")
}
