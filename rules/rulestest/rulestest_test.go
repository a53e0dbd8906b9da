package rulestest

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testgame/highcard"
	"github.com/botarena/botarena/rules"
)

type (
	cardGame  = rules.Game[highcard.Config, highcard.View, highcard.Action]
	cardState = rules.State[highcard.View, highcard.Action]
	cardInput = rules.Input[highcard.Action]
)

func raiseHighestCard(state cardState, seat int) {
	if faulty, ok := state.(*faultyState); ok {
		state = faulty.State
	}
	if hand := state.(*highcard.State).Players[seat].Hand; len(hand) > 0 {
		hand[len(hand)-1] += 1000
	}
}

func TestHighCard(t *testing.T) {
	Run(t, highcard.Game, NoAllocs(), Secret(raiseHighestCard),
		Variant("one-card", rules.Settings{Players: 3, Options: map[string]any{"cards": 1}}))
}

// verdict runs one of the checks of [Run], and returns its failures.
func verdict[C, V, A any](t *testing.T, name string, game *rules.Game[C, V, A], options ...Option) error {
	t.Helper()
	var failures []error
	for _, trial := range trialsOf(t, name, game, options...) {
		failures = append(failures, catch(trial.run))
	}
	return errors.Join(failures...)
}

func trialsOf[C, V, A any](t *testing.T, name string, game *rules.Game[C, V, A], options ...Option) []trial {
	t.Helper()
	checks, err := plan(game, options)
	if err != nil {
		t.Fatal(err)
	}
	return checks[slices.IndexFunc(checks, func(c check) bool { return c.name == name })].trials
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v\nwant an error with %q", err, part)
	}
}

func TestWhichVariantsAreChecked(t *testing.T) {
	needsOption := *highcard.Game
	needsOption.Presets = append(slices.Clone(needsOption.Presets), rules.Preset[highcard.Config]{Name: "custom"})
	_, err := plan(&needsOption, nil)
	wantError(t, err, `rulestest.Variant("custom", settings)`)

	var names []string
	for _, trial := range trialsOf(t, "replay", &needsOption,
		Variant("custom", rules.Settings{Options: map[string]any{"cards": 2}}),
		Variant("trio", rules.Settings{Players: 3})) {
		names = append(names, trial.name)
	}
	if want := []string{"custom-2", "custom-4", "trio-3", "short-2", "short-4", "long-2", "long-4"}; !slices.Equal(names, want) {
		t.Errorf("checked %v, want %v", names, want)
	}
}

func TestMisusedOptionsAreRefused(t *testing.T) {
	for want, options := range map[string][]Option{
		"two variants are named twin": {Variant("twin", rules.Settings{}), Variant("twin", rules.Settings{})},
		"rulestest.Secret needs a":    {Secret(func(rules.State[int, int], int) {})},
	} {
		_, err := plan(highcard.Game, options)
		wantError(t, err, want)
	}
	_, err := plan(fault{resolve: showAll}.game(), []Option{Secret(raiseHighestCard)})
	wantError(t, err, "must set Spec.Hidden")
	wantError(t, verdict(t, "secrecy", highcard.Game, Secret(func(cardState, int) {})), "nothing was checked")
}
