package main

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/botarena/botarena/internal/tuner"
)

// landscape is an imaginary bot with parameters. Unless its terrain says otherwise, they run from 0 to 1
// and start in the middle, and each adds a skewed bowl to the loss, with curvatures that differ a hundredfold.
type landscape struct {
	ranges []tuner.Range
	// These are by parameter.
	best, curvature, skew []float64
	// bowl returns one term of the loss, at some distance from the best value.
	bowl func(distance, skew float64) float64
	// mix, if set, turns the parameters' distances into those of the bowls.
	mix func(distances []float64) []float64
	// startLoss is the Elo that the start loses, and draws the share of matches that are drawn whoever plays.
	startLoss, draws float64

	distances []float64
}

// terrain is a kind of landscape.
type terrain struct {
	name  string
	shape func(*landscape, *rand.Rand)
}

// designTerrains are those on which the tuner's constants were chosen.
var designTerrains = []terrain{
	{"skewed", func(*landscape, *rand.Rand) {}},
	{"near", func(l *landscape, _ *rand.Rand) { l.startNear() }},
	{"far", func(l *landscape, _ *rand.Rand) {
		l.startLoss = 500
		for i, best := range l.best {
			l.ranges[i].Start = 0.5 - math.Copysign(0.4, best-0.5)
		}
	}},
	{"coupled", (*landscape).rotate},
	{"useless", func(l *landscape, _ *rand.Rand) { clear(l.curvature[(len(l.best)+2)/3:]) }},
	{"steep", func(l *landscape, _ *rand.Rand) {
		l.startNear()
		l.startLoss = 100
	}},
	{"roomy", func(l *landscape, _ *rand.Rand) {
		for i, best := range l.best {
			l.ranges[i].Start = best + 0.1*(0.5-best)
		}
	}},
	{"pointed", func(l *landscape, _ *rand.Rand) {
		l.bowl = func(d, skew float64) float64 { return math.Sqrt(d*d+0.001) * (1 + d*skew/8) }
	}},
	{"plateau", func(l *landscape, _ *rand.Rand) {
		l.bowl = func(d, _ float64) float64 { return d * d / (d*d + 0.04) }
	}},
	{"edge", func(l *landscape, _ *rand.Rand) {
		for i := 0; i < len(l.best); i += 2 {
			l.best[i] = math.Round(l.best[i])
		}
	}},
	{"chained", func(l *landscape, _ *rand.Rand) {
		l.mix = func(d []float64) []float64 {
			for i := len(d) - 1; i > 0; i-- {
				d[i] -= d[i-1] * (0.8 + d[i-1])
			}
			return d
		}
	}},
}

// heldOutTerrains had no say in the constants. One that comes to have any belongs with the others.
var heldOutTerrains = []terrain{
	{"lopsided", func(l *landscape, _ *rand.Rand) {
		l.bowl = func(d, skew float64) float64 { return d * d * (2.5 + math.Copysign(1.5, d*skew)) }
	}},
	{"cliff", func(l *landscape, _ *rand.Rand) {
		l.bowl = func(d, skew float64) float64 {
			return d*d + 2*min(max(math.Copysign(1, skew)*d-0.2, 0), 0.1)
		}
	}},
	{"whole", func(l *landscape, random *rand.Rand) {
		for i := range l.ranges {
			top := float64(4 + 2*random.IntN(9))
			l.ranges[i], l.best[i] = tuner.Range{Max: top, Start: top / 2, Whole: true}, math.Round(l.best[i]*top)/top
		}
		l.best[0] = 0
	}},
	{"drawn", func(l *landscape, random *rand.Rand) {
		l.rotate(random)
		l.startLoss, l.draws = 200, 0.6
	}},
	{"ratios", func(l *landscape, _ *rand.Rand) {
		l.mix = func(d []float64) []float64 {
			scale := (floats.Sum(l.best) + 0.1) / (floats.Sum(l.best) + 0.1 + floats.Sum(d))
			for i, best := range l.best {
				d[i] = scale*(best+d[i]) - best
			}
			return d
		}
	}},
	{"log", func(l *landscape, _ *rand.Rand) {
		l.mix = func(d []float64) []float64 {
			for i, best := range l.best {
				d[i] = 0.4 * math.Log1p(d[i]/(best+0.05))
			}
			return d
		}
	}},
	{"stairs", func(l *landscape, _ *rand.Rand) {
		l.best[0] = 0.2
		l.bowl = func(d, _ float64) float64 { return math.Round(10*d) * math.Round(10*d) }
	}},
	{"bumpy", func(l *landscape, _ *rand.Rand) {
		l.bowl = func(d, _ float64) float64 { return d*d + 0.15*math.Abs(d-math.Round(5*d)/5) }
	}},
}

func (s study) landscape(t terrain, parameters, number int) *landscape {
	random := rand.New(rand.NewPCG(s.seed<<32|uint64(number), uint64(parameters)))
	l := &landscape{startLoss: 100, distances: make([]float64, parameters)}
	l.bowl = func(d, skew float64) float64 {
		// These are the first terms of 2(exp(x) − x − 1) / skew².
		x := skew * d
		return d * d * (1 + x/3 + x*x/12)
	}
	for range parameters {
		l.ranges = append(l.ranges, tuner.Range{Max: 1, Start: 0.5})
		l.best = append(l.best, 0.15+0.7*random.Float64())
		l.curvature = append(l.curvature, math.Pow(100, random.Float64()))
		l.skew = append(l.skew, 8*random.Float64()-4)
	}
	t.shape(l, random)
	floats.Scale(l.startLoss/l.loss(l.start()), l.curvature)
	return l
}

func (l *landscape) startNear() {
	l.startLoss = 10
	for i, best := range l.best {
		l.ranges[i].Start = best + 0.3*(0.5-best)
	}
}

// rotate turns the bowls' axes at random, so that every parameter's best value depends on the others.
func (l *landscape) rotate(random *rand.Rand) {
	axes, mixed := make([][]float64, len(l.best)), make([]float64, len(l.best))
	for i := range axes {
		for range axes {
			axes[i] = append(axes[i], random.NormFloat64())
		}
		for _, earlier := range axes[:i] {
			floats.AddScaled(axes[i], -floats.Dot(axes[i], earlier), earlier)
		}
		floats.Scale(1/floats.Norm(axes[i], 2), axes[i])
	}
	l.mix = func(distances []float64) []float64 {
		for i, axis := range axes {
			mixed[i] = floats.Dot(axis, distances)
		}
		return mixed
	}
}

func (l *landscape) start() (values []float64) {
	for _, r := range l.ranges {
		values = append(values, r.Start)
	}
	return values
}

// loss returns how much Elo some values lose against the best.
func (l *landscape) loss(values []float64) (loss float64) {
	distances := l.distances
	for i, value := range values {
		distances[i] = value/l.ranges[i].Max - l.best[i]
	}
	if l.mix != nil {
		distances = l.mix(distances)
	}
	for i, distance := range distances {
		loss += l.curvature[i] * (l.bowl(distance, l.skew[i]) - l.bowl(0, l.skew[i]))
	}
	return loss
}

// playPair plays two matches, and returns the first candidate's wins less its losses.
func (l *landscape) playPair(random *rand.Rand, candidates [2][]float64) (lead float64) {
	chance := 1 / (1 + math.Exp((l.loss(candidates[0])-l.loss(candidates[1]))*math.Ln10/400))
	for range 2 {
		if l.draws == 0 || random.Float64() >= l.draws {
			lead += math.Copysign(1, chance-random.Float64())
		}
	}
	return lead
}
