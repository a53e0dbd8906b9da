package tuner

import "math"

// With all else equal, one parameter's strength is taken to be
//
//	slope·x − bend·x² + skew·(x − centre)³
//
// where x is its offset from the start, and centre that of the levels now planned. The unit of
// strength is the standard deviation of a trial's lead, so that draws and the number of seats
// do not matter. Each parameter's levels are drawn by lot, so the others only add noise.
const (
	slope = iota
	bend
	skew
	terms
)

const (
	// forgetting is the power of its age by which a round counts less, since the other parameters have moved.
	forgetting = 0.2
	// A round counts far less once it reaches further from the centre than this many of the latest widths.
	neighbourhood = 1.9
	// boldness counts the results a little more than the prior, which is only a guess.
	boldness = 1.2
)

// regression holds the normal equations for one parameter's terms.
type regression struct {
	products [terms][terms]float64
	leads    [terms]float64
}

// recencies returns a weight for each round that has results.
func (t *Tuner) recencies() (weights []float64) {
	if t.trials == 0 {
		return nil
	}
	for _, round := range t.rounds[:t.current+1] {
		weights = append(weights, math.Pow(min(float64(round.end)/float64(t.trials), 1), forgetting))
	}
	return weights
}

func (t *Tuner) regress(parameter int, recencies []float64) (sum regression) {
	if len(recencies) == 0 {
		return sum
	}
	// The centre lies between the two planned rounds. Around either alone, the peak can swing from side to side.
	r, latest, before := t.ranges[parameter], t.latest(parameter), t.rounds[len(t.rounds)-2].Levels[parameter]
	centre, width := r.offset((latest[0]+latest[2]+before[0]+before[2])/4), (latest[2]-latest[0])/(r.Max-r.Min)/2
	var squaredWeights float64
	for n, recency := range recencies {
		var at [len(Levels{})][terms]float64
		for level, value := range t.rounds[n].Levels[parameter] {
			x := r.offset(value)
			at[level] = [terms]float64{x, -x * x, (x - centre) * (x - centre) * (x - centre)}
		}
		near := min(neighbourhood*width/max(centre-at[0][slope], at[2][slope]-centre), 1)
		weight, total := recency*near*near*near*near, &t.totals[n][parameter]
		for k, contrast := range contrasts {
			high, low := &at[contrast[0]], &at[contrast[1]]
			gaps := [terms]float64{high[slope] - low[slope], high[bend] - low[bend], high[skew] - low[skew]}
			for i, gap := range gaps {
				sum.leads[i] += weight * total.lead[k] * gap
				for j, other := range gaps {
					sum.products[i][j] += weight * total.trials[k] * gap * other
				}
			}
			squaredWeights += weight * weight * total.trials[k] * gaps[slope] * gaps[slope]
		}
	}
	// Uneven weights are worth more trials than they add up to.
	scale := boldness * sum.products[slope][slope] / squaredWeights
	// Two imagined trials keep this above 0 when all are drawn.
	deviation := math.Sqrt((t.squares + 1) / float64(t.trials+2))
	for i := range terms {
		sum.leads[i] *= scale / deviation
		for j := range terms {
			sum.products[i][j] *= scale
		}
	}
	return sum
}

// evidence holds, for each bend and distance of the prior's grid, how well they explain a
// parameter's results, and the slope to expect with them.
type evidence struct {
	likelihood, slope [distanceSteps][bendSteps]float64
}

// weigh integrates the slope and the skew out, which have normal priors once the bend is given.
func (s *regression) weigh() (e evidence) {
	var volumes [distanceSteps][bendSteps]float64
	top := math.Inf(-1)
	for k, b := range bends {
		skewVariance := usualSkew * usualSkew * b * b
		skewShare := 1 / (1 + skewVariance*s.products[skew][skew])
		skewLead, skewGain := s.leads[skew]-b*s.products[skew][bend], skewVariance*skewShare
		lead := s.leads[slope] - b*s.products[slope][bend] - skewGain*s.products[slope][skew]*skewLead
		precision := s.products[slope][slope] - skewGain*s.products[slope][skew]*s.products[slope][skew]
		fit := b*s.leads[bend] - b*b*s.products[bend][bend]/2 + skewGain*skewLead*skewLead/2
		for j, distance := range distances {
			variance := 4 * b * b * distance * distance
			share := 1 / (1 + variance*precision)
			e.slope[j][k], volumes[j][k] = lead*variance*share, share*skewShare
			e.likelihood[j][k] = fit + lead*e.slope[j][k]/2
			top = max(top, e.likelihood[j][k])
		}
	}
	for j := range distances {
		for k := range bends {
			e.likelihood[j][k] = math.Exp(e.likelihood[j][k]-top) * math.Sqrt(volumes[j][k])
		}
	}
	return e
}
