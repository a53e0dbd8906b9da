package rating

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// maxExact is the most bots whose Hessian is inverted. Beyond it, sampling is quicker.
const maxExact = 250

// inverse answers questions about C, the inverse of the Hessian, centred within each group.
type inverse interface {
	// diagonalOfC returns the diagonal of C, well enough for sums over all bots.
	diagonalOfC() []float64
	// gapVariances returns the variance under C of each link's gap.
	gapVariances() []float64
	// variances returns each strength's variance when the links' residuals have the given
	// variances. With their curvatures, that is the diagonal of C.
	variances(noise []float64) []float64
}

func (m *model) inverse() inverse {
	if len(m.strength) > maxExact {
		return sampledInverse{m}
	}
	return m.invert()
}

type exactInverse struct {
	*model
	matrix *mat.Dense
}

func (c exactInverse) diagonalOfC() []float64 {
	variances := make([]float64, len(c.strength))
	for bot := range variances {
		variances[bot] = c.matrix.At(bot, bot)
	}
	return variances
}

func (c exactInverse) gapVariances() []float64 {
	return c.perLink(func(l *link) float64 {
		return c.matrix.At(l.a, l.a) - 2*c.matrix.At(l.a, l.b) + c.matrix.At(l.b, l.b)
	})
}

func (c exactInverse) variances(noise []float64) []float64 {
	variances := make([]float64, len(c.strength))
	for bot := range variances {
		response := c.matrix.RawRowView(bot)
		variance := c.prior[bot] * floats.Dot(response, response)
		for i, s := range c.edges {
			gap := response[s.a] - response[s.b]
			variance += noise[i] * gap * gap
		}
		variances[bot] = variance
	}
	return variances
}

// laplacian returns the matrix of the quadratic form Σ weight·(x[a] − x[b])² over the links.
func (m *model) laplacian(weights []float64) *mat.Dense {
	n := len(m.strength)
	data := make([]float64, n*n)
	for i, w := range weights {
		l := &m.links[i]
		data[l.a*n+l.a] += w
		data[l.b*n+l.b] += w
		data[l.a*n+l.b], data[l.b*n+l.a] = -w, -w
	}
	return mat.NewDense(n, n, data)
}

// invert takes time in proportion to the cube of the bots.
func (m *model) invert() exactInverse {
	n := len(m.strength)
	matrix := m.laplacian(m.perLink(m.curvature))
	data := matrix.RawMatrix().Data
	// Only the prior holds a group's mean, which would make the matrix nearly singular.
	// So the mean is pinned before inverting, and its share is taken out afterwards.
	pins := make([]float64, len(m.groups))
	for g, group := range m.groups {
		pins[g] = 1
		for _, bot := range group {
			pins[g] += data[bot*n+bot] / float64(len(group))
			// The tiny factor outweighs rounding, so that factorising cannot fail.
			data[bot*n+bot] = data[bot*n+bot]*(1+1e-12) + m.prior[bot]
		}
		addToGroupMean(matrix, group, pins[g])
	}
	factor, _ := lapack64.Potrf(mat.NewSymDense(n, data).RawSymmetric())
	lapack64.Potri(factor)
	for a := range n {
		for b := range a {
			data[a*n+b] = data[b*n+a]
		}
	}
	for g, group := range m.groups {
		addToGroupMean(matrix, group, -1/(pins[g]+m.prior[group[0]]))
	}
	return exactInverse{m, matrix}
}

// addToGroupMean raises the eigenvalue that belongs to moving a whole group together.
func addToGroupMean(matrix *mat.Dense, group []int, amount float64) {
	for _, a := range group {
		row := matrix.RawRowView(a)
		for _, b := range group {
			row[b] += amount / float64(len(group))
		}
	}
}
