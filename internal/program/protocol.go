// Package program makes a [rules.Ruleset] of a game that is a program, as docs/own-game.md describes.
//
// The program keeps nothing between messages: each one carries the state. So any of its processes
// can answer for any match, and trying a move costs nothing. This package starts no process, which
// package host does, so replays can use it.
package program

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/jsonerror"
	"github.com/botarena/botarena/internal/jsonsize"
	"github.com/botarena/botarena/rules"
)

// Ask sends the program a message, and passes its reply to read. If either fails, the error is a
// *[rules.Failure]. It is safe for concurrent use.
type Ask func(message []byte, read func(reply []byte) error) error

const (
	// MaxReply bounds one line from the program.
	MaxReply = 4 << 20
	// maxDepth bounds the nesting of a reply, and maxActionDepth that of an action, which a state may hold.
	maxDepth, maxActionDepth = 100, 16
	// maxAction keeps a bot from sending what a JSON library refuses, which would void its match.
	maxAction = 4 << 10
	// maxEventKind and maxReason bound the texts of an event and of an illegal move.
	maxEventKind, maxReason = 40, 500
)

type describeMessage struct {
	Type    string  `json:"type"`
	Options options `json:"options"`
}

type newMessage struct {
	Type    string  `json:"type"`
	Options options `json:"options"`
	Players int     `json:"players"`
	Seed    uint64  `json:"seed"`
}

type stepMessage struct {
	Type    string            `json:"type"`
	State   json.RawMessage   `json:"state"`
	Actions []json.RawMessage `json:"actions"`
	Left    []int             `json:"left"`
	Seed    uint64            `json:"seed"`
}

type observeMessage struct {
	Type  string          `json:"type"`
	State json.RawMessage `json:"state"`
	Seat  int             `json:"seat"`
}

// observation is the reply to observe.
type observation struct {
	View    json.RawMessage `json:"view"`
	Picture json.RawMessage `json:"picture"`
}

// position is the reply to new and to step. Without its state, it is a line of a transcript.
type position struct {
	State  json.RawMessage `json:"state,omitempty"`
	Acting []int           `json:"acting,omitempty"`
	Ranks  []int           `json:"ranks,omitempty"`
	Scores []int64         `json:"scores,omitempty"`
	Events []event         `json:"events,omitempty"`
	// View is the omniscient one, and Views are by seat.
	View  json.RawMessage   `json:"view,omitempty"`
	Views []json.RawMessage `json:"views,omitempty"`
	// Picture replaces the last position's, and Draw adds shapes to it.
	Picture json.RawMessage `json:"picture,omitempty"`
	Draw    json.RawMessage `json:"draw,omitempty"`
	// Illegal stands in place of all the rest.
	Illegal string `json:"illegal,omitempty"`

	acting rules.Seats
	// picture is nil for a game that has none. It shares its shapes with other positions.
	picture *rules.Picture
}

type event struct {
	Kind string `json:"kind"`
	Seat int    `json:"seat"`
	By   *int   `json:"by,omitempty"`
}

// decode reads a reply. It is strict, so that a misspelt key or a stray line decides no match.
func decode(reply []byte, value any) error {
	reply = protocol.Trim(reply)
	if !isObject(reply) {
		return errors.New("it is no JSON object; print anything else to stderr")
	}
	if jsonsize.Of(reply).Depth > maxDepth {
		return fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	// Views reach bots as they are, and the starters' small parsers allow no spaces between tokens.
	var compacted bytes.Buffer
	if bytes.ContainsAny(reply, " \t\r") && json.Compact(&compacted, reply) == nil {
		reply = compacted.Bytes()
	}
	rest, err := fastjson.Parse(reply, value, fastjson.DisallowUnknownFields|fastjson.DontMatchCaseInsensitiveStructFields)
	if err != nil {
		return errors.New(strings.TrimPrefix(jsonerror.Explain(err).Error(), "json: "))
	} else if len(rest) > 0 {
		return errors.New("there is text after the JSON object")
	}
	return nil
}

func absent(value json.RawMessage) bool { return len(value) == 0 || string(value) == "null" }

func isObject(value json.RawMessage) bool { return bytes.HasPrefix(value, []byte("{")) }

// check completes a position of a match with so many seats, which follows one with the given picture.
func (p *position) check(seats int, hidden bool, last *rules.Picture) error {
	if absent(p.View) {
		p.View = p.State
	}
	isSeat := func(seat int) bool { return seat >= 0 && seat < seats }
	for _, seat := range p.Acting {
		if !isSeat(seat) {
			return fmt.Errorf(`"acting" names seat %d, and the seats are 0 to %d`, seat, seats-1)
		}
		p.acting = p.acting.With(seat)
	}
	for _, e := range p.Events {
		if e.Kind == "" || len(e.Kind) > maxEventKind || !isSeat(e.Seat) || e.By != nil && *e.By != rules.Nobody && !isSeat(*e.By) {
			return fmt.Errorf(`an event needs a "kind" of up to %d bytes, and seats from 0 to %d`, maxEventKind, seats-1)
		}
	}
	switch {
	case !isObject(p.View):
		return errors.New(`"view", or without one "state", must be an object`)
	case len(p.Ranks) > 0 && (len(p.Ranks) != seats || slices.Min(p.Ranks) < 1):
		return fmt.Errorf(`"ranks" needs a rank for each of the %d seats, where 1 is best`, seats)
	case len(p.Scores) > 0 && len(p.Scores) != seats:
		return fmt.Errorf(`"scores" needs a score for each of the %d seats`, seats)
	case len(p.Views) > 0 && !hidden:
		return errors.New(`it has "views", so the reply to describe needs "hidden": true`)
	case len(p.Views) > 0 && (len(p.Views) != seats || slices.ContainsFunc(p.Views, func(v json.RawMessage) bool { return !absent(v) && !isObject(v) })):
		return fmt.Errorf(`"views" needs an object or null for each of the %d seats`, seats)
	}
	return p.paint(last)
}

// paint sets the position's picture.
func (p *position) paint(last *rules.Picture) (err error) {
	p.picture = last
	if !absent(p.Picture) {
		p.picture, err = rules.ParsePicture(p.Picture)
	}
	if err != nil || absent(p.Draw) {
		return err
	}
	if p.picture == nil {
		return errors.New(`it has "draw", but no reply has had a "picture" to draw on`)
	}
	p.picture, err = p.picture.With(p.Draw)
	return err
}

// action is a JSON object in one spelling: with sorted keys, no spaces, and 3 for 3.0.
type action struct{ encoded json.RawMessage }

// AppendJSON implements [rules.JSONAppender].
func (a *action) AppendJSON(dst []byte) []byte {
	if a.encoded == nil {
		return append(dst, "{}"...)
	}
	return append(dst, a.encoded...)
}

var errLargeAction = fmt.Errorf("an action may have up to %d KiB, nested up to %d deep", maxAction>>10, maxActionDepth)

// UnmarshalJSON implements [json.Unmarshaler].
func (a *action) UnmarshalJSON(text []byte) error {
	if len(text) > maxAction || jsonsize.Of(text).Depth > maxActionDepth {
		return errLargeAction
	}
	var object map[string]any
	if !isObject(text) || fastjson.Unmarshal(text, &object) != nil {
		return errors.New("an action must be a JSON object, with numbers that fit 64-bit floating point")
	}
	a.encoded = rules.JSON.Append(nil, &object)
	// Escapes can make it longer, and the input log must be read back.
	if len(a.encoded) > maxAction {
		return errLargeAction
	}
	return nil
}
