package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// clearZ is the number of standard errors that chance exceeds once in a hundred times.
const clearZ = 2.576

// seatEvidence is what the results say of the seat term once the strengths have
// explained all they can.
type seatEvidence struct {
	slope, information float64
	// noise is the variance of slope if the seat term is right.
	noise float64
	// shift is how far each strength falls when the seat term rises by one.
	shift []float64
}

func (e seatEvidence) clear() bool { return e.slope*e.slope > clearZ*clearZ*e.noise }

func (m *model) seatEvidence() seatEvidence {
	const precision = 1 / (priorSpread * priorSpread)
	e := seatEvidence{slope: -precision * m.seat, information: precision}
	coupling := make([]float64, len(m.strength))
	var rotated float64
	for i := range m.links {
		l := &m.links[i]
		// Swapping seats within a pair shows the seat term whatever the pair's true gap.
		// Only the part that was not swapped is open to cycles, or to trade with strengths.
		total := l.totalInformation()
		lean := (l.information[0] - l.information[1]) / total
		e.slope += l.residual[0] - l.residual[1] - (1-l.cycleWeight)*lean*l.totalResidual()
		e.information += total * (1 - (1-l.cycleWeight)*lean*lean)
		rotated += total * (1 - lean*lean)
		coupling[l.a] += lean * l.curvature()
		coupling[l.b] -= lean * l.curvature()
	}
	e.shift = m.solve(coupling, m.accuracy())
	e.information = max(e.information-floats.Dot(coupling, e.shift), precision)
	// Copies of a deterministic bot play one game twice when they swap seats, so
	// swapped games are taken to be twice as noisy as independent ones.
	e.noise = e.information + rotated*(2*m.decisiveness()-1)
	return e
}

// seatStep moves the seat term towards the maximum, and returns how far.
func (m *model) seatStep() float64 {
	e := m.seatEvidence()
	step := min(max(e.slope/e.information, -0.5), 0.5)
	m.seat += step
	floats.AddScaled(m.strength, -step, e.shift)
	m.evaluate()
	return math.Abs(step)
}

// SeatTotal is one bot's record in one seat. A match is worth one point, of which a bot
// takes the share of its opponents that it beat.
type SeatTotal struct{ Matches, Points float64 }

// UnevenSeats reports whether some seat of a game for many is clearly better or worse
// than the others. Totals are indexed by bot, then by seat. Each bot is compared with
// itself in other seats. Distinct is the share of the matches that were not repeats.
func UnevenSeats(totals [][]SeatTotal, distinct float64) bool {
	if len(totals) == 0 {
		return false
	}
	seats := len(totals[0])
	surplus, matches := make([]float64, seats), make([]float64, seats)
	for _, bot := range totals {
		var all SeatTotal
		for _, total := range bot {
			all.Matches += total.Matches
			all.Points += total.Points
		}
		for seat, total := range bot {
			surplus[seat] += total.Points - total.Matches*all.Points/max(all.Matches, 1)
			matches[seat] += total.Matches
		}
	}
	// The variance of the share taken by a place drawn at random, times the number of
	// rotations in which copies of a deterministic bot would play the same game.
	k := float64(seats)
	variance := k * (k + 1) / (12 * (k - 1))
	// Looking at every seat gives chance as many tries.
	z := math.Sqrt2 * math.Erfcinv(0.01/k)
	for seat := range seats {
		if surplus[seat]*surplus[seat]*distinct > z*z*variance*matches[seat] {
			return true
		}
	}
	return false
}
