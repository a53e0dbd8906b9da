package rulestest

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/botarena/botarena/internal/conformance"
	"github.com/botarena/botarena/rules"
)

// checkObserve checks that looking at a match leaves it as it would have been.
func (s *subject[C, V, A]) checkObserve() error {
	return s.inMatches([]conformance.Style{conformance.Calm, conformance.Restless}, func(m *match[C, V, A]) error {
		dirty := new(V)
		fill(reflect.ValueOf(dirty).Elem(), conformance.PlayerRand(m.Seed), 0)
		records, err := m.Play(func() error {
			if !m.sampled() {
				return nil
			}
			return m.checkObservers(dirty)
		})
		if err != nil {
			return err
		}
		unseen := s.start(m.Seed, m.Style)
		unseen.Played = m.Played
		if err := replay(unseen, records); err != nil {
			return err
		}
		return mismatch("a match that was observed ended unlike one that was not", m.position(), unseen.position())
	})
}

func (m *match[C, V, A]) checkObservers(dirty *V) error {
	for _, observer := range m.Observers() {
		name := conformance.ObserverName(observer)
		// Bytes, because a view that shares memory would change along with the state.
		before := m.AppendView(nil, observer, rules.JSON)
		unchanged := func(problem string) error {
			return conformance.TextMismatch(problem, m.AppendView(nil, observer, rules.JSON), before)
		}
		if err := unchanged("taking " + name + " changed it"); err != nil {
			return err
		}
		fresh := observe(m.state, observer)
		m.state.Observe(observer, dirty)
		if err := mismatch(name+" keeps some of what the view held before", dirty, fresh); err != nil {
			return err
		}
		scribble(reflect.ValueOf(fresh))
		scribble(reflect.ValueOf(dirty))
		if err := unchanged(name + " shares memory with the state or the config"); err != nil {
			return err
		}
	}
	return nil
}

// checkSecrecy checks that no one else can tell when a seat's secret is altered.
func (s *subject[C, V, A]) checkSecrecy(alter func(rules.State[V, A], int)) error {
	altered := false
	err := s.inMatches(conformance.Usual, func(m *match[C, V, A]) error {
		return m.sample(func() error {
			for seat := range m.Seated.All() {
				before := m.encodedViews()
				alter(m.state, seat)
				after := m.encodedViews()
				altered = altered || string(before[rules.Omniscient]) != string(after[rules.Omniscient])
				// Every observer but the first, which is the omniscient one.
				for _, observer := range m.Observers()[1:] {
					problem := fmt.Sprintf("%s shows a secret of seat %d", conformance.ObserverName(observer), seat)
					if err := conformance.TextMismatch(problem, after[observer], before[observer]); err != nil && observer != seat {
						return err
					}
				}
			}
			return nil
		})
	})
	if !altered {
		return cmp.Or(err, errors.New("altering the secret never changed the omniscient view, so nothing was checked"))
	}
	return err
}

func (m *match[C, V, A]) encodedViews() map[int][]byte {
	views := map[int][]byte{}
	for _, observer := range m.Observers() {
		views[observer] = m.AppendView(nil, observer, rules.JSON)
	}
	return views
}
