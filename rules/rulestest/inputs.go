package rulestest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/botarena/botarena/internal/conformance"
	"github.com/botarena/botarena/rules"
)

// checkInputs plays matches with every kind of bad player, and checks at each tick
// what the match loop relies on.
func (s *subject[C, V, A]) checkInputs() error {
	return s.inMatches(conformance.BadPlayers(), func(m *match[C, V, A]) error {
		_, err := m.Play(func() error {
			if m.Done() {
				for _, observer := range m.Observers() {
					m.Draw(observer)
				}
			}
			return cmp.Or(m.checkActing(), m.checkRanks(), m.checkEvents())
		})
		return err
	})
}

func (m *match[C, V, A]) checkActing() error {
	if absent := m.Acting() &^ m.Seated; absent != 0 && !m.Over() {
		return fmt.Errorf("seats %v are empty, but Acting names them", slices.Collect(absent.All()))
	}
	return nil
}

func (m *match[C, V, A]) checkRanks() error {
	if m.Variant.Spec.Teams > 0 {
		return m.checkTeamRanks()
	}
	standings := m.Outcome()
	for seat := range m.Played.All() {
		rank, better := standings[seat].Rank, 0
		for other := range m.Played.All() {
			if standings[other].Rank < rank {
				better++
			} else if m.Seated.Has(other) && !m.Seated.Has(seat) && !m.Variant.Spec.RanksLeavers {
				return fmt.Errorf("seat %d left, but does not rank below seat %d: %+v", seat, other, standings)
			}
		}
		if rank != better+1 {
			return fmt.Errorf("seat %d has rank %d, but %d seats did better: %+v; rules.Rank sets valid ranks",
				seat, rank, better, standings)
		}
	}
	return nil
}

// checkTeamRanks looks at the game's own ranks, since a Sim makes valid ones of any.
func (m *match[C, V, A]) checkTeamRanks() error {
	standings := make([]rules.Standing, m.Variant.Players)
	m.state.Outcome(standings)
	for seat := range m.Played.All() {
		if standings[seat].Rank < 1 {
			return fmt.Errorf("seat %d has no rank: %+v; rank every seat, and each team takes the best of its own", seat, standings)
		}
	}
	return nil
}

func (m *match[C, V, A]) checkEvents() error {
	for _, event := range m.env.Events {
		if event.Kind == "" || !m.Played.Has(event.Seat) || event.By != rules.Nobody && !m.Played.Has(event.By) {
			return fmt.Errorf("the event %+v has no kind, or names a seat that was never filled", event)
		}
	}
	return nil
}
