package rules_test

import (
	"fmt"

	"github.com/botarena/botarena/rules"
)

// In nim, two players take one to three stones in turn. Whoever takes the last wins.
type (
	nimConfig struct {
		Stones int `json:"stones"`
	}
	nimView struct {
		Stones int `json:"stones"`
		Turn   int `json:"turn"`
	}
	nimAction struct {
		Take int `json:"take"`
	}
	nim struct{ nimView }
)

func (n *nim) Acting() rules.Seats          { return rules.Seats(0).With(n.Turn) }
func (n *nim) Observe(_ int, view *nimView) { *view = n.nimView }
func (n *nim) Over() bool                   { return n.Stones == 0 }

func (n *nim) Step(inputs []rules.Input[nimAction], _ *rules.Env) {
	if inputs[0].Status == rules.Left || inputs[1].Status == rules.Left {
		n.Stones = 0
		return
	}
	// Any action must be accepted, and a missed turn has the zero one.
	n.Stones -= min(max(1, inputs[n.Turn].Action.Take), 3, n.Stones)
	n.Turn = 1 - n.Turn
}

func (n *nim) Outcome(standings []rules.Standing) {
	standings[0].Rank, standings[1].Rank = 1, 1
	if n.Over() {
		standings[n.Turn].Rank = 2
	}
}

var nimGame = &rules.Game[nimConfig, nimView, nimAction]{
	Name:    "nim",
	Version: 1,
	Presets: []rules.Preset[nimConfig]{{Name: "standard", Config: nimConfig{Stones: 21}}},
	Resolve: func(config *nimConfig) (rules.Spec, error) {
		return rules.Spec{MinSeats: 2, MaxSeats: 2, MaxTicks: config.Stones}, rules.InRange("stones", config.Stones, 1, 100)
	},
	New: func(config *nimConfig, _ int, _ rules.Seats, _ *rules.Env) rules.State[nimView, nimAction] {
		return &nim{nimView{Stones: config.Stones}}
	},
}

// A whole game, and a match of it between two bots.
func Example() {
	variant, err := nimGame.Configure(rules.Settings{Options: map[string]any{"stones": 10}})
	if err != nil {
		panic(err)
	}
	hasty := rules.BotFunc(func(_ *nimView, action *nimAction) { action.Take = 3 })
	shrewd := rules.BotFunc(func(view *nimView, action *nimAction) { action.Take = view.Stones % 4 })

	sim := variant.New(1, rules.FirstSeats(2))
	act := []func(){sim.Bind(0, hasty, 0), sim.Bind(1, shrewd, 0)}
	for !sim.Over() {
		for seat := range sim.Acting().All() {
			act[seat]()
		}
		sim.Step()
		fmt.Print(sim.Draw(rules.Public))
	}
	fmt.Printf("%+v\n", sim.Outcome())
	// Output:
	// {"stones":7,"turn":1}
	// {"stones":4,"turn":0}
	// {"stones":1,"turn":1}
	// {"stones":0,"turn":0}
	// [{Rank:2 Score:0} {Rank:1 Score:0}]
}
