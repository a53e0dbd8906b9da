package rulestest

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/botarena/botarena/internal/conformance"
	"github.com/botarena/botarena/rules"
)

const (
	coldTicks = 2
	// allocationTries allows for the runtime's own allocations, which do not repeat as a game's do.
	allocationTries = 3
	// bufferRoom is far more than a view or a record of inputs should need.
	bufferRoom = 1 << 20
)

func (s *subject[C, V, A]) checkAllocations() error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	meter := &meter{buffer: make([]byte, 0, bufferRoom)}
	measure := func(players conformance.Style, prepare func(*match[C, V, A])) (err error) {
		for range allocationTries {
			err = s.inMatches([]conformance.Style{players}, func(m *match[C, V, A]) error {
				prepare(m)
				return s.meterMatch(m, meter)
			})
			if err == nil {
				break
			}
		}
		return err
	}
	return errors.Join(
		measure(conformance.Style{Name: "calm", Miss: 25, Ticks: 300}, func(*match[C, V, A]) {}),
		s.eachBot(func(name string, bot rules.Bot) error {
			return measure(conformance.Style{Name: name, Ticks: botTicks + s.variant.Players}, func(m *match[C, V, A]) { m.seat(bot) })
		}),
	)
}

func (s *subject[C, V, A]) meterMatch(m *match[C, V, A], meter *meter) error {
	encodings, observers := s.encodings(), m.Observers()
	var acted rules.Seats
	for meter.err = nil; meter.err == nil && !m.Done(); {
		acting := m.Acting()
		meter.warm = m.Tick() >= coldTicks && acting&^acted == 0
		if s.hasDriver() {
			meter.run("Acting, Observe or a bot", m.Prompt)
		} else {
			m.Prompt()
		}
		meter.run("AppendInputs", func() { m.AppendInputs(meter.buffer) })
		meter.run("Step or Over", func() { m.Step(); m.Over() })
		for seat, input := range m.inputs {
			if input.Status == rules.Acted {
				acted = acted.With(seat)
			}
		}
		meter.run("AppendView", func() {
			for _, encoding := range encodings {
				m.AppendView(meter.buffer, observers[m.Tick()%len(observers)], encoding)
			}
		})
	}
	return meter.err
}

// meter counts every allocation. testing.AllocsPerRun would not do: it rounds down an
// average, and so misses a slice that grows now and then.
type meter struct {
	buffer []byte
	warm   bool
	stats  runtime.MemStats
	// err is about the first part of a warm tick that allocated.
	err error
}

func (m *meter) run(name string, part func()) {
	before := m.mallocs()
	part()
	if count := m.mallocs() - before; count > 0 && m.warm && m.err == nil {
		m.err = fmt.Errorf("%s allocated %d times in a warm tick; set memory aside at the start", name, count)
	}
}

func (m *meter) mallocs() uint64 {
	runtime.ReadMemStats(&m.stats)
	return m.stats.Mallocs
}
