package tuner

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// curve is what is known of one parameter: the offset at which it is expected to be strongest, and its typical bend.
type curve struct{ peak, bend float64 }

// means are a parameter's posterior means, if the bot is of one kind.
type means struct{ slope, bend, logBend float64 }

// fit returns each parameter's curve, averaged over the kinds of bot by how well each explains all results.
func (t *Tuner) fit() []curve {
	kinds, recencies := len(distanceKinds)*len(bendKinds), t.recencies()
	logOdds := tabulate(kinds, func(n int) float64 {
		return math.Log(distanceKinds[n/len(bendKinds)].weight * bendKinds[n%len(bendKinds)].weight)
	})
	byKind := make([]means, 0, len(t.ranges)*kinds)
	for i := range t.ranges {
		regression := t.regress(i, recencies)
		evidence := regression.weigh()
		for _, distance := range distanceKinds {
			likelihoods, slopes := evidence.byBend(distance)
			for _, kind := range bendKinds {
				likelihood, m := kind.average(&likelihoods, &slopes)
				logOdds[len(byKind)%kinds] += math.Log(likelihood)
				byKind = append(byKind, m)
			}
		}
	}
	all := floats.LogSumExp(logOdds)
	chances := tabulate(kinds, func(n int) float64 { return math.Exp(logOdds[n] - all) })
	curves := make([]curve, len(t.ranges))
	for i := range curves {
		var sum means
		for n, m := range byKind[i*kinds : (i+1)*kinds] {
			sum = means{sum.slope + chances[n]*m.slope, sum.bend + chances[n]*m.bend, sum.logBend + chances[n]*m.logBend}
		}
		curves[i] = curve{sum.slope / (2 * sum.bend), math.Exp(sum.logBend)}
	}
	return curves
}

// byBend sums the distances out. Each slope is multiplied by its likelihood.
func (e *evidence) byBend(distance kind) (likelihoods, slopes [bendSteps]float64) {
	for j, chance := range distance.chances {
		for k, likelihood := range &e.likelihood[j] {
			likelihoods[k] += chance * likelihood
			slopes[k] += chance * likelihood * e.slope[j][k]
		}
	}
	return likelihoods, slopes
}

// average sums the bends out of what [evidence.byBend] returns.
func (of kind) average(likelihoods, slopes *[bendSteps]float64) (likelihood float64, m means) {
	for k, chance := range of.chances {
		weight := chance * likelihoods[k]
		likelihood += weight
		m = means{m.slope + chance*slopes[k], m.bend + weight*bends[k], m.logBend + weight*logBends[k]}
	}
	return likelihood, means{m.slope / likelihood, m.bend / likelihood, m.logBend / likelihood}
}
