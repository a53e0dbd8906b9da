package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// covariance is C − C·D·C + Σ s·sᵀ: the inverse Hessian C, less the variance D that
// draws took out of the results, plus some further doubts.
type covariance struct {
	inverse *mat.Dense
	// drawn is C·D, or nil if nothing was drawn.
	drawn *mat.Dense
	// doubts holds ways in which all strengths may be off together, each by one deviation.
	doubts [][]float64
}

func (c *covariance) at(a, b int) float64 {
	value := c.inverse.At(a, b)
	if c.drawn != nil {
		value -= floats.Dot(c.drawn.RawRowView(a), c.inverse.RawRowView(b))
	}
	for _, shift := range c.doubts {
		value += shift[a] * shift[b]
	}
	return value
}

func (m *model) covariance(inverse *mat.Dense, fitSeat bool) *covariance {
	c := &covariance{inverse: inverse}
	if fitSeat {
		seat := m.seatEvidence()
		floats.Scale(1/math.Sqrt(seat.information), seat.shift)
		c.doubts = append(c.doubts, seat.shift)
	}
	if overall := m.decisiveness(); overall < 1 {
		// A pair's own draws count for more the more it has played; until then it is
		// taken to draw as often as the pool.
		const imagined = 1
		// Even bots that only ever draw keep an interval.
		const leastDecisive = 0.01
		removed := m.laplacian(func(l *link) float64 {
			information := l.totalInformation()
			decisiveness := (max(information-l.draws/4, 0) + imagined*overall) / (information + imagined)
			return l.trust * l.stiffness() * (1 - max(decisiveness, leastDecisive))
		})
		// Multiplying is quickest with the sparse matrix on the left.
		var product mat.Dense
		product.Mul(removed, inverse)
		removed.Copy(product.T())
		c.drawn = removed
	}
	return c
}

// scaleDoubt returns how far the whole scale may be too narrow. This matters when bots
// have met only their neighbours, and seldom, since small errors then add up along the
// table. The likelihood of a gap is skewed away from zero, so that its maximum falls
// short of its mean, and the prior's spread is itself only estimated.
func (m *model) scaleDoubt(inverse *mat.Dense, determined float64) []float64 {
	n := len(m.strength)
	pull := floats.ScaleTo(make([]float64, n), m.precision*math.Sqrt(2/determined), m.strength)
	for i := range m.links {
		l := &m.links[i]
		variance := inverse.At(l.a, l.a) - 2*inverse.At(l.a, l.b) + inverse.At(l.b, l.b)
		skew := l.stiffness() * variance * (logistic(m.strength[l.a]-m.strength[l.b]) - 0.5)
		pull[l.a] += skew
		pull[l.b] -= skew
	}
	shift := make([]float64, n)
	mat.NewVecDense(n, shift).MulVec(inverse, mat.NewVecDense(n, pull))
	return shift
}

// laplacian returns the matrix of the quadratic form Σ weight·(x[a] − x[b])² over the links.
func (m *model) laplacian(weight func(*link) float64) *mat.Dense {
	n := len(m.strength)
	data := make([]float64, n*n)
	for i := range m.links {
		l := &m.links[i]
		w := weight(l)
		data[l.a*n+l.a] += w
		data[l.b*n+l.b] += w
		data[l.a*n+l.b], data[l.b*n+l.a] = -w, -w
	}
	return mat.NewDense(n, n, data)
}

// inverseHessian returns the inverse of the Hessian, centred within each group.
func (m *model) inverseHessian() *mat.Dense {
	n := len(m.strength)
	matrix := m.laplacian((*link).stiffness)
	data := matrix.RawMatrix().Data
	// Only the prior holds a group's mean, which would make the matrix nearly singular.
	// So the mean is pinned before inverting, and its share is taken out afterwards.
	pins := make([]float64, len(m.groups))
	for g, group := range m.groups {
		pins[g] = 1
		for _, bot := range group {
			pins[g] += data[bot*n+bot] / float64(len(group))
			// The tiny factor outweighs rounding, so that factorising cannot fail.
			data[bot*n+bot] = data[bot*n+bot]*(1+1e-12) + m.precision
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
		addToGroupMean(matrix, group, -1/(pins[g]+m.precision))
	}
	return matrix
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
