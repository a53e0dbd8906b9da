// Package sample plays a little of a game, for examples of its views and actions. They stand
// in for the starters, the schema and the manual page of a game that brings none.
package sample

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/botarena/botarena/rules"
)

// A sample is of so many matches, each cut short, and keeps so many different actions.
const (
	matches    = 4
	maxTicks   = 25
	maxActions = 16
)

// Sample holds JSON. Neither list is empty.
type Sample struct {
	// Views are what seats saw when they were asked to act.
	Views []json.RawMessage
	// Actions are different ones that the game accepted.
	Actions []json.RawMessage
}

// Of plays a variant of a game. The actions are the game's own examples, or else those of its
// built-in bots, or else small values of its action type.
func Of(game rules.Info, variant *rules.Variant) (s Sample, err error) {
	defer rules.Recover(&err)
	candidates := game.Assets.Actions
	if len(candidates) == 0 && len(game.Bots) == 0 {
		candidates = smallValues(game.Action)
	}
	for seed := range uint64(matches) {
		s.play(variant.New(seed, rules.FirstSeats(variant.Players)), game, candidates, seed)
	}
	if len(s.Actions) == 0 {
		return s, fmt.Errorf("found no action that %s accepts; give it a built-in bot, or examples in Assets.Actions", game.Name)
	}
	slices.SortFunc(s.Actions, func(a, b json.RawMessage) int { return bytes.Compare(a, b) })
	return s, nil
}

func (s *Sample) play(sim rules.Sim, game rules.Info, candidates []json.RawMessage, seed uint64) {
	acts := map[int]func(){}
	for ; sim.Tick() < maxTicks && !sim.Over(); sim.Step() {
		for seat := range sim.Acting().All() {
			s.Views = append(s.Views, sim.AppendView(nil, seat, rules.JSON))
			if len(candidates) > 0 {
				s.try(sim, seat, candidates)
				continue
			}
			if acts[seat] == nil {
				acts[seat] = sim.Bind(seat, game.Bots[game.BotNames()[0]], seed*rules.MaxSeats+uint64(seat))
			}
			acts[seat]()
			if sim.Validate(seat) == nil {
				_, action := sim.Input(seat)
				s.keep(action)
			}
		}
	}
}

// try keeps the candidates that a seat may play, and plays one of them.
func (s *Sample) try(sim rules.Sim, seat int, candidates []json.RawMessage) {
	var accepted []json.RawMessage
	for _, action := range candidates {
		if sim.SetAction(seat, action, rules.JSON) == nil {
			accepted = append(accepted, action)
			s.keep(action)
		}
	}
	if len(accepted) > 0 {
		_ = sim.SetAction(seat, accepted[len(s.Views)%len(accepted)], rules.JSON)
	}
}

func (s *Sample) keep(action json.RawMessage) {
	var line bytes.Buffer
	same := func(kept json.RawMessage) bool { return bytes.Equal(kept, line.Bytes()) }
	if json.Compact(&line, action) == nil && len(s.Actions) < maxActions && !slices.ContainsFunc(s.Actions, same) {
		s.Actions = append(s.Actions, line.Bytes())
	}
}

// smallValues returns the zero action, and those that differ from it by a small value in one field.
func smallValues(action reflect.Type) []json.RawMessage {
	const largest = 7
	if action == nil || action.Kind() != reflect.Struct {
		return nil
	}
	value := reflect.New(action)
	values := []json.RawMessage{rules.JSON.Append(nil, value.Interface())}
	for i := range action.NumField() {
		field := value.Elem().Field(i)
		for n := 1; n <= largest && field.CanSet(); n++ {
			switch {
			case field.CanInt():
				field.SetInt(int64(n))
			case field.CanUint():
				field.SetUint(uint64(n))
			case field.Kind() == reflect.Bool:
				field.SetBool(true)
			}
			// An enum may have no name for the value.
			if encoded, err := json.Marshal(value.Interface()); err == nil {
				values = append(values, encoded)
			}
		}
		value.Elem().SetZero()
	}
	return values
}

// View returns a view from the middle of a match, where fewer lists are empty than at its start.
func (s Sample) View() json.RawMessage { return s.Views[len(s.Views)/(2*matches)] }
