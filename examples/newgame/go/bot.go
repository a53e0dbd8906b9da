//go:build ignore

// A bot that picks one of the view's legal actions at random.
package main

import (
	"encoding/json"
	"math/rand"
	"os"
)

func main() {
	var random *rand.Rand
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); in.More(); {
		var message struct {
			Type string
			Seed int64 `json:"bot_seed"`
			Tick int
			View struct{ Legal []json.RawMessage }
		}
		if err := in.Decode(&message); err != nil {
			panic(err)
		}
		switch legal := message.View.Legal; message.Type {
		case "start":
			random = rand.New(rand.NewSource(message.Seed))
			out.Encode(map[string]any{"type": "ready"})
		case "turn":
			out.Encode(map[string]any{"tick": message.Tick, "action": legal[random.Intn(len(legal))]})
		}
	}
}
