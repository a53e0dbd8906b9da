package rating

import "gonum.org/v1/gonum/floats"

// accuracy is the share of its target that the fit lets a solution miss.
func (m *model) accuracy() float64 { return 1e-7 * m.slack * m.slack * m.slack }

// solve returns x for which Hessian·x = target, by conjugate gradients: for a large
// pool that is far cheaper than factorising. The target sums to zero in each group.
func (m *model) solve(target []float64, accuracy float64) []float64 {
	n := len(target)
	x, scaled, direction, image := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	residual := append([]float64(nil), target...)
	first, previous := 0.0, 1.0
	for range 2*n + 20 {
		m.centre(residual)
		m.forest.solve(scaled, residual)
		size := floats.Dot(residual, scaled)
		first = max(first, size)
		if size <= first*accuracy*accuracy {
			break
		}
		m.centre(scaled)
		floats.AddScaledTo(direction, scaled, size/previous, direction)
		floats.MulTo(image, m.prior, direction)
		for _, s := range m.edges {
			pull := s.curvature * (direction[s.a] - direction[s.b])
			image[s.a] += pull
			image[s.b] -= pull
		}
		curvature := floats.Dot(direction, image)
		if curvature <= 0 {
			break
		}
		floats.AddScaled(x, size/curvature, direction)
		floats.AddScaled(residual, -size/curvature, image)
		previous = size
	}
	return x
}
