package pairing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// design follows what planned matches will do to the covariance C, which does not depend
// on how they end. The uncertainty to be reduced is trace(S·C) for weights S, and a match along
// the contrast x reduces it in proportion to xᵀ·C·S·C·x. So a match is credited for all
// that it tells, also of bots that do not play in it.
type design struct {
	covariance, information *mat.Dense
	// benefit is C·S·C.
	benefit *mat.Dense
	// The rest is scratch space.
	moved, gained, diagonal []float64
}

func newDesign(covariance, weights, information *mat.Dense) *design {
	n, _ := covariance.Dims()
	d := &design{
		covariance: mat.DenseCopyOf(covariance), information: information, benefit: new(mat.Dense),
		moved: make([]float64, n), gained: make([]float64, n), diagonal: make([]float64, n),
	}
	// Absent bots keep this value, so no pair with one is ever the best.
	floats.AddConst(math.Inf(-1), d.diagonal)
	d.benefit.Product(covariance, weights, covariance)
	return d
}

// bestTable starts from the most useful pair, and fills each further seat with the bot
// that adds the most.
func (d *design) bestTable(present []int, seats int) []int {
	for _, bot := range present {
		d.diagonal[bot] = d.benefit.At(bot, bot)
	}
	table, best := append(make([]int, 0, seats), present[:2]...), 0.0
	for _, a := range present {
		benefit, information, own := d.benefit.RawRowView(a)[:a], d.information.RawRowView(a)[:a], d.diagonal[a]
		for b, other := range d.diagonal[:a] {
			if worth := information[b] * (own - 2*benefit[b] + other); worth > best {
				table[0], table[1], best = b, a, worth
			}
		}
	}
	for len(table) < seats {
		next, best := -1, 0.0
		for _, bot := range present {
			var worth float64
			for _, seated := range table {
				worth += d.information.At(seated, bot) * spread(d.benefit, seated, bot)
			}
			if (next < 0 || worth > best) && !slices.Contains(table, bot) {
				next, best = bot, worth
			}
		}
		table = append(table, next)
	}
	return table
}

// expect allows for some matches at a table. Taking its pairs as equally informative, it
// is one observation of each bot against the mean of those before it.
func (d *design) expect(table []int, matches float64) {
	var information float64
	for i, a := range table {
		for _, b := range table[:i] {
			information += d.information.At(a, b)
		}
	}
	information *= 2 * matches / float64(len(table)-1)
	contrast := make([]float64, 0, len(table))
	for i := 1.0; int(i) < len(table); i++ {
		contrast = contrast[:0]
		length := math.Sqrt(i * (i + 1))
		for range int(i) {
			contrast = append(contrast, -1/length)
		}
		d.observe(table, append(contrast, i/length), information)
	}
}

// observe makes the rank-one update for a measurement of a contrast of the table's first bots.
func (d *design) observe(table []int, contrast []float64, information float64) {
	clear(d.moved)
	clear(d.gained)
	for i, share := range contrast {
		floats.AddScaled(d.moved, share, d.covariance.RawRowView(table[i]))
		floats.AddScaled(d.gained, share, d.benefit.RawRowView(table[i]))
	}
	var variance, benefit float64
	for i, share := range contrast {
		variance += share * d.moved[table[i]]
		benefit += share * d.gained[table[i]]
	}
	gain := information / (1 + information*variance)
	floats.AddScaled(d.gained, -gain*benefit/2, d.moved)
	for bot, moved := range d.moved {
		floats.AddScaled(d.covariance.RawRowView(bot), -gain*moved, d.moved)
		floats.AddScaled(d.benefit.RawRowView(bot), -gain*moved, d.gained)
		floats.AddScaled(d.benefit.RawRowView(bot), -gain*d.gained[bot], d.moved)
	}
}
