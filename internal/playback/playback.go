// Package playback plays an input log through a game's rules. It is the one such loop:
// commands, the site and the browser's WebAssembly all use it, so it imports only rules.
package playback

import (
	"encoding/json"
	"fmt"

	"github.com/botarena/botarena/rules"
)

// Playback steps through a recorded match.
type Playback struct {
	// Sim is at the position before the step of Sim.Tick.
	Sim rules.Sim
	// Ticks is the length of the match, and Log holds the inputs that are still to be played.
	Ticks int
	Log   []byte
}

// Frame is a position, with each seat's action in it or null.
type Frame struct {
	Tick    int               `json:"tick"`
	View    json.RawMessage   `json:"view"`
	Actions []json.RawMessage `json:"actions"`
	Picture *rules.Picture    `json:"picture,omitempty"`
}

// Ended reports whether the last step has been played.
func (p *Playback) Ended() bool { return p.Sim.Tick() >= p.Ticks }

// Step plays one tick, and returns its events, which last until the next Step.
func (p *Playback) Step() ([]rules.Event, error) {
	rest, err := p.load()
	if err != nil {
		return nil, err
	}
	p.Log = rest
	return p.Sim.Step(), nil
}

// Seek plays on to a tick, or to the end if that comes first.
func (p *Playback) Seek(tick int) error {
	for p.Sim.Tick() < tick && !p.Ended() {
		if _, err := p.Step(); err != nil {
			return err
		}
	}
	return nil
}

// Frame returns the current tick of a match with so many seats, and stays on it.
func (p *Playback) Frame(seats int) (Frame, error) {
	frame := Frame{p.Sim.Tick(), p.Sim.AppendView(nil, rules.Omniscient, rules.JSON), make([]json.RawMessage, seats), pictureOf(p.Sim, rules.Omniscient)}
	err := p.Peek()
	for seat := range seats {
		_, frame.Actions[seat] = p.Sim.Input(seat)
	}
	return frame, err
}

// Peek makes the inputs of the current tick the Sim's pending ones, and stays on it. The last tick has none.
func (p *Playback) Peek() (err error) {
	if !p.Ended() {
		_, err = p.load()
	}
	return err
}

// load sets the inputs of the current tick, and returns the log that follows them.
func (p *Playback) load() (rest []byte, err error) {
	if p.Sim.Over() {
		return nil, fmt.Errorf("the match is over after %d ticks, but was recorded with %d", p.Sim.Tick(), p.Ticks)
	}
	rest, err = p.Sim.LoadInputs(p.Log)
	if err != nil {
		return nil, fmt.Errorf("tick %d: %w", p.Sim.Tick(), err)
	}
	return rest, nil
}
