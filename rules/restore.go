package rules

import (
	"fmt"
	"slices"
)

func (s *sim[C, V, A]) Restore(view []byte, encoding Encoding) error {
	decoded := new(V)
	if err := encoding.Decode(view, decoded); err != nil {
		return fmt.Errorf("reading a view of %s: %w", s.game.Name, err)
	}
	return s.restore(decoded)
}

func (s *sim[C, V, A]) restore(view *V) error {
	restorer, ok := s.state.(Restorer[V])
	if !ok {
		return fmt.Errorf("the state of %s cannot be restored from a view", s.game.Name)
	}
	restorer.Restore(view)
	return nil
}

func (s *sim[C, V, A]) Clone() (Sim, error) {
	clone := newSim(s.game, s.config, s.variant, 0, FirstSeats(len(s.inputs))).(*sim[C, V, A])
	s.state.Observe(Omniscient, &s.view)
	if err := clone.restore(&s.view); err != nil {
		return nil, err
	}
	clone.env.Tick, clone.env.Rand, clone.history = s.env.Tick, s.env.Rand, s.history
	clone.seated, clone.played, clone.unchecked = s.seated, s.played, s.unchecked
	clone.afterSetup = s.afterSetup
	clone.inputs, clone.leftOn = slices.Clone(s.inputs), slices.Clone(s.leftOn)
	return clone, nil
}

// From returns a variant whose matches all begin in the position that start returns, whatever their seeds.
func (v *Variant) From(start func() Sim) *Variant {
	from := *v
	from.newSim = func(uint64, Seats) Sim { return start() }
	return &from
}
