// Package rulestest checks that a game keeps the contract of package rules, and
// measures bots against each other. A game's whole conformance test is one line:
//
//	func TestRules(t *testing.T) { rulestest.Run(t, mygame.Game) }
//
// Run keeps a playthrough of each variant in testdata/NAME.golden. Write those with
// UPDATE_GOLDEN=1 go test, and check them alone with go test -run /golden.
package rulestest

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/botarena/botarena/rules"
)

// Option adds to what [Run] checks.
type Option func(*options)

type options struct {
	variants []namedSettings
	noAllocs bool
	// secrets are of type func(rules.State[V, A], int).
	secrets []any
}

type namedSettings struct {
	name     string
	settings rules.Settings
}

// Variant also checks these settings, and keeps a golden playthrough of them. If the
// name is a preset's, they replace that preset's own, which suits a preset that needs
// an option. Without Players, the smallest and largest seat counts are checked.
func Variant(name string, settings rules.Settings) Option {
	return func(o *options) { o.variants = append(o.variants, namedSettings{name, settings}) }
}

// NoAllocs checks that a warm tick allocates nothing: not in a built-in bot, the input
// log, Step or the encoding of a view. A tick is warm from the third on, once those who
// act in it have acted before. The count covers the process, so the test cannot be parallel.
func NoAllocs() Option {
	return func(o *options) { o.noAllocs = true }
}

// Secret checks that a hidden game keeps a secret. alter changes something that only
// the given seat may know; the views of the public and of the other seats must then stay
// as they were. It is called at any tick, and may do nothing if the seat has no secret
// then, but must at some time change the omniscient view.
func Secret[V, A any](alter func(state rules.State[V, A], seat int)) Option {
	return func(o *options) { o.secrets = append(o.secrets, alter) }
}

// Run checks every preset of a game at its smallest and largest seat counts, in subtests
// named CHECK/VARIANT. The matches are played by the game's bot "random", or by
// arbitrary actions if it has none.
func Run[C, V, A any](t *testing.T, game *rules.Game[C, V, A], options ...Option) {
	t.Helper()
	checks, err := plan(game, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, check := range checks {
		t.Run(check.name, func(t *testing.T) {
			for _, trial := range check.trials {
				t.Run(trial.name, func(t *testing.T) {
					if err := catch(trial.run); err != nil {
						t.Error(err)
					}
				})
			}
		})
	}
}

// check is one part of the contract, with a trial for each variant.
type check struct {
	name   string
	trials []trial
}

type trial struct {
	name string
	run  func() error
}

func plan[C, V, A any](game *rules.Game[C, V, A], chosen []Option) ([]check, error) {
	var o options
	for _, option := range chosen {
		option(&o)
	}
	golden := check{name: "golden"}
	var all []*subject[C, V, A]
	for _, variant := range withPresets(game.Info().Presets, o.variants) {
		if slices.ContainsFunc(golden.trials, func(t trial) bool { return t.name == variant.name }) {
			return nil, fmt.Errorf("two variants are named %s; rename one", variant.name)
		}
		subjects, err := configure(game, variant)
		if err != nil {
			return nil, fmt.Errorf("variant %s: %w\nrulestest.Variant(%[1]q, settings) gives it settings", variant.name, err)
		}
		all = append(all, subjects...)
		golden.trials = append(golden.trials, trial{variant.name, func() error { return checkGolden(variant.name, subjects) }})
	}
	checks := append(contract(all), golden)
	if o.noAllocs {
		checks = append(checks, each("allocations", all, (*subject[C, V, A]).checkAllocations))
	}
	for _, secret := range o.secrets {
		secrecy, err := planSecrecy(all, secret)
		if err != nil {
			return nil, err
		}
		checks = append(checks, secrecy)
	}
	return checks, nil
}

// contract lists the checks that need nothing from the game's author.
func contract[C, V, A any](all []*subject[C, V, A]) []check {
	type S = subject[C, V, A]
	return []check{
		{"types", []trial{{"fields", all[0].checkTypes}}},
		each("config", all, (*S).checkConfig),
		each("determinism", all, (*S).checkDeterminism),
		each("replay", all, (*S).checkReplay),
		each("encoding", all, (*S).checkEncoding),
		each("observe", all, (*S).checkObserve),
		each("inputs", all, (*S).checkInputs),
		each("restore", all, (*S).checkRestore),
		each("bots", all, (*S).checkBots),
		each("validate", all, (*S).checkValidate),
		each("legal", all, (*S).checkLegal),
	}
}

func planSecrecy[C, V, A any](all []*subject[C, V, A], secret any) (check, error) {
	alter, ok := secret.(func(rules.State[V, A], int))
	if !ok {
		return check{}, fmt.Errorf("rulestest.Secret needs a %T, not a %T", alter, secret)
	}
	hidden := slices.DeleteFunc(slices.Clone(all), func(s *subject[C, V, A]) bool { return !s.variant.Spec.Hidden })
	if len(hidden) == 0 {
		return check{}, errors.New("the game has a secret, so Resolve must set Spec.Hidden")
	}
	return each("secrecy", hidden, func(s *subject[C, V, A]) error { return s.checkSecrecy(alter) }), nil
}

func each[C, V, A any](name string, subjects []*subject[C, V, A], run func(*subject[C, V, A]) error) check {
	c := check{name: name}
	for _, s := range subjects {
		c.trials = append(c.trials, trial{s.name, func() error { return run(s) }})
	}
	return c
}

// withPresets adds the presets that no variant is named after.
func withPresets(presets []string, variants []namedSettings) []namedSettings {
	if len(presets)+len(variants) == 0 {
		return []namedSettings{{name: "default"}}
	}
	for _, preset := range presets {
		if i := slices.IndexFunc(variants, func(v namedSettings) bool { return v.name == preset }); i >= 0 {
			variants[i].settings.Preset = cmp.Or(variants[i].settings.Preset, preset)
		} else {
			variants = append(variants, namedSettings{preset, rules.Settings{Preset: preset}})
		}
	}
	return variants
}

// subject is a variant under test, at one seat count.
type subject[C, V, A any] struct {
	name    string
	game    *rules.Game[C, V, A]
	variant *rules.Variant
}

// configure returns a subject for each seat count to be checked, the smallest first.
func configure[C, V, A any](game *rules.Game[C, V, A], named namedSettings) ([]*subject[C, V, A], error) {
	settings := named.settings
	variant, err := game.Configure(settings)
	if err != nil {
		return nil, err
	}
	counts := []int{cmp.Or(settings.Players, variant.Spec.MinSeats), cmp.Or(settings.Players, variant.Spec.MaxSeats)}
	if seatings := variant.Spec.Seatings(); variant.Spec.Teams > 0 && settings.Players == 0 {
		counts = []int{seatings[0], seatings[len(seatings)-1]}
	}
	var subjects []*subject[C, V, A]
	for _, settings.Players = range slices.Compact(counts) {
		variant, err = game.Configure(settings)
		if err != nil {
			return nil, err
		}
		subjects = append(subjects, &subject[C, V, A]{fmt.Sprintf("%s-%d", named.name, variant.Players), game, variant})
	}
	return subjects, nil
}

// catch turns a panic into an error, so that the other checks still run.
func catch(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return run()
}
