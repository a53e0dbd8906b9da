package rulestest

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/botarena/botarena/internal/testgame/highcard"
	"github.com/botarena/botarena/rules"
)

// fault breaks high card. Each function runs after the sound one.
type fault struct {
	resolve func(*highcard.Config, *rules.Spec)
	deal    func(*faultyState, *highcard.Config)
	step    func(*faultyState, []cardInput, *rules.Env)
	observe func(s *faultyState, observer int, view *highcard.View)
	restore func(*faultyState, *highcard.View)
	outcome func([]rules.Standing)
	bot     *rules.Bot
	// validate runs alone, since high card takes any action.
	validate func(*faultyState, *highcard.Action) error
}

type faultyState struct {
	*highcard.State
	fault fault
	// notes are memory that no view shows.
	notes []int
}

func (f fault) game() *cardGame {
	game := *highcard.Game
	game.Resolve = func(config *highcard.Config) (rules.Spec, error) {
		spec, err := highcard.Game.Resolve(config)
		if f.resolve != nil {
			f.resolve(config, &spec)
		}
		return spec, err
	}
	game.New = func(config *highcard.Config, seats int, seated rules.Seats, env *rules.Env) cardState {
		s := &faultyState{State: highcard.Game.New(config, seats, seated, env).(*highcard.State), fault: f}
		if f.deal != nil {
			f.deal(s, config)
		}
		return s
	}
	if f.bot != nil {
		game.Bots = maps.Clone(game.Bots)
		game.Bots["faulty"] = *f.bot
	}
	return &game
}

func (s *faultyState) Step(inputs []cardInput, env *rules.Env) {
	if s.State.Step(inputs, env); s.fault.step != nil {
		s.fault.step(s, inputs, env)
	}
}

func (s *faultyState) Observe(observer int, view *highcard.View) {
	if s.State.Observe(observer, view); s.fault.observe != nil {
		s.fault.observe(s, observer, view)
	}
}

func (s *faultyState) Restore(view *highcard.View) {
	if s.State.Restore(view); s.fault.restore != nil {
		s.fault.restore(s, view)
	}
}

func (s *faultyState) Outcome(standings []rules.Standing) {
	if s.State.Outcome(standings); s.fault.outcome != nil {
		s.fault.outcome(standings)
	}
}

func (s *faultyState) Validate(_ int, action *highcard.Action) error {
	if s.fault.validate == nil {
		return nil
	}
	return s.fault.validate(s, action)
}

func showAll(_ *highcard.Config, spec *rules.Spec) { spec.Hidden = false }

func anySeat() int {
	for seat := range map[int]bool{0: true, 1: true} {
		return seat
	}
	return 0
}

// panicsOn is a fault that panics on some input.
func panicsOn(bad func(s *faultyState, seat int, input cardInput) bool) fault {
	return fault{step: func(s *faultyState, inputs []cardInput, _ *rules.Env) {
		for seat, input := range inputs {
			if bad(s, seat, input) {
				panic("tripped")
			}
		}
	}}
}

func botFault(act func(*highcard.View, *highcard.Action)) fault {
	return fault{bot: new(rules.BotFunc(act))}
}

