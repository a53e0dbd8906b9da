package rulestest

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/botarena/botarena/internal/conformance"
	"github.com/botarena/botarena/rules"
)

// checkValidate checks that judging an action changes nothing, and that a rejection has a reason.
func (s *subject[C, V, A]) checkValidate() error {
	return s.inMatches(conformance.Usual, func(m *match[C, V, A]) error {
		validator, ok := m.state.(rules.Validator[A])
		if !ok {
			return nil
		}
		random := rules.NewRand(m.Seed)
		return m.sample(func() error {
			if m.Over() {
				return nil
			}
			before := m.position()
			for seat := range m.Acting().All() {
				if err := judgeArbitrary(validator, seat, random); err != nil {
					return err
				}
			}
			return mismatch("Validate changed the match", m.position(), before)
		})
	})
}

func judgeArbitrary[A any](validator rules.Validator[A], seat int, random *rules.Rand) error {
	const tries = 20
	for range tries {
		action := new(A)
		fill(reflect.ValueOf(action).Elem(), random, 0)
		sent := fmt.Sprintf("%#v", *action)
		first, second := validator.Validate(seat, action), validator.Validate(seat, action)
		switch {
		case fmt.Sprint(first) != fmt.Sprint(second):
			return fmt.Errorf("the action %s of seat %d was judged in two ways: %w", sent, seat, errors.Join(first, second))
		case first != nil && first.Error() == "":
			return fmt.Errorf("the action %s of seat %d was rejected without a reason", sent, seat)
		}
	}
	return nil
}

// checkLegal checks that the built-in bots make no illegal move, in any seat.
func (s *subject[C, V, A]) checkLegal() error {
	return s.eachBot(func(name string, bot rules.Bot) error {
		ticks := botTicks
		if name == driverBot {
			ticks = conformance.Calm.Ticks
		}
		return s.inMatches([]conformance.Style{{Name: name, Ticks: ticks}}, func(m *match[C, V, A]) error {
			if _, ok := m.state.(rules.Validator[A]); !ok || !s.variant.Accepts(bot) {
				return nil
			}
			for seat := range m.Usual {
				m.Usual[seat] = m.Bind(seat, bot, m.Seed+uint64(seat))
			}
			if illegal, seat := m.FirstIllegal(); illegal != nil {
				return fmt.Errorf("bot %s played %s in seat %d: %w", name, illegal.Action, seat, illegal)
			}
			return nil
		})
	})
}
