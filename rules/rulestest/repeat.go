package rulestest

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/botarena/botarena/internal/conformance"
	"github.com/botarena/botarena/internal/playback"
	"github.com/botarena/botarena/rules"
)

// openings is how often the first tick is repeated. A loop over a small map usually
// runs in the same order, so one that runs only at set-up needs many tries to show.
const openings = 40

// botTicks keeps the matches of built-in bots short, because strong ones are slow.
const botTicks = 10

// checkDeterminism checks that a seed and its inputs always give the same match.
func (s *subject[C, V, A]) checkDeterminism() error {
	const problem = "one seed gave two matches; look for a loop over a map, a clock or a global variable"
	styles := slices.Concat(conformance.Usual, slices.Repeat([]conformance.Style{{Name: "calm", Ticks: 1}}, openings))
	return s.inMatches(styles, func(m *match[C, V, A]) error {
		twin := s.start(m.Seed, m.Style)
		return m.beside(twin, problem, func() error { twin.Prompt(); return nil })
	})
}

// checkReplay checks that the input log holds all that the players did.
func (s *subject[C, V, A]) checkReplay() error {
	return s.inMatches(conformance.Usual, func(m *match[C, V, A]) error {
		twin := s.start(m.Seed, m.Style)
		return m.beside(twin, "the replay differs from the live match", func() error {
			twin.Played = m.Played
			return load(twin, m.AppendInputs(nil))
		})
	})
}

// beside plays the match out together with a twin, whose inputs follow sets, and
// compares the two at every tick.
func (m *match[C, V, A]) beside(twin *match[C, V, A], problem string, follow func() error) error {
	for {
		if err := mismatch(problem, twin.position(), m.position()); err != nil || m.Done() {
			return err
		}
		m.Prompt()
		if err := follow(); err != nil {
			return err
		}
		m.Step()
		twin.Step()
	}
}

func replay(sim rules.Sim, records [][]byte) error {
	p := playback.Playback{Sim: sim, Ticks: len(records), Log: slices.Concat(records...)}
	return p.Seek(p.Ticks)
}

func load(sim rules.Sim, record []byte) error {
	rest, err := sim.LoadInputs(record)
	if err == nil && len(rest) > 0 {
		err = fmt.Errorf("%d bytes are left over", len(rest))
	}
	if err != nil {
		return fmt.Errorf("the inputs of tick %d cannot be read back: %w", sim.Tick(), err)
	}
	return nil
}

// checkRestore checks that a view holds enough to carry on the match from it.
func (s *subject[C, V, A]) checkRestore() error {
	return s.inMatches(conformance.Usual, func(m *match[C, V, A]) error {
		if _, ok := m.state.(rules.Restorer[V]); !ok {
			return nil
		}
		// A search restores one state again and again, so a used one must do as well as a new.
		used := &follower[C, V, A]{match: m, state: s.start(^m.Seed, conformance.Calm).state}
		fresh := &follower[C, V, A]{match: m}
		_, err := m.Play(func() error {
			if err := cmp.Or(fresh.step("a new state"), used.step("a used state")); err != nil || !m.sampled() {
				return err
			}
			fresh.state = s.start(^m.Seed, conformance.Calm).state
			return cmp.Or(fresh.restore("a new state"), used.restore("a used state"))
		})
		return err
	})
}

// follower is a state that is restored from a match's view, and then given its inputs.
type follower[C, V, A any] struct {
	match *match[C, V, A]
	state rules.State[V, A]
	env   rules.Env
}

func (f *follower[C, V, A]) restore(name string) error {
	view := observe(f.match.state, rules.Omniscient)
	f.state.(rules.Restorer[V]).Restore(view)
	f.env = *f.match.env
	f.env.Events = nil
	want := observe(f.match.state, rules.Omniscient)
	if err := mismatch(name+" shows another view after Restore", observe(f.state, rules.Omniscient), want); err != nil {
		return err
	}
	scribble(reflect.ValueOf(view))
	return mismatch("Restore shares memory with the view", observe(f.state, rules.Omniscient), want)
}

func (f *follower[C, V, A]) step(name string) error {
	m := f.match
	if m.Tick() == 0 || m.Variant.Spec.Hidden {
		return nil
	}
	f.env.Events = f.env.Events[:0]
	f.state.Step(m.inputs, &f.env)
	f.env.Tick++
	want := m.position()
	got := m.positionOf(f.state, f.env, slices.Collect(maps.Keys(want.Views)))
	return mismatch(name+" plays differently after Restore", got, want)
}

// checkBots checks that each built-in bot is for this game, and repeats itself.
func (s *subject[C, V, A]) checkBots() error {
	return s.eachBot(func(name string, bot rules.Bot) error {
		if !s.variant.Accepts(bot) {
			return fmt.Errorf("bot %s was not made for the game's config, view and action types", name)
		}
		return s.inMatches([]conformance.Style{{Name: name, Ticks: botTicks}}, func(m *match[C, V, A]) error {
			twin := s.start(m.Seed, m.Style)
			m.seat(bot)
			twin.seat(bot)
			problem := "bot " + name + " played two ways from one seed"
			return m.beside(twin, problem, func() error {
				twin.Prompt()
				return mismatch(problem, twin.pending(), m.pending())
			})
		})
	})
}

func (s *subject[C, V, A]) eachBot(run func(name string, bot rules.Bot) error) error {
	for _, name := range slices.Sorted(maps.Keys(s.game.Bots)) {
		if err := run(name, s.game.Bots[name]); err != nil {
			return err
		}
	}
	return nil
}

// seat gives a bot the first seat that is asked to act.
func (m *match[C, V, A]) seat(bot rules.Bot) {
	for seat := range m.Acting().All() {
		m.Usual[seat] = m.Bind(seat, bot, m.Seed)
		return
	}
}

// pending describes each seat's input for the next step.
func (m *match[C, V, A]) pending() []string { return pendingInputs(m.Sim, m.Variant.Players) }

func pendingInputs(sim rules.Sim, players int) []string {
	inputs := make([]string, players)
	for seat := range inputs {
		status, action := sim.Input(seat)
		inputs[seat] = cmp.Or(string(action), statusNames[status])
	}
	return inputs
}