func TestEachFaultIsCaught(t *testing.T) {
	var calls int
	var kept []int
	for name, c := range map[string]struct {
		check, message string
		fault          fault
	}{
		"a rejection without a reason": {"validate", "without a reason", fault{
			validate: func(*faultyState, *highcard.Action) error { return errors.New("") }}},
		"a verdict that varies": {"validate", "judged in two ways", fault{
			validate: func(s *faultyState, _ *highcard.Action) error {
				s.notes = append(s.notes, 0)
				return fmt.Errorf("%d", len(s.notes))
			}}},
		"a verdict that changes the match": {"validate", "Validate changed the match", fault{
			validate: func(s *faultyState, _ *highcard.Action) error { s.notes = append(s.notes, 0); return nil },
			deal: func(s *faultyState, _ *highcard.Config) {
				s.fault.outcome = func(standings []rules.Standing) { standings[0].Score = int64(len(s.notes)) }
			}}},
		"a built-in bot that breaks the rules": {"legal", "illegal move: not today", fault{
			validate: func(*faultyState, *highcard.Action) error { return errors.New("not today") }}},
		"a team's seat without a rank": {"inputs", "seat 1 has no rank", fault{
			resolve: func(_ *highcard.Config, spec *rules.Spec) { spec.Teams = 2 },
			outcome: func(standings []rules.Standing) { standings[1].Rank = 0 }}},
		"map order in a step": {"determinism", "one seed gave two matches", fault{
			step: func(_ *faultyState, _ []cardInput, env *rules.Env) { env.Emit("luck", anySeat(), rules.Nobody) }}},
		"map order at set-up": {"determinism", "one seed gave two matches", fault{
			deal: func(s *faultyState, _ *highcard.Config) { s.Players[anySeat()].Tricks++ }}},
		"Resolve that never settles": {"config", "resolving a resolved config changed it", fault{
			resolve: func(config *highcard.Config, _ *rules.Spec) { config.Cards++ }}},
		"no tick limit": {"config", "MaxTicks must be at least 1", fault{
			resolve: func(_ *highcard.Config, spec *rules.Spec) { spec.MaxTicks = 0 }}},
		"config written by New": {"config", "Cards is 0, not 5", fault{
			deal: func(_ *faultyState, config *highcard.Config) { config.Cards = 0 }}},
		"null in a view": {"encoding", `"hand":null`, fault{
			observe: func(_ *faultyState, _ int, view *highcard.View) { view.Players[0].Hand = nil }}},
		"view that shares memory": {"observe", "shares memory", fault{
			observe: func(s *faultyState, observer int, view *highcard.View) {
				if observer == 1 {
					view.Players[1].Hand = s.Players[1].Hand
				}
			}}},
		"view not overwritten": {"observe", "keeps some of what the view held", fault{
			observe: func(_ *faultyState, _ int, view *highcard.View) {
				// One more card than the hand has, which is whatever the slice held.
				hand := &view.Players[0].Hand
				*hand = slices.Grow(*hand, 1)[:len(*hand)+1]
			}}},
		"Observe that counts": {"observe", "taking the omniscient view changed it", fault{
			observe: func(s *faultyState, _ int, _ *highcard.View) { s.Players[0].Tricks++ }}},
		"Observe with a late effect": {"observe", "ended unlike one that was not", fault{
			observe: func(s *faultyState, _ int, _ *highcard.View) { s.notes = []int{1} },
			step:    func(s *faultyState, _ []cardInput, _ *rules.Env) { s.Players[0].Tricks += len(s.notes) }}},
		"panic on an extreme action": {"inputs", "panic: tripped",
			panicsOn(func(_ *faultyState, _ int, in cardInput) bool { return in.Action.Card == math.MinInt })},
		"panic on a miss": {"inputs", "panic: tripped",
			panicsOn(func(_ *faultyState, _ int, in cardInput) bool { return in.Status == rules.Missed })},
		"panic when the last seat leaves": {"inputs", "seat 3 left",
			panicsOn(func(_ *faultyState, seat int, in cardInput) bool { return seat == 3 && in.Status == rules.Left })},
		"empty seat asked to act": {"inputs", "Acting names them", fault{
			resolve: func(_ *highcard.Config, spec *rules.Spec) { spec.DropIn = true }}},
		"ranks from zero": {"inputs", "has rank 0", fault{outcome: func(standings []rules.Standing) {
			for seat := range standings {
				standings[seat].Rank--
			}
		}}},
		"ranks with no gap after a draw": {"inputs", "has rank 2, but 3 seats did better", fault{
			outcome: func(standings []rules.Standing) {
				for seat := range standings {
					standings[seat].Rank = 1 + seat/3
				}
			}}},
		"event for no seat": {"inputs", "names a seat that was never filled", fault{
			step: func(_ *faultyState, inputs []cardInput, env *rules.Env) { env.Emit("ghost", 0, len(inputs)) }}},
		"Restore that forgets": {"restore", "shows another view after Restore: Turn", fault{
			restore: func(s *faultyState, _ *highcard.View) { s.Turn = 0 }}},
		"Restore that shares memory": {"restore", "Restore shares memory", fault{
			restore: func(s *faultyState, view *highcard.View) { s.View = *view }}},
		"state that the view lacks": {"restore", "plays differently after Restore", fault{resolve: showAll,
			step: func(s *faultyState, _ []cardInput, _ *rules.Env) {
				s.notes = append(s.notes, 0)
				s.Players[0].Tricks += len(s.notes)
			}}},
		"bot of another game": {"bots", "bot faulty was not made for", fault{bot: new(rules.BotFunc(func(_, _ *int) {}))}},
		"bot with a global": {"bots", "bot faulty played two ways",
			botFault(func(_ *highcard.View, action *highcard.Action) { calls++; action.Card = -calls })},
		"secret shown to a seat": {"secrecy", "the view of seat 0 shows a secret of seat 1", fault{
			observe: func(s *faultyState, observer int, view *highcard.View) {
				if observer == 0 {
					copy(view.Players[1].Hand, s.Players[1].Hand)
				}
			}}},
		"secret shown to the public": {"secrecy", "the public view shows a secret", fault{
			observe: func(s *faultyState, observer int, view *highcard.View) {
				if observer == rules.Public {
					s.State.Observe(rules.Omniscient, view)
				}
			}}},
		"slice that grows now and then": {"allocations", "Step or Over allocated", fault{
			step: func(s *faultyState, _ []cardInput, _ *rules.Env) { s.notes = append(s.notes, 0) }}},
		"allocation for spectators": {"allocations", "AppendView allocated", fault{
			observe: func(s *faultyState, observer int, _ *highcard.View) {
				if observer == rules.Public {
					s.notes = make([]int, 100)
				}
			}}},
		"bot that allocates": {"allocations", "with faulty players",
			botFault(func(*highcard.View, *highcard.Action) { kept = make([]int, 1+len(kept)) })},
	} {
		t.Run(name, func(t *testing.T) {
			options := []Option{NoAllocs()}
			if c.check == "secrecy" {
				options = append(options, Secret(raiseHighestCard))
			}
			wantError(t, verdict(t, c.check, c.fault.game(), options...), c.message)
		})
	}
}

