package board

import (
	"fmt"
	"math"
	"strings"
)

// scale maps values onto the length of an axis.
type scale struct{ low, high float64 }

func (s scale) position(value float64) percent {
	return percent(100 * (value - s.low) / (s.high - s.low))
}

// step returns a round distance between at most seven marks.
func (s scale) step() float64 {
	rough := (s.high - s.low) / 6
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= rough {
			return factor * power
		}
	}
	return 10 * power
}

// chart is a line chart. Its coordinates are percentages from the top left, so it fits any box.
type chart struct {
	Title string
	// Line holds the points of a polyline, and End is its last one.
	Line       string
	EndX, EndY percent
	X, Y       []mark
	Levels     []mark
	Spans      []span
}

// span is the interval around one point.
type span struct{ X, Low, High percent }

type mark struct {
	At   percent
	Text string
}

type point struct{ x, y float64 }

// level is a value to draw a named line at.
type level struct {
	y    float64
	text string
}

// newChart draws points, which are in order of x, a count. It returns nil for fewer than two.
func newChart(title string, points []point, levels ...level) *chart {
	return newChartWithin(title, verticalScale(points, levels), points, levels...)
}

// newChartWithin is [newChart] with a given vertical scale.
func newChartWithin(title string, y scale, points []point, levels ...level) *chart {
	if len(points) < 2 {
		return nil
	}
	last := points[len(points)-1]
	x := scale{0, max(last.x, 1)}
	c := &chart{Title: title, EndX: x.position(last.x), EndY: 100 - y.position(last.y)}
	var line strings.Builder
	for _, p := range points {
		fmt.Fprintf(&line, "%.2f,%.2f ", float64(x.position(p.x)), float64(100-y.position(p.y)))
	}
	c.Line = line.String()
	for at, step := 0.0, max(x.step(), 1); at <= x.high; at += step {
		c.X = append(c.X, mark{At: x.position(at), Text: count(int64(at))})
	}
	step := y.step()
	for i := math.Ceil(y.low / step); i*step <= y.high; i++ {
		// Adding zero turns a negative zero into a plain one.
		c.Y = append(c.Y, mark{At: 100 - y.position(i*step), Text: fmt.Sprintf("%.6g", i*step+0)})
	}
	for _, l := range levels {
		c.Levels = append(c.Levels, mark{100 - y.position(l.y), l.text})
	}
	return c
}

// verticalScale spans the points and levels, with some room above and below.
func verticalScale(points []point, levels []level) scale {
	s := scale{math.Inf(1), math.Inf(-1)}
	for _, p := range points {
		s = scale{min(s.low, p.y), max(s.high, p.y)}
	}
	for _, l := range levels {
		s = scale{min(s.low, l.y), max(s.high, l.y)}
	}
	margin := max((s.high-s.low)/8, 1)
	return scale{s.low - margin, s.high + margin}
}
