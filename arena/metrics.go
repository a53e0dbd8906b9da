package arena

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/botarena/botarena/arena/protocol"
)

// Traits is what, beside its standing, a seat's results can be split by.
type Traits struct {
	// Cause is the kind of the last event that befell the seat, which in most games is its death.
	Cause string
	// Metrics has the mean of each number that the player reported.
	Metrics map[string]float64
}

// The length is a pattern of its own, since forty copies of a Unicode class take a megabyte to compile.
var metricName, metricLength = regexp.MustCompile(`^\pL[\pL\pN_.-]*$`), regexp.MustCompile(`^.{1,40}$`)

// Metrics averages the numbers that are reported for one seat in one match.
type Metrics struct {
	sums map[string]*metricSum
}

type metricSum struct{ total, count float64 }

// Add counts a number, and returns false if it is past the limits.
func (m *Metrics) Add(name string, value float64) bool {
	sum := m.sums[name]
	if !(math.Abs(value) <= 1e100) || sum == nil && (len(m.sums) == protocol.MaxMetrics || !metricLength.MatchString(name) || !metricName.MatchString(name)) {
		return false
	}
	if m.sums == nil {
		m.sums = map[string]*metricSum{}
	}
	if sum == nil {
		sum = new(metricSum)
		m.sums[name] = sum
	}
	sum.total, sum.count = sum.total+value, sum.count+1
	return true
}

// AddAll counts numbers in the order of their names, and returns false if any is past the limits.
func (m *Metrics) AddAll(values map[string]float64) bool {
	kept := true
	for _, name := range slices.Sorted(maps.Keys(values)) {
		kept = m.Add(name, values[name]) && kept
	}
	return kept
}

// Means returns the mean under each name, or nil if there is none.
func (m *Metrics) Means() map[string]float64 {
	if len(m.sums) == 0 {
		return nil
	}
	means := make(map[string]float64, len(m.sums))
	for name, sum := range m.sums {
		means[name] = sum.total / sum.count
	}
	return means
}

// report keeps the metrics of a turn's first answer.
func (s *Seat) report(tick int, values map[string]float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if tick <= s.box.asked && tick > s.box.answered {
		s.keepMetrics(s.box.asked, values)
	}
}

// inlineReporter keeps the metrics of a bot that runs in this process.
type inlineReporter struct{ *Seat }

func (s inlineReporter) Metric(name string, value float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keepMetrics(s.run.sim.Tick(), map[string]float64{name: value})
}

// keepMetrics skips an opening, whose moves the bot did not choose. A metric past the limits is no fault, and is logged once.
func (s *Seat) keepMetrics(tick int, values map[string]float64) {
	if s.run.opened.Load() && !s.metrics.AddAll(values) && !s.metricsCut {
		s.metricsCut = true
		s.log.add(tick, FromAnswer, fmt.Appendf(nil, "botarena left out metrics: a match may have %d, each a finite number "+
			"whose name is a letter and up to 39 more letters, digits, dots, dashes or underscores\n", protocol.MaxMetrics))
	}
}

// traits returns each seat's, once the match is over.
func (r *run) traits() []Traits {
	traits := make([]Traits, len(r.participants))
	for i := range traits {
		p := &r.participants[i]
		p.seat.mu.Lock()
		traits[i] = Traits{Cause: p.lastEvent, Metrics: p.seat.metrics.Means()}
		p.seat.mu.Unlock()
	}
	return traits
}
