package tron

import (
	"bytes"
	"fmt"

	"github.com/segmentio/encoding/json"

	"github.com/botarena/botarena/rules/grid"
)

// Action steers a bike. Dir counts if both fields are set; with neither, the bike
// keeps its heading.
type Action struct {
	Dir  grid.Dir `json:"dir,omitempty" protobuf:"varint,1,opt,name=dir"`
	Turn Turn     `json:"turn,omitempty" protobuf:"varint,2,opt,name=turn"`
}

// UnmarshalJSON refuses unknown keys, and says what a right action looks like.
func (a *Action) UnmarshalJSON(data []byte) error {
	type action Action
	if _, err := json.Parse(data, (*action)(a), json.DisallowUnknownFields); err != nil {
		return fmt.Errorf(`%#.60q is no action; send {"dir":"up"} (or down, left, right) or {"turn":"left"} (or right)`, data)
	}
	return nil
}

// Turn is a quarter turn from the heading. In JSON it is "left" or "right", and "" for Straight.
type Turn int32

// The turns. Replays store these values.
const (
	Straight Turn = iota
	TurnLeft
	TurnRight
)

var turnNames = [...][]byte{{}, []byte("left"), []byte("right")}

// MarshalText returns the turn's name, in bytes that must not be changed. As with
// [grid.Dir], give a JSON encoder a pointer to the action.
func (t *Turn) MarshalText() ([]byte, error) {
	if *t != TurnLeft && *t != TurnRight {
		return turnNames[Straight], nil
	}
	return turnNames[*t], nil
}

// UnmarshalText reads a turn's name in any letter case.
func (t *Turn) UnmarshalText(text []byte) error {
	for turn, name := range turnNames {
		if bytes.EqualFold(text, name) {
			*t = Turn(turn)
			return nil
		}
	}
	return fmt.Errorf("%.20q is no turn; use left or right", text)
}
