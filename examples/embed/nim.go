package main

import (
	"fmt"

	"github.com/botarena/botarena/rules"
)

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
	Bots:    map[string]rules.Bot{"random": player(0), "greedy": player(75), "strong": player(100)},
	Picture: picture,
}

// player leaves a multiple of four, which wins, on so many turns in a hundred. On the others it takes any number.
func player(skill int) rules.Bot {
	return rules.NewBot(func(seating rules.Seating[struct{}]) func(*View, *Action) {
		chance := rules.NewRand(seating.Seed)
		return func(view *View, action *Action) {
			action.Take = 1 + chance.IntN(3)
			if chance.IntN(100) < skill {
				action.Take = max(1, view.Pile%4)
			}
		}
	})
}

// picture lays the sticks out as matches, 20 to a row.
func picture(view *View, _ int) *rules.Picture {
	p := rules.NewPicture(20, 11)
	for i := range view.Pile {
		x, y := i%20, i/20*6
		p.Line(x, y, x, y+4, "brown").W = 0.4
		p.Disc(x, y, "red")
	}
	for take := 1; take <= 3; take++ {
		p.Button(fmt.Sprint("Take ", take)).Plays(Action{take}, fmt.Sprint(take))
	}
	p.Caption = fmt.Sprintf("%d left. Whoever takes the last wins.", max(view.Pile, 0))
	return p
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
