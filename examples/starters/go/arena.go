//go:build ignore

// This file speaks botarena's protocol on stdin and stdout. You should not need to change it.
//
// For the games' full types, WebSocket, and the real rules to search with, use the
// package github.com/botarena/botarena/arena/client in its place.

package main

import (
	"encoding/json"
	"io"
	"log"
	"math"
	"os"
)

// Match is what a bot is told when a match starts.
type Match struct {
	Seat    int             `json:"seat"`
	Players int             `json:"players"`
	Config  json.RawMessage `json:"config"`
	MoveMS  int             `json:"move_ms"`
	// Seed your randomness with BotSeed, and your matches repeat.
	BotSeed uint64 `json:"bot_seed"`
	// Params are your bot's, from the config. A number is a float64.
	Params map[string]any `json:"params"`
}

var metrics = map[string]float64{}

// metric reports a number with this turn's answer, such as a depth, for "standings --by".
func metric(name string, value float64) {
	if !math.IsNaN(value) && !math.IsInf(value, 0) {
		metrics[name] = value
	}
}

// play answers each turn with what choose returns, for one match after another.
func play[V, A any](choose func(view *V, match *Match) A) {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // so fmt.Println is safe for debugging
	var match Match
	for {
		var message struct {
			Type string
			Tick int
			View V
			Match
		}
		err := in.Decode(&message)
		switch {
		case err == io.EOF:
			return
		case message.Type == "start":
			match = message.Match
			err = out.Encode(map[string]any{"type": "ready"})
		case message.Type == "turn" && err == nil:
			answer := map[string]any{"tick": message.Tick, "action": choose(&message.View, &match)}
			if len(metrics) > 0 {
				answer["metrics"] = metrics
			}
			err = out.Encode(answer)
			clear(metrics)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
