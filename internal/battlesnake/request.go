// Package battlesnake seats snake bots that are HTTP servers speaking the Battlesnake
// API, version 1, reads its requests as positions, and writes matches in that engine's export format.
// It only translates: clocks and faults are the match loop's.
package battlesnake

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/snake"
)

// Check says why the API cannot express a variant's rules.
func Check(variant *rules.Variant) error {
	_, err := configOf(variant)
	return err
}

func configOf(variant *rules.Variant) (*snake.Config, error) {
	config := new(snake.Config)
	if variant.Game != snake.Game.Name || rules.JSON.Decode(variant.Config, config) != nil {
		return nil, fmt.Errorf("the Battlesnake API is for snake, and cannot describe %s", variant.Game)
	}
	// Only Battlesnake's rulesets have a map.
	if config.Map == nil {
		return nil, errors.New("the Battlesnake API has no name for the classic rules, which have no hunger and ignore a reversal; use the preset battlesnake")
	}
	return config, nil
}

// rulesVersion is the release of the official rules that ours agree with.
const rulesVersion = "v1.2.3"

// These are Battlesnake's defaults.
const usualHazardDamage, usualShrinkEvery = 14, 25

type game struct {
	ID      string `json:"id"`
	Ruleset struct {
		Name     string   `json:"name"`
		Version  string   `json:"version"`
		Settings settings `json:"settings"`
	} `json:"ruleset"`
	Map     string `json:"map"`
	Timeout int64  `json:"timeout"`
	Source  string `json:"source"`
}

// settings has the obsolete fields too, since strict bots require them.
type settings struct {
	FoodSpawnChance     int    `json:"foodSpawnChance"`
	MinimumFood         int    `json:"minimumFood"`
	HazardDamagePerTurn int    `json:"hazardDamagePerTurn"`
	HazardMap           string `json:"hazardMap"`
	HazardMapAuthor     string `json:"hazardMapAuthor"`
	Royale              struct {
		ShrinkEveryNTurns int `json:"shrinkEveryNTurns"`
	} `json:"royale"`
	Squad struct {
		AllowBodyCollisions bool `json:"allowBodyCollisions"`
		SharedElimination   bool `json:"sharedElimination"`
		SharedHealth        bool `json:"sharedHealth"`
		SharedLength        bool `json:"sharedLength"`
	} `json:"squad"`
}

// request is the body of a POST, less "you". Its parts are JSON already when it is written.
type request[Game, Snake any] struct {
	Game  Game  `json:"game"`
	Turn  int32 `json:"turn"`
	Board struct {
		Height  int32        `json:"height"`
		Width   int32        `json:"width"`
		Snakes  []Snake      `json:"snakes"`
		Food    []grid.Point `json:"food"`
		Hazards []grid.Point `json:"hazards"`
	} `json:"board"`
}

type battlesnake struct {
	ID      string       `json:"id"`
	Name    string       `json:"name"`
	Latency string       `json:"latency"`
	Health  int32        `json:"health"`
	Body    []grid.Point `json:"body"`
	Head    grid.Point   `json:"head"`
	Length  int          `json:"length"`
	Shout   string       `json:"shout"`
	Squad   string       `json:"squad"`
	Look    look         `json:"customizations"`
}

type look struct {
	Colour string `json:"color"`
	Head   string `json:"head"`
	Tail   string `json:"tail"`
}

// seatInfo is what the API tells of a snake beyond its place on the board.
type seatInfo struct {
	// latency and shout are those of its last move. A negative latency is unknown.
	latency time.Duration
	shout   string
	look    look
}

// translator turns one match's views into request bodies. All that the seats share is
// encoded once a turn.
type translator struct {
	request request[json.RawMessage, json.RawMessage]
	snakes  []battlesnake
	view    snake.View
	// shared is the encoded request less "you", and encoded holds each seat's snake.
	shared  []byte
	encoded [][]byte
}

func newTranslator(variant *rules.Variant, id uuid.UUID, names []string, timeout time.Duration) (*translator, error) {
	config, err := configOf(variant)
	if err != nil {
		return nil, err
	}
	g := game{ID: id.String(), Map: *config.Map, Timeout: timeout.Milliseconds(), Source: "custom"}
	g.Ruleset.Name, g.Ruleset.Version = config.Ruleset, rulesVersion
	// Options that have no effect are nil. Bots divide by the last, so it is never 0.
	s := &g.Ruleset.Settings
	s.FoodSpawnChance, s.MinimumFood = *cmp.Or(config.FoodSpawnChance, new(0)), *cmp.Or(config.MinimumFood, new(0))
	s.HazardDamagePerTurn, s.Royale.ShrinkEveryNTurns = *cmp.Or(config.HazardDamage, new(usualHazardDamage)), *cmp.Or(config.ShrinkEvery, new(usualShrinkEvery))

	t := &translator{encoded: make([][]byte, len(names))}
	t.request.Game, t.request.Board.Snakes = rules.JSON.Append(nil, &g), make([]json.RawMessage, 0, len(names))
	for seat, name := range names {
		t.snakes = append(t.snakes, battlesnake{ID: uuid.NewSHA1(id, []byte{byte(seat)}).String(), Name: name})
	}
	return t, nil
}

// load takes the position from a view in JSON.
func (t *translator) load(view []byte, infos []seatInfo) {
	if err := rules.JSON.Decode(view, &t.view); err != nil {
		panic(err) // snake cannot read its own view
	}
	board := &t.request.Board
	t.request.Turn, board.Width, board.Height = t.view.Tick, t.view.Width, t.view.Height
	board.Food, board.Hazards, board.Snakes = flip(t.view.Food, board.Height), flip(t.view.Hazards, board.Height), board.Snakes[:0]
	for seat := range t.snakes {
		from, to, info := &t.view.Snakes[seat], &t.snakes[seat], &infos[seat]
		to.Health, to.Body, to.Length = from.Health, flip(from.Body, board.Height), len(from.Body)
		to.Head, to.Latency, to.Shout = to.Body[0], strconv.FormatInt(info.latency.Milliseconds(), 10), info.shout
		if info.latency < 0 {
			to.Latency = ""
		}
		to.Look = look{cmp.Or(info.look.Colour, "#888888"), cmp.Or(info.look.Head, "default"), cmp.Or(info.look.Tail, "default")}
		t.encoded[seat] = rules.JSON.Append(t.encoded[seat][:0], to)
		if from.Alive {
			board.Snakes = append(board.Snakes, t.encoded[seat])
		}
	}
	t.shared = rules.JSON.Append(t.shared[:0], &t.request)
}

// flip moves the origin between the top and the bottom, in place, so that "up" means the same in both games.
func flip(points []grid.Point, height int32) []grid.Point {
	for i := range points {
		points[i].Y = height - 1 - points[i].Y
	}
	return points
}

// appendBody appends the request that a seat gets in the loaded position.
func (t *translator) appendBody(dst []byte, seat int) []byte {
	dst = append(append(dst, t.shared[:len(t.shared)-len("}")]...), `,"you":`...)
	return append(append(dst, t.encoded[seat]...), '}')
}
