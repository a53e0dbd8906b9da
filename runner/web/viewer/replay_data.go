package viewer

import (
	"encoding/json"
	"fmt"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

// maxFrameBytes bounds the views of a game that the browser cannot simulate.
const maxFrameBytes = 32 << 20

var errTooLong = fmt.Errorf("its positions take more than %d MiB, which is too much for a page", maxFrameBytes>>20)

// replayData is a finished match as the browser plays it.
type replayData struct {
	Match     string           `json:"match"`
	Game      string           `json:"game"`
	Config    json.RawMessage  `json:"config"`
	TickMS    int64            `json:"tick_ms"`
	Bots      []string         `json:"bots"`
	Ticks     int              `json:"ticks"`
	Standings []rules.Standing `json:"standings"`
	Records   []arena.Record   `json:"records"`
	Events    []timedEvent     `json:"events"`
	// Seed is a string because JavaScript would round it.
	Seed uint64 `json:"seed,string"`
	// A replay has Inputs if the browser has the game's rules, and otherwise Frames.
	Inputs []byte  `json:"inputs,omitempty"`
	Frames []frame `json:"frames,omitempty"`
}

// timedEvent is an event, with the first tick that shows what came of it.
type timedEvent struct {
	Tick int `json:"tick"`
	rules.Event
}

// frame is a position, and each seat's action in it or null.
type frame struct {
	View    json.RawMessage   `json:"view"`
	Actions []json.RawMessage `json:"actions"`
}

func newReplayData(match *replay.Replay) (*replayData, error) {
	variant := match.Variant
	t := &replayData{
		Match: match.Match, Game: variant.Game, Config: variant.Config, TickMS: variant.Spec.Period().Milliseconds(),
		Bots: match.Bots, Ticks: match.Ticks, Standings: match.Standings, Records: match.Records,
		Events: []timedEvent{}, Seed: match.Seed,
	}
	withFrames := !browserCanPlay(*match)
	if !withFrames {
		t.Inputs = match.Inputs
	}
	playback, err := match.Play()
	for size := 0; err == nil; {
		if withFrames {
			next := frameOf(playback.Sim, variant.Players)
			if size += len(next.View); size > maxFrameBytes {
				return nil, errTooLong
			}
			t.Frames = append(t.Frames, next)
		}
		if playback.Ended() {
			return t, nil
		}
		var events []rules.Event
		events, err = playback.Step()
		for _, event := range events {
			t.Events = append(t.Events, timedEvent{playback.Sim.Tick(), event})
		}
	}
	return nil, fmt.Errorf("%s: %w", match.Match, err)
}

// browserCanPlay says whether the built-in rules, which are the browser's, give the recorded
// match. The game's name does not tell: an embedder may have a tron of its own.
func browserCanPlay(match replay.Replay) bool {
	own := match.Variant
	var err error
	match.Variant, err = replay.Variant(builtin.Games(), own.Game, own.Version, own.Config, own.Players)
	return err == nil && match.Verify() == nil
}

func frameOf(sim rules.Sim, players int) frame {
	f := frame{sim.AppendView(nil, rules.Omniscient, rules.JSON), make([]json.RawMessage, players)}
	for seat := range f.Actions {
		_, f.Actions[seat] = sim.Input(seat)
	}
	return f
}
