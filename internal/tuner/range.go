package tuner

import "math"

// Range is the values that a parameter may take.
type Range struct {
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	Start float64 `json:"start"`
	// Whole allows only whole numbers.
	Whole bool `json:"whole"`
}

// Searchable reports whether floating point can tell a range's values apart.
func (r Range) Searchable() bool {
	size := max(-r.Min, r.Max)
	return size <= 1e15 && r.Max-r.Min >= max(1e-15, 1e-9*size)
}

// step returns the distance between two neighbouring values. A real range has 1,000 to 10,000 steps,
// which keeps its values short, and the same on every processor.
func (r Range) step() float64 {
	if r.Whole {
		return 1
	}
	return math.Pow10(int(math.Floor(math.Log10(r.Max-r.Min)+1e-9)) - 3)
}

// offset returns how far a value is from the start, as a share of the range.
func (r Range) offset(value float64) float64 { return (value - r.Start) / (r.Max - r.Min) }

// value returns the allowed value that is nearest to an offset.
func (r Range) value(offset float64) float64 {
	distance, step := offset*(r.Max-r.Min), r.step()
	if math.Abs(distance) < step/2 {
		return r.Start
	}
	steps := math.Round((r.Start + distance) / step)
	value := steps * step
	if step < 1 {
		// Only a division gives the very float that a short decimal stands for.
		value = steps / math.Round(1/step)
	}
	// Adding zero turns a negative zero into a plain one.
	return min(max(value, r.Min), r.Max) + 0
}
