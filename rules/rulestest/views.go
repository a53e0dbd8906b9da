package rulestest

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/botarena/botarena/rules"
)

// checkObserve checks that looking at a match leaves it as it would have been.
func (s *subject[C, V, A]) checkObserve() error {
	return s.inMatches([]style{calm, restless}, func(m *match[C, V, A]) error {
		dirty := new(V)
		fill(reflect.ValueOf(dirty).Elem(), playerRand(m.seed), 0)
		records, err := m.play(func() error {
			if !m.sampled() {
				return nil
			}
			return m.checkObservers(dirty)
		})
		if err != nil {
			return err
		}
		unseen := s.start(m.seed, m.style)
		unseen.played = m.played
		if err := replay(unseen, records); err != nil {
			return err
		}
		return mismatch("a match that was observed ended unlike one that was not", m.position(), unseen.position())
	})
}

func (m *match[C, V, A]) checkObservers(dirty *V) error {
	for _, observer := range m.observers() {
		name := observerName(observer)
		// Bytes, because a view that shares memory would change along with the state.
		before := m.AppendView(nil, observer, rules.JSON)
		unchanged := func(problem string) error {
			return textMismatch(problem, m.AppendView(nil, observer, rules.JSON), before)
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
	err := s.inMatches(usualStyles, func(m *match[C, V, A]) error {
		return m.sample(func() error {
			for seat := range m.seated.All() {
				before := m.encodedViews()
				alter(m.state, seat)
				after := m.encodedViews()
				altered = altered || string(before[rules.Omniscient]) != string(after[rules.Omniscient])
				// Every observer but the first, which is the omniscient one.
				for _, observer := range m.observers()[1:] {
					problem := fmt.Sprintf("%s shows a secret of seat %d", observerName(observer), seat)
					if err := textMismatch(problem, after[observer], before[observer]); err != nil && observer != seat {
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
	for _, observer := range m.observers() {
		views[observer] = m.AppendView(nil, observer, rules.JSON)
	}
	return views
}

// textMismatch returns an error that gives the problem and shows where two texts part,
// or nil if they are equal.
func textMismatch(problem string, got, want []byte) error {
	if string(got) == string(want) {
		return nil
	}
	const context = 50
	same := commonPrefix(got, want)
	excerpt := func(text []byte) []byte { return text[max(0, same-context):min(len(text), same+context)] }
	return fmt.Errorf("%s\n got …%s…\nwant …%s…", problem, excerpt(got), excerpt(want))
}

func commonPrefix[T comparable](a, b []T) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
