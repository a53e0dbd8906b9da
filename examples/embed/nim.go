package main

import (
	_ "embed"

	"github.com/botarena/botarena/rules"
)

//go:embed nim.js
var drawing string

// View is what a player sees.
type View struct {
	Pile int `json:"pile"`
}

// Action takes one to three sticks.
type Action struct {
	Take int `json:"take"`
}

// Nim is played in turn, and whoever takes the last stick wins. It has no options.
var Nim = &rules.Game[struct{}, View, Action]{
	Name: "nim",
	Resolve: func(*struct{}) (rules.Spec, error) {
		return rules.Spec{MinSeats: 2, MaxSeats: 2, MaxTicks: 40}, nil
	},
	New: func(_ *struct{}, _ int, _ rules.Seats, env *rules.Env) rules.State[View, Action] {
		return &nim{pile: 10 + env.Rand.IntN(30)}
	},
	Bots: map[string]rules.Bot{
		"random": rules.NewBot(func(seating rules.Seating[struct{}]) func(*View, *Action) {
			var chance rules.Rand
			chance.Seed(seating.Seed)
			return func(_ *View, a *Action) { a.Take = 1 + chance.IntN(3) }
		}),
		"strong": rules.BotFunc(func(v *View, a *Action) { a.Take = max(1, v.Pile%4) }),
	},
	Assets: rules.Assets{Drawing: drawing},
}

type nim struct{ pile, mover int }

func (n *nim) Acting() rules.Seats       { return rules.Seats(0).With(n.mover) }
func (n *nim) Observe(_ int, view *View) { view.Pile = n.pile }
func (n *nim) Over() bool                { return n.pile <= 0 }

func (n *nim) Step(inputs []rules.Input[Action], _ *rules.Env) {
	n.pile -= min(max(inputs[n.mover].Action.Take, 1), 3)
	n.mover = 1 - n.mover
	if inputs[0].Status == rules.Left || inputs[1].Status == rules.Left {
		n.pile = 0
	}
}

func (n *nim) Outcome(standings []rules.Standing) {
	standings[n.mover].Rank, standings[1-n.mover].Rank = 2, 1
}
