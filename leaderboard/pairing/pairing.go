// Package pairing chooses the matches that will teach the most about a pool of bots. Its
// functions are pure functions of a fit.
package pairing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/botarena/botarena/leaderboard/rating"
)

// Goal is what a tournament is to find out.
type Goal string

const (
	// Ranking is the order of every two bots.
	Ranking Goal = "ranking"
	// Champion is only which bot is the strongest.
	Champion Goal = "champion"
)

// These were chosen by simulation. Values near them do about as well.
const (
	// A gap stops mattering at about this many of its standard errors. A champion needs
	// more care, since one bot written off too early spoils the whole answer.
	rankingCaution, championCaution = 0.8, 1.7
	// seatsChosen is how many seats for each bot one request chooses afresh.
	seatsChosen = 4
)

const (
	// beyondDoubt is a number of standard errors that chance exceeds once in a billion times.
	beyondDoubt = 6
	// lopsided is the gap in Elo from which its standard error overstates the doubt about its sign.
	lopsided = 400
)

// Outlook is what a fit leaves in doubt about a goal.
type Outlook struct {
	fit        *rating.Ratings
	goal       Goal
	covariance *mat.Dense
	leader     int
}

// New returns the outlook of a fit of at least one bot. Bots that have not played yet
// belong in the fit too, and are paired first.
func New(fit *rating.Ratings, goal Goal) *Outlook {
	o := &Outlook{fit: fit, goal: goal, covariance: fit.Covariances()}
	for bot := range fit.Bots {
		if r, best := fit.Bots[bot], fit.Bots[o.leader]; r.Rated() && (!best.Rated() || r.Elo > best.Elo) {
			o.leader = bot
		}
	}
	return o
}

// Leader returns the bot with the highest rating. One that has met nobody leads only if all are so.
func (o *Outlook) Leader() int { return o.leader }

// eachGap calls visit for each two bots whose order matters to the goal, with the size
// and the variance of their gap.
func (o *Outlook) eachGap(visit func(a, b int, gap, variance float64)) {
	for a := range o.fit.Bots {
		for b := range a {
			if o.goal != Champion || a == o.leader || b == o.leader {
				visit(a, b, math.Abs(o.fit.Bots[a].Elo-o.fit.Bots[b].Elo), max(spread(o.covariance, a, b), 1e-6))
			}
		}
	}
}

// spread returns the value of a symmetric quadratic form at the difference of two bots.
func spread(form *mat.Dense, a, b int) float64 {
	row := form.RawRowView(a)
	return row[a] - 2*row[b] + form.At(b, b)
}

// Certainty returns how sure the goal is, from 0 to 1: the expected share of pairs that are
// in the right order, or at least the chance that the leader is the strongest. An order
// that is wrong by no more than the margin, in Elo, counts as right.
func (o *Outlook) Certainty(margin float64) float64 {
	var sum, count float64
	product := 1.0
	o.eachGap(func(a, b int, gap, variance float64) {
		right := o.chanceRight(a, b, gap, variance, margin)
		sum, count, product = sum+right, count+1, product*right
	})
	if o.goal == Champion || count == 0 {
		return product
	}
	return sum / count
}

// chanceRight returns the chance that two bots are in the right order.
func (o *Outlook) chanceRight(a, b int, gap, variance, margin float64) float64 {
	errors := (gap + margin) / math.Sqrt(variance)
	if errors > beyondDoubt {
		return 1
	}
	if gap > lopsided {
		unscaled := max(variance-o.fit.ScaleVariance(a, b), 1e-6)
		errors = max((gap+margin)/math.Sqrt(unscaled), o.fit.DirectEvidence(a, b, margin))
	}
	return distuv.UnitNormal.CDF(errors)
}

// Request says what is to be planned.
type Request struct {
	// Tables is how many are wanted, each of Seats different bots that play Matches times.
	Tables, Seats, Matches int
	// Absent lists bots that cannot play.
	Absent []int
}

// Tables returns the tables that most reduce the doubt. Each is chosen in the knowledge
// that those before it will be played. There are none if too few bots can play.
func (o *Outlook) Tables(request Request) [][]int {
	var present []int
	for bot := range o.fit.Bots {
		if !slices.Contains(request.Absent, bot) {
			present = append(present, bot)
		}
	}
	if request.Seats < 2 || len(present) < request.Seats {
		return nil
	}
	d := newDesign(o.covariance, o.weights(), o.fit.Information())
	// Choosing is slow, so a large request repeats each choice.
	choices := min(request.Tables, seatsChosen*len(present)/request.Seats)
	tables := make([][]int, request.Tables)
	for choice := range choices {
		table, copies := d.bestTable(present, request.Seats), 0
		for i := choice; i < len(tables); i += choices {
			tables[i] = slices.Clone(table)
			copies++
		}
		d.expect(table, float64(copies*request.Matches))
	}
	return tables
}

// weights returns the quadratic form that weighs the variance of each gap by how fast the
// chance of a wrong order falls with it.
func (o *Outlook) weights() *mat.Dense {
	n := len(o.fit.Bots)
	caution := rankingCaution
	if o.goal == Champion {
		caution = championCaution
	}
	weights := mat.NewDense(n, n, nil)
	o.eachGap(func(a, b int, gap, variance float64) {
		// The floor keeps an order among gaps that are all beyond doubt.
		weight := 1e-9
		// Any smaller term would be lost in rounding.
		if exponent := -gap * gap / (2 * caution * caution * variance); exponent > -60 {
			weight += math.Exp(exponent)
		}
		weight /= variance
		rowA, rowB := weights.RawRowView(a), weights.RawRowView(b)
		rowA[a] += weight
		rowB[b] += weight
		rowA[b], rowB[a] = -weight, -weight
	})
	return weights
}
