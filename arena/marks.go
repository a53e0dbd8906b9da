package arena

import (
	"fmt"
	"math"
	"regexp"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
)

// MaxMarkLog is how many bytes of a player's latest marks are kept, besides [MaxLog].
const MaxMarkLog = 256 << 10

var hexColour = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)

// mark keeps the marks of an answer. One that cannot be drawn is no fault, and is noted in the log.
func (s *Seat) mark(tick int, marks []protocol.Mark) {
	if s.run.Unlogged {
		return
	}
	text, problem := encodeMarks(marks)
	if problem != "" {
		s.Log(FromAnswer, fmt.Appendln(nil, "botarena left out marks:", problem))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(text) > 0 && tick <= s.box.asked {
		s.log.marks.add(tick, text)
	}
}

// encodeMarks returns a line of JSON for each sound mark, and what is wrong with the rest.
func encodeMarks(marks []protocol.Mark) (text []byte, problem string) {
	if len(marks) > protocol.MaxMarks {
		marks, problem = marks[:protocol.MaxMarks], fmt.Sprintf("an answer may have %d", protocol.MaxMarks)
	}
	for _, mark := range marks {
		switch sum := mark.X + mark.Y + mark.ToX + mark.ToY; {
		case mark.Kind != protocol.MarkCell && mark.Kind != protocol.MarkLine && mark.Kind != protocol.MarkLabel:
			problem = fmt.Sprintf("the kind must be cell, line or label, not %.20q", mark.Kind)
		case mark.Colour != "" && !hexColour.MatchString(mark.Colour):
			problem = fmt.Sprintf("the colour must be like #ff8800, not %.20q", mark.Colour)
		case math.IsNaN(sum) || math.IsInf(sum, 0):
			problem = "coordinates must be finite"
		default:
			mark.Text = fmt.Sprintf("%.*s", protocol.MaxLabel, mark.Text)
			text = append(rules.JSON.Append(text, &mark), '\n')
		}
	}
	return text, problem
}

// markLog keeps the marks of the latest ticks, each tick whole and in order.
type markLog struct {
	entries []LogEntry
	size    int
}

// add ignores a tick that is not new, since only the first answer to a turn counts.
func (l *markLog) add(tick int, text []byte) {
	if n := len(l.entries); n > 0 && l.entries[n-1].Tick >= tick {
		return
	}
	l.entries = append(l.entries, LogEntry{Tick: tick, Source: FromMarks, Text: string(text)})
	for l.size += len(text); l.size > MaxMarkLog; l.entries = l.entries[1:] {
		l.size -= len(l.entries[0].Text)
		l.entries[0] = LogEntry{}
	}
}