func TestAnOpenGameIsRestoredAndPlayedOn(t *testing.T) {
	if err := verdict(t, "restore", fault{resolve: showAll}.game()); err != nil {
		t.Error(err)
	}
}

// echo is a game that shows the latest action of its one seat, whatever its type.
type echo[A any] struct {
	Latest A `protobuf:"bytes,1,opt,name=latest"`
}

func (*echo[A]) Acting() rules.Seats                          { return 1 }
func (*echo[A]) Over() bool                                   { return false }
func (e *echo[A]) Step(inputs []rules.Input[A], _ *rules.Env) { e.Latest = inputs[0].Action }
func (e *echo[A]) Observe(_ int, view *echo[A])               { *view = *e }
func (*echo[A]) Outcome(standings []rules.Standing)           { standings[0].Rank = 1 }

// echoGame has a config of the action's type, which is shown until the first action.
func echoGame[A any]() *rules.Game[A, echo[A], A] {
	return &rules.Game[A, echo[A], A]{
		Resolve: func(*A) (rules.Spec, error) { return rules.Spec{MinSeats: 1, MaxSeats: 1, MaxTicks: 5000}, nil },
		New:     func(*A, int, rules.Seats, *rules.Env) rules.State[echo[A], A] { return new(echo[A]) },
	}
}

func TestFaultyTypesAreCaught(t *testing.T) {
	type lossy struct {
		Power int `json:"-"`
	}
	wantError(t, verdict(t, "replay", echoGame[lossy]()), "the replay differs from the live match")
	wantError(t, verdict(t, "encoding", echoGame[lossy]()), "is changed by JSON: Latest.Power")

	type floating struct{ Path []struct{ X float32 } }
	wantError(t, verdict(t, "types", echoGame[floating]()), "floating.Path.X is floating-point")
	wantError(t, verdict(t, "config", echoGame[struct{ Walls []int }]()), `the config holds null`)
}

func TestAnActionMayBeAnyPlainStruct(t *testing.T) {
	type flagged struct {
		Fire  bool    `protobuf:"varint,1,opt,name=fire"`
		Doors [3]bool `protobuf:"varint,2,rep,name=doors"`
		Small int8
	}
	for _, check := range []string{"types", "encoding", "replay"} {
		if err := verdict(t, check, echoGame[flagged]()); err != nil {
			t.Errorf("%s: %v", check, err)
		}
	}
}

func TestAViewMayKeepScratchMemory(t *testing.T) {
	type view struct {
		Shown   int
		scratch []byte
	}
	if err := mismatch("differs", view{1, []byte("a")}, view{1, nil}); err != nil {
		t.Error(err)
	}
	wantError(t, comparison{unexportedToo: true}.mismatch("differs", view{1, []byte("a")}, view{1, nil}), "scratch has 1 items")
}

func TestAnOptionLostInStorageIsCaught(t *testing.T) {
	type config struct {
		Cards int `json:"cards"`
		dealt int
	}
	game := &rules.Game[config, highcard.View, highcard.Action]{
		Resolve: func(c *config) (rules.Spec, error) {
			c.dealt, c.Cards = max(1, c.Cards), 0
			return rules.Spec{MinSeats: 2, MaxSeats: 2, MaxTicks: 2}, nil
		},
		New: func(c *config, seats int, seated rules.Seats, env *rules.Env) cardState {
			return highcard.Game.New(&highcard.Config{Cards: c.dealt}, seats, seated, env)
		},
	}
	nine := Variant("nine", rules.Settings{Options: map[string]any{"cards": 9}})
	wantError(t, verdict(t, "config", game, nine), "plays differently once stored")
}
