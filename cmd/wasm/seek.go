//go:build js && wasm

package main

import (
	"encoding/json"

	"github.com/botarena/botarena/rules"
)

// A seeker keeps a copy of the match every so many ticks, and as few as keep it under maxBookmarks.
const (
	minSpacing   = 64
	maxBookmarks = 256
)

// place is a match, with the inputs that it has yet to play.
type place struct {
	sim  rules.Sim
	rest []byte
}

func (p place) clone() (place, error) {
	sim, err := p.sim.Clone()
	return place{sim, p.rest}, err
}

// seeker finds any tick of a replay by playing on from the nearest bookmark.
type seeker struct {
	place
	players   int
	spacing   int
	bookmarks []place
}

func newSeeker(variant *rules.Variant, seed uint64, inputs []byte) *seeker {
	start := place{variant.New(seed, rules.FirstSeats(variant.Players)), inputs}
	// A tick takes at least a byte for each seat, which bounds the match's length.
	spacing := max(minSpacing, len(inputs)/variant.Players/maxBookmarks)
	return &seeker{place: start, players: variant.Players, spacing: spacing}
}

// frame returns the position at a tick, and each seat's action in it or null.
func (s *seeker) frame(tick int) ([]byte, error) {
	if err := s.seek(tick); err != nil {
		return nil, err
	}
	frame := struct {
		View    json.RawMessage   `json:"view"`
		Actions []json.RawMessage `json:"actions"`
	}{s.sim.AppendView(nil, rules.Omniscient, rules.JSON), make([]json.RawMessage, s.players)}
	if len(s.rest) > 0 {
		if _, err := s.sim.LoadInputs(s.rest); err != nil {
			return nil, err
		}
		for seat := range frame.Actions {
			_, frame.Actions[seat] = s.sim.Input(seat)
		}
	}
	return rules.JSON.Append(nil, &frame), nil
}

func (s *seeker) seek(tick int) (err error) {
	if nearest := min(tick/s.spacing, len(s.bookmarks)-1); tick < s.sim.Tick() || nearest*s.spacing > s.sim.Tick() {
		if s.place, err = s.bookmarks[nearest].clone(); err != nil {
			return err
		}
	}
	for s.sim.Tick() < tick && len(s.rest) > 0 {
		if s.sim.Tick() == len(s.bookmarks)*s.spacing {
			bookmark, err := s.clone()
			if err != nil {
				return err
			}
			s.bookmarks = append(s.bookmarks, bookmark)
		}
		if s.rest, err = s.sim.LoadInputs(s.rest); err != nil {
			return err
		}
		s.sim.Step()
	}
	return nil
}
