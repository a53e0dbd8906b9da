package arena

import (
	"fmt"
	"time"
)

// FaultKind is the kind of a player's failure.
type FaultKind string

// The kinds of fault.
const (
	Timeout FaultKind = "timeout"
	Crash   FaultKind = "crash"
	Invalid FaultKind = "invalid"
	NoShow  FaultKind = "no-show"
)

// Fault is a failure of a player, never of ours.
type Fault struct {
	Tick   int       `json:"tick"`
	Kind   FaultKind `json:"kind"`
	Reason string    `json:"reason"`
	// Reply is the start of what the player sent in place of a valid answer.
	Reply string `json:"reply,omitempty"`
	// Forfeit says that the fault ended the player's match.
	Forfeit bool `json:"forfeit,omitempty"`
}

// Faultf returns a fault with a formatted reason.
func Faultf(kind FaultKind, format string, args ...any) *Fault {
	return &Fault{Kind: kind, Reason: fmt.Sprintf(format, args...)}
}

func (f *Fault) Error() string { return f.Reason }

// Record is what is kept of one player's conduct in a match.
type Record struct {
	// Moves counts the turns that it was asked, and Misses those played without its answer.
	Moves  int `json:"moves"`
	Misses int `json:"misses"`
	// Micros holds the time charged on each tick, in microseconds. It is zero, or has ended,
	// where the player was not asked or took less than [MinTimed].
	Micros []uint32 `json:"micros,omitempty"`
	// Faults holds the first [MaxFaults] faults, and the forfeit.
	Faults []Fault `json:"faults,omitempty"`
	// Log is the last [MaxLog] bytes that it wrote, and LogCut says that there was more.
	// It also holds the last [MaxMarkLog] bytes of its marks.
	Log    []LogEntry `json:"log,omitempty"`
	LogCut bool       `json:"log_cut,omitempty"`
	// Pruned says that the times, faults and log were removed from the database, and so are unknown.
	Pruned bool `json:"pruned,omitempty"`
	// Colour is that of a [Coloured] player.
	Colour string `json:"colour,omitempty"`
}

// Bounds of a [Record].
const (
	// MinTimed keeps matches between instant bots from storing mostly times.
	MinTimed  = 10 * time.Microsecond
	MaxFaults = 1000
	MaxLog    = 64 << 10
	// maxQuoted bounds a fault's copy of a reply.
	maxQuoted = 500
)

// Verdict returns the fault that the match is filed under: the forfeit, or else the
// first. It is nil if there was none.
func (r *Record) Verdict() *Fault {
	if len(r.Faults) == 0 {
		return nil
	}
	if last := &r.Faults[len(r.Faults)-1]; last.Forfeit {
		return last
	}
	return &r.Faults[0]
}

// Time returns how long the player took on a tick.
func (r *Record) Time(tick int) time.Duration {
	if tick >= len(r.Micros) {
		return 0
	}
	return time.Duration(r.Micros[tick]) * time.Microsecond
}

// Times returns the sum of the answer times, and the longest.
func (r *Record) Times() (total, slowest time.Duration) {
	for tick := range r.Micros {
		total, slowest = total+r.Time(tick), max(slowest, r.Time(tick))
	}
	return total, slowest
}

func (r *Record) setTime(tick int, took time.Duration) {
	if took < MinTimed {
		return
	}
	for len(r.Micros) <= tick {
		r.Micros = append(r.Micros, 0)
	}
	r.Micros[tick] = uint32(min(took.Microseconds(), 1<<32-1))
}
