//go:build ignore

// Tic-tac-toe, to be turned into your own game. The messages are in botarena's docs/own-game.md.
// Keep nothing between messages: all that a match needs goes in its state.
// Take chance only from the message's seed. Debug with the log package.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

const manual = "# mygame\n\nTake turns to fill a cell. Three in a row win.\n\n" +
	"The view's `board` has nine cells, row by row: a seat's number, or -1 if free. Answer with one of `legal`.\n"

var lines = [][3]int{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}}

type object = map[string]any

type state struct {
	Board []int    `json:"board"`
	Turn  int      `json:"turn"`
	Legal []action `json:"legal"`
}

type action struct {
	Cell int `json:"cell"`
}

func step(s state, sent json.RawMessage) object {
	// A bot may send any object, so check it before you use it. Null means that it missed its turn.
	move := action{Cell: -1}
	if string(sent) == "null" {
		move = s.Legal[0]
	} else if json.Unmarshal(sent, &move) != nil || !slices.Contains(s.Legal, move) {
		return object{"illegal": fmt.Sprintf(`choose a free cell, as in {"cell": %d}`, s.Legal[0].Cell)}
	}
	b, seat := s.Board, s.Turn
	b[move.Cell] = seat
	reply := position(b, 1-seat)
	if slices.ContainsFunc(lines, func(l [3]int) bool { return b[l[0]] == seat && b[l[1]] == seat && b[l[2]] == seat }) {
		reply["acting"], reply["ranks"] = []int{}, []int{1 + seat, 2 - seat}
	} else if !slices.Contains(b, -1) {
		reply["acting"], reply["ranks"] = []int{}, []int{1, 1}
	}
	return reply
}

// position has the state, which is also what bots see, and the picture that people see and click on.
func position(board []int, turn int) object {
	s := state{Board: board, Turn: turn, Legal: []action{}}
	var shapes []object
	for cell, owner := range board {
		shape := object{"kind": "disc", "x": cell % 3, "y": cell / 3}
		if owner < 0 {
			s.Legal = append(s.Legal, action{cell})
			shape["action"], shape["key"] = action{cell}, fmt.Sprint(cell+1)
		} else {
			shape["colour"], shape["text"] = fmt.Sprint("seat", owner), "XO"[owner:owner+1]
		}
		shapes = append(shapes, shape)
	}
	return object{"state": s, "acting": []int{turn}, "picture": object{"width": 3, "height": 3, "shapes": shapes}}
}

func main() {
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); in.More(); {
		var message struct {
			Type    string
			State   state
			Actions []json.RawMessage
			Seed    uint64
		}
		if err := in.Decode(&message); err != nil {
			panic(err)
		}
		switch message.Type {
		case "describe":
			out.Encode(object{"name": "mygame", "min_players": 2, "max_players": 2, "max_ticks": 9, "manual": manual})
		case "new":
			out.Encode(position([]int{-1, -1, -1, -1, -1, -1, -1, -1, -1}, 0))
		case "step":
			out.Encode(step(message.State, message.Actions[message.State.Turn]))
		}
	}
}
