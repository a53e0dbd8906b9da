package rulestest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/conformance"
	"github.com/botarena/botarena/rules"
)

// driverBot is the built-in bot that plays the kit's matches.
const driverBot = "random"

// match is a Sim with players of a given style, and with its typed parts in reach.
type match[C, V, A any] struct {
	*conformance.Match
	config *C
	state  rules.State[V, A]
	env    *rules.Env
	// inputs are those of the latest step.
	inputs []rules.Input[A]
}

// tap keeps a copy of the inputs that a state is given.
type tap[V, A any] struct {
	rules.State[V, A]
	inputs []rules.Input[A]
}

func (t tap[V, A]) Step(inputs []rules.Input[A], env *rules.Env) {
	copy(t.inputs, inputs)
	t.State.Step(inputs, env)
}

// Restore keeps a Sim from watching the views for chance, which no check needs.
func (t tap[V, A]) Restore(view *V) { t.State.(rules.Restorer[V]).Restore(view) }

// validatingTap is a tap on a state that can reject a move.
type validatingTap[V, A any] struct {
	tap[V, A]
	rules.Validator[A]
}

// start sets up a match on a config of its own, so that what one check damages cannot
// confuse another.
func (s *subject[C, V, A]) start(seed uint64, style conformance.Style) *match[C, V, A] {
	players := s.variant.Players
	m := &match[C, V, A]{inputs: make([]rules.Input[A], players)}
	tapped := *s.game
	tapped.New = func(config *C, seats int, seated rules.Seats, env *rules.Env) rules.State[V, A] {
		m.config, m.env, m.state = config, env, s.game.New(config, seats, seated, env)
		if validator, ok := m.state.(rules.Validator[A]); ok {
			return validatingTap[V, A]{tap[V, A]{m.state, m.inputs}, validator}
		}
		return tap[V, A]{m.state, m.inputs}
	}
	variant, err := tapped.Load(s.variant.Config, players)
	if err != nil {
		panic(fmt.Sprintf("the resolved config does not load: %v", err))
	}
	m.Match = conformance.Start(variant, seed, style)

	arbitrary := rules.BotFunc(func(_ *V, action *A) { fill(reflect.ValueOf(action).Elem(), m.Rand, 0) })
	usual := s.game.Bots[driverBot]
	if !s.hasDriver() {
		usual = arbitrary
	}
	m.Seat(usual, arbitrary)
	return m
}

func (s *subject[C, V, A]) hasDriver() bool { return s.variant.Accepts(s.game.Bots[driverBot]) }

// inMatches runs a check on a new match of each style. An error or a panic is given
// the place where it happened.
func (s *subject[C, V, A]) inMatches(styles []conformance.Style, run func(*match[C, V, A]) error) error {
	for i, style := range styles {
		m := s.start(uint64(i+1), style)
		if err := catch(func() error { return run(m) }); err != nil {
			return fmt.Errorf("%w\nat tick %d of seed %d, with %s players; the latest inputs were:%s",
				err, m.Tick(), m.Seed, style.Name, describeInputs(m.inputs))
		}
	}
	return nil
}

var statusNames = [...]string{
	rules.Idle: "idle", rules.Missed: "missed", rules.Joined: "joined", rules.Left: "left", rules.Acted: "acted",
}

func describeInputs[A any](inputs []rules.Input[A]) string {
	var text strings.Builder
	for seat, input := range inputs {
		fmt.Fprintf(&text, "\n  seat %d %s", seat, statusNames[input.Status])
		if input.Status == rules.Acted {
			fmt.Fprintf(&text, " %#v", input.Action)
		}
	}
	return text.String()
}

// sampled picks the ticks for checks too slow to make on all: the first few, the last,
// a thinning share of the rest, and the early ones on which something happened.
func (m *match[C, V, A]) sampled() bool {
	tick := m.Tick()
	return tick < 4 || m.Done() || tick < 60 && (tick%7 == 0 || len(m.env.Events) > 0) || tick%97 == 0
}

// sample plays the match out, and calls visit at the sampled ticks.
func (m *match[C, V, A]) sample(visit func() error) error {
	_, err := m.Play(func() error {
		if !m.sampled() {
			return nil
		}
		return visit()
	})
	return err
}

func observe[V, A any](state rules.State[V, A], observer int) *V {
	view := new(V)
	state.Observe(observer, view)
	return view
}

// position is all that can be seen of a state from outside.
type position[V any] struct {
	Events    []rules.Event
	Acting    rules.Seats
	Over      bool
	Standings []rules.Standing
	// Views are by observer.
	Views map[int]*V
	// NextDraw stands for the generator.
	NextDraw uint64
}

// positionOf takes the position of the match's state, or of one that should equal it.
func (m *match[C, V, A]) positionOf(state rules.State[V, A], env rules.Env, observers []int) position[V] {
	p := position[V]{
		Events: slices.Clone(env.Events), Acting: state.Acting(), Over: state.Over(),
		Standings: make([]rules.Standing, m.Variant.Players), Views: map[int]*V{}, NextDraw: env.Rand.Uint64(),
	}
	state.Outcome(p.Standings)
	for _, observer := range observers {
		p.Views[observer] = observe(state, observer)
	}
	return p
}

// position takes the match's position, with views only at the sampled ticks.
func (m *match[C, V, A]) position() position[V] {
	if m.sampled() {
		return m.positionOf(m.state, *m.env, m.Observers())
	}
	return m.positionOf(m.state, *m.env, nil)
}
