package testgame

import (
	"errors"
	"slices"

	"github.com/botarena/botarena/rules"
)

// Claim is a game with no assets and no bots. Two seats take turns to claim a free cell, and a
// taken one is an illegal move. The higher sum of cells wins.
var Claim = &rules.Game[struct{}, ClaimView, ClaimAction]{
	Name:    "claim",
	Resolve: func(*struct{}) (rules.Spec, error) { return rules.Spec{MinSeats: 2, MaxSeats: 2, MaxTicks: 6}, nil },
	New: func(*struct{}, int, rules.Seats, *rules.Env) rules.State[ClaimView, ClaimAction] {
		return &claim{free: []ClaimAction{{1}, {2}, {3}, {4}, {5}, {6}}}
	},
}

// ClaimView lists the legal actions. Its note would end a comment in some languages.
type ClaimView struct {
	Note  string        `json:"note"`
	Legal []ClaimAction `json:"legal"`
}

// ClaimAction takes a cell.
type ClaimAction struct {
	Cell int `json:"cell"`
}

type claim struct {
	free  []ClaimAction
	sums  [2]int
	mover int
}

func (c *claim) Acting() rules.Seats { return rules.Seats(0).With(c.mover) }
func (c *claim) Over() bool          { return len(c.free) == 0 }

func (c *claim) Observe(_ int, view *ClaimView) {
	view.Note, view.Legal = "*/ \"],\n\\u000a é\\", append([]ClaimAction{}, c.free...)
}

func (c *claim) Validate(_ int, action *ClaimAction) error {
	if !slices.Contains(c.free, *action) {
		return errors.New("that cell is not free")
	}
	return nil
}

func (c *claim) Step(inputs []rules.Input[ClaimAction], _ *rules.Env) {
	action := inputs[c.mover].Action
	c.sums[c.mover] += action.Cell
	c.free = slices.DeleteFunc(c.free, func(cell ClaimAction) bool { return cell == action })
	c.mover = 1 - c.mover
	if inputs[0].Status == rules.Left || inputs[1].Status == rules.Left {
		c.free = nil
	}
}

func (c *claim) Outcome(standings []rules.Standing) {
	rules.Rank(standings, func(a, b int) int { return c.sums[a] - c.sums[b] })
}
