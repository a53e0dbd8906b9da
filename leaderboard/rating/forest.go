package rating

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// forest preconditions the solver with the Hessian's diagonal and its terms along the links
// that lie on no cycle, which factorise without fill. That solves a chain or a knockout in a step or two.
type forest struct {
	// branches has each bot before its parent.
	branches []branch
	pivots   []float64
}

type branch struct {
	bot, parent, link int32
	// share is the part of the bot's right-hand side that elimination passes to its parent.
	share float64
}

// newForest takes off the bots with one opponent left, again and again. The links that
// remain lie on cycles, where the diagonal alone does about as well.
func newForest(bots int, links []link) forest {
	// Once a bot has one link left, the exclusive or of its links' numbers is that link.
	degrees, last := make([]int, bots), make([]int, bots)
	for i := range links {
		for _, bot := range [2]int{links[i].a, links[i].b} {
			degrees[bot]++
			last[bot] ^= i
		}
	}
	t := forest{pivots: make([]float64, bots)}
	for leaf := range bots {
		for bot := leaf; degrees[bot] == 1; {
			i := last[bot]
			parent := links[i].a + links[i].b - bot
			t.branches = append(t.branches, branch{bot: int32(bot), parent: int32(parent), link: int32(i)})
			degrees[bot]--
			degrees[parent]--
			last[parent] ^= i
			bot = parent
		}
	}
	return t
}

func (t *forest) factorise(m *model) {
	copy(t.pivots, m.diagonal)
	for i := range t.branches {
		b := &t.branches[i]
		curvature := m.edges[b.link].curvature
		b.share = curvature / t.pivots[b.bot]
		// The floor outweighs rounding at a root, which only the prior holds.
		t.pivots[b.parent] = max(t.pivots[b.parent]-curvature*b.share, 1e-9*m.diagonal[b.parent])
	}
}

// solve sets x to the preconditioner's inverse times the target.
func (t *forest) solve(x, target []float64) {
	copy(x, target)
	for _, b := range t.branches {
		x[b.parent] += b.share * x[b.bot]
	}
	floats.Div(x, t.pivots)
	for _, b := range slices.Backward(t.branches) {
		x[b.bot] += b.share * x[b.parent]
	}
}
