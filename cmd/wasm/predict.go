//go:build js && wasm

package main

import (
	"encoding/json"

	"github.com/botarena/botarena/rules"
)

// predict plays a list of one seat's actions, a tick each, from a view, and returns the
// list of views that follow. An action of null, like all other seats, gets the game's default.
// As in a room, an action waits until its seat is asked.
func predict(sim rules.Sim, view []byte, seat int, list []byte) ([]byte, error) {
	var actions []json.RawMessage
	if err := rules.JSON.Decode(list, &actions); err != nil {
		return nil, err
	}
	if err := sim.Restore(view, rules.JSON); err != nil {
		return nil, err
	}
	views := make([]json.RawMessage, len(actions))
	var waiting []json.RawMessage
	for i, action := range actions {
		if len(action) > 0 && string(action) != "null" {
			waiting = append(waiting, action)
		}
		for asked := range sim.Acting().All() {
			sim.SetStatus(asked, rules.Missed)
		}
		if sim.Acting().Has(seat) && len(waiting) > 0 {
			if err := sim.SetAction(seat, waiting[0], rules.JSON); err != nil {
				return nil, err
			}
			waiting = waiting[1:]
		}
		sim.Step()
		views[i] = sim.AppendView(nil, seat, rules.JSON)
	}
	return rules.JSON.Append(nil, &views), nil
}
