package rules_test

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/rulestest"
)

// Tally is a drop-in game with protobuf tags and an option of each kind. Every seat adds
// to its total at once, and the highest total wins.
type (
	tallyConfig struct {
		Ticks int32      `json:"ticks"`
		Mode  string     `json:"mode"`
		Loud  bool       `json:"loud"`
		Bonus []int      `json:"bonus"`
		Size  tallySize  `json:"size"`
		Map   rules.File `json:"map,omitzero"`
	}
	tallySize struct {
		Width int `json:"width"`
	}
	tallyView struct {
		Totals []int64 `json:"totals" protobuf:"varint,1,rep,name=totals"`
	}
	tallyAction struct {
		Add  int32  `json:"add" protobuf:"zigzag32,1,opt,name=add"`
		Note string `json:"note" protobuf:"bytes,2,opt,name=note"`
	}
	tally struct {
		seated rules.Seats
		totals []int64
	}
)

func (t *tally) Acting() rules.Seats { return t.seated }
func (t *tally) Over() bool          { return false }

func (t *tally) Observe(_ int, view *tallyView) { view.Totals = append(view.Totals[:0], t.totals...) }

func (t *tally) Step(inputs []rules.Input[tallyAction], env *rules.Env) {
	for seat, input := range inputs {
		t.totals[seat] += int64(input.Action.Add)
		switch input.Status {
		case rules.Joined:
			t.seated = t.seated.With(seat)
			env.Emit("joined", seat, rules.Nobody)
		case rules.Left:
			t.seated = t.seated.Without(seat)
		}
	}
}

func (t *tally) Outcome(standings []rules.Standing) {
	for seat, total := range t.totals {
		standings[seat].Score = total
	}
	rules.Rank(standings, func(a, b int) int { return cmp.Compare(t.totals[a], t.totals[b]) })
}

var tallyGame = &rules.Game[tallyConfig, tallyView, tallyAction]{
	Name:    "tally",
	Version: 3,
	Presets: []rules.Preset[tallyConfig]{
		{Name: "plain", Config: tallyConfig{Ticks: 10, Mode: "sum", Bonus: []int{1, 2}, Size: tallySize{Width: 5}}},
		{Name: "quick", Config: tallyConfig{Ticks: 3, Mode: "sum", Bonus: []int{}}, Limits: rules.Limits{Move: time.Second}},
	},
	Resolve: func(c *tallyConfig) (rules.Spec, error) {
		return rules.Spec{MinSeats: 1, MaxSeats: 100, MaxTicks: int(c.Ticks), DropIn: true},
			errors.Join(rules.InRange("ticks", c.Ticks, 1, 99), rules.OneOf("mode", c.Mode, "sum", "total"))
	},
	New: func(_ *tallyConfig, seats int, seated rules.Seats, _ *rules.Env) rules.State[tallyView, tallyAction] {
		return &tally{seated: seated, totals: make([]int64, seats)}
	},
}

func TestNimConforms(t *testing.T) { rulestest.Run(t, nimGame) }

func TestTallyConforms(t *testing.T) {
	rulestest.Run(t, tallyGame, rulestest.Variant("plain", rules.Settings{Players: 3}))
}

func configure(t *testing.T, game rules.Ruleset, settings rules.Settings) *rules.Variant {
	t.Helper()
	variant, err := game.Configure(settings)
	if err != nil {
		t.Fatal(err)
	}
	return variant
}

// newTally starts a match with every seat filled.
func newTally(t *testing.T, players int) rules.Sim {
	t.Helper()
	return configure(t, tallyGame, rules.Settings{Players: players}).New(1, rules.FirstSeats(players))
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

func wantSlice[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
