//go:build js && wasm

// Command wasm gives the browser the built-in games' rules, for playing replays and for
// predicting a player's own moves. `go generate ./runner/web/viewer` builds it.
//
// It sets globalThis.botarenaRules to an object with two functions:
//
//	replay(game, config, players, seed, inputs, ticks) returns {frame(tick)}
//	predictor(game, config, players) returns {predict(view, seat, actions)}
//
// Configs, views, actions and results are JSON text, the seed is in decimal and the inputs
// are in base64. A failure is returned as an Error.
package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"syscall/js"

	"github.com/botarena/botarena/internal/playback"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

func main() {
	js.Global().Set("botarenaRules", map[string]any{"replay": export(openReplay), "predictor": export(openPredictor)})
	select {}
}

// export wraps a function for JavaScript. A panic that got out would end the program.
func export(call func(args []js.Value) (any, error)) js.Func {
	failure := js.Global().Get("Error")
	return js.FuncOf(func(_ js.Value, args []js.Value) (result any) {
		defer func() {
			if cause := recover(); cause != nil {
				result = failure.New(fmt.Sprint(cause))
			}
		}()
		result, err := call(args)
		if err != nil {
			return failure.New(err.Error())
		}
		return result
	})
}

func loadVariant(args []js.Value) (*rules.Variant, error) {
	for _, game := range builtin.Games() {
		if game.Info().Name == args[0].String() {
			return game.Load([]byte(args[1].String()), args[2].Int())
		}
	}
	return nil, fmt.Errorf("the browser does not have the rules of %q", args[0].String())
}

func openReplay(args []js.Value) (any, error) {
	variant, badVariant := loadVariant(args)
	seed, badSeed := strconv.ParseUint(args[3].String(), 10, 64)
	inputs, badInputs := base64.StdEncoding.DecodeString(args[4].String())
	if err := errors.Join(badVariant, badSeed, badInputs); err != nil {
		return nil, err
	}
	seeker := playback.Seeker{Playback: playback.Playback{Sim: variant.New(seed, rules.FirstSeats(variant.Players)), Ticks: args[5].Int(), Log: inputs}}
	return map[string]any{"frame": export(func(args []js.Value) (any, error) {
		if err := seeker.Seek(args[0].Int()); err != nil {
			return nil, err
		}
		frame, err := seeker.Frame(variant.Players)
		return string(rules.JSON.Append(nil, &frame)), err
	})}, nil
}

func openPredictor(args []js.Value) (any, error) {
	variant, err := loadVariant(args)
	if err != nil {
		return nil, err
	}
	sim := variant.New(0, rules.FirstSeats(variant.Players))
	return map[string]any{"predict": export(func(args []js.Value) (any, error) {
		views, err := predict(sim, []byte(args[0].String()), args[1].Int(), []byte(args[2].String()))
		return string(views), err
	})}, nil
}
