package replay

import (
	"encoding/json"
	"iter"
	"sort"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/playback"
	"github.com/botarena/botarena/rules"
)

// Frame is one tick in full: the position, what each asked seat did in it, and what
// came of that. A match's last frame is its final position, and has no moves.
type Frame struct {
	Tick   int             `json:"tick"`
	View   json.RawMessage `json:"view"`
	Moves  []Move          `json:"moves"`
	Events []rules.Event   `json:"events"`
}

// Move is one seat's part in a tick.
type Move struct {
	Seat int `json:"seat"`
	// Action is absent if the tick was played without one.
	Action json.RawMessage `json:"action,omitempty"`
	// Micros is absent if the time was pruned.
	Micros *int64           `json:"micros,omitempty"`
	Fault  *arena.Fault     `json:"fault,omitempty"`
	Log    []arena.LogEntry `json:"log,omitempty"`
}

// Next returns the frame that a playback of this replay is on, and moves on unless it is the last.
func (r *Replay) Next(p *playback.Playback) (Frame, error) {
	frame := Frame{Tick: p.Sim.Tick(), View: p.Sim.AppendView(nil, rules.Omniscient, rules.JSON), Moves: []Move{}, Events: []rules.Event{}}
	if err := p.Peek(); err != nil || p.Ended() {
		return frame, err
	}
	for seat := range r.Records {
		if status, action := p.Sim.Input(seat); status != rules.Idle {
			frame.Moves = append(frame.Moves, move(&r.Records[seat], seat, frame.Tick, action))
		}
	}
	events, err := p.Step()
	frame.Events = append(frame.Events, events...)
	return frame, err
}

func move(record *arena.Record, seat, tick int, action []byte) Move {
	m := Move{Seat: seat, Action: action}
	if !record.Pruned {
		m.Micros = new(record.Time(tick).Microseconds())
	}
	m.Log = onTick(record.Log, tick, func(entry arena.LogEntry) int { return entry.Tick })
	if faults := onTick(record.Faults, tick, func(fault arena.Fault) int { return fault.Tick }); len(faults) > 0 {
		m.Fault = &faults[0]
	}
	return m
}

// onTick returns the items of one tick from a list that is in order of ticks.
func onTick[T any](items []T, tick int, tickOf func(T) int) []T {
	items = items[sort.Search(len(items), func(i int) bool { return tickOf(items[i]) >= tick }):]
	return items[:sort.Search(len(items), func(i int) bool { return tickOf(items[i]) > tick })]
}

// Frames yields every frame of the match, and stops after an error.
func (r *Replay) Frames() iter.Seq2[Frame, error] {
	return func(yield func(Frame, error) bool) {
		p := r.Play()
		for last := false; !last; {
			last = p.Ended()
			frame, err := r.Next(p)
			if !yield(frame, err) || err != nil {
				return
			}
		}
	}
}
