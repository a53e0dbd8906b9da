package arena

import (
	"fmt"
	"slices"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
)

// observer gives a bot the numeric observation that it has asked for.
type observer struct {
	index   int
	message protocol.Observation
}

// newObserver returns nil if the bot has named no observation.
func newObserver(variant *rules.Variant, name string) (*observer, error) {
	if name == "" {
		return nil, nil
	}
	index, err := variant.FindObservation(name)
	if err != nil {
		return nil, Faultf(Invalid, "%v", err)
	}
	form := variant.Training.Observations[index]
	return &observer{index, protocol.Observation{
		Type: form.Type(), Shape: slices.Clone(form.Shape), Data: make([]byte, form.Size()), Mask: make([]byte, len(variant.Training.Actions)),
	}}, nil
}

// observe may be called only within Player.Prompt.
func (o *observer) observe(seat *Seat) *protocol.Observation {
	if o == nil {
		return nil
	}
	encoder := seat.run.sim.Encoder()
	encoder.Encode(o.index, seat.index, o.message.Data)
	encoder.Mask(seat.index, o.message.Mask)
	return &o.message
}

// choose hands in an action by its number.
func (s *Seat) choose(tick, choice int, reply []byte) {
	actions := s.run.Variant.Training.Actions
	if choice < 0 || choice >= len(actions) {
		s.Reject(reply, fmt.Sprintf("there is no choice %d; this game has %d numbered actions, from 0 on", choice, len(actions)))
		return
	}
	s.Answer(tick, actions[choice], rules.JSON)
}
