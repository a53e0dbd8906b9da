package viewer

import (
	"fmt"
	"slices"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/playback"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

// maxFrameBytes bounds the views of a game that the browser cannot simulate.
const maxFrameBytes = 32 << 20

var errTooLong = fmt.Errorf("its positions take more than %d MiB, which is too much for a page", maxFrameBytes>>20)

// replayData is a finished match as the browser plays it.
type replayData struct {
	replay.Header
	TickMS      int64          `json:"tick_ms"`
	AtTickLimit bool           `json:"at_tick_limit"`
	Teams       rules.Teams    `json:"teams,omitempty"`
	Sides       []string       `json:"sides"`
	Records     []arena.Record `json:"records"`
	Events      []timedEvent   `json:"events"`
	// Seed replaces the header's number with a string, which JavaScript does not round.
	Seed uint64 `json:"seed,string"`
	// A replay has Inputs if the browser has the game's rules, and otherwise Frames.
	Inputs []byte           `json:"inputs,omitempty"`
	Frames []playback.Frame `json:"frames,omitempty"`
}

// timedEvent is an event, with the first tick that shows what came of it.
type timedEvent struct {
	Tick int `json:"tick"`
	rules.Event
}

func newReplayData(match *replay.Replay) (*replayData, error) {
	data := &replayData{
		Header: match.Header(), TickMS: match.Variant.Spec.Period().Milliseconds(), AtTickLimit: match.AtTickLimit(),
		Records: match.Records, Events: []timedEvent{}, Seed: match.Seed, Teams: match.Variant.Spec.Teams, Sides: match.Sides(),
	}
	withFrames := !browserCanPlay(*match)
	if !withFrames {
		data.Inputs = match.Inputs
	}
	for p, size := match.Play(), 0; ; {
		if withFrames {
			// Step reports the same error below.
			frame, _ := p.Frame(len(match.Bots))
			size += len(frame.View) + len(frame.Picture)
			if size > maxFrameBytes {
				return nil, errTooLong
			}
			data.Frames = append(data.Frames, frame)
		}
		if p.Ended() {
			return data, nil
		}
		events, err := p.Step()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", match.Match, err)
		}
		for _, event := range events {
			data.Events = append(data.Events, timedEvent{p.Sim.Tick(), event})
		}
	}
}

// browserCanPlay reports whether the built-in rules, which are the browser's, give the recorded
// match with every seat filled. The game's name does not tell: an embedder may have a tron of its own.
func browserCanPlay(match replay.Replay) bool {
	own := match.Variant
	var err error
	match.Variant, err = replay.Variant(builtin.Games(), own.Game, own.Version, own.Config, own.Players)
	return err == nil && match.Vacant == 0 && match.Transcript == nil && match.Verify() == nil
}

// browserGame returns the name of a game if the browser has rules of that name, and otherwise "".
func browserGame(name string) string {
	if slices.ContainsFunc(builtin.Games(), func(game rules.Ruleset) bool { return game.Info().Name == name }) {
		return name
	}
	return ""
}
