package arena

import (
	"cmp"
	"io"
	"slices"
	"strings"
)

// LogSource says where a bot's text came from.
type LogSource string

// The sources of a bot's log.
const (
	FromStderr LogSource = "stderr"
	// FromStdout is output that was no message of the protocol.
	FromStdout LogSource = "stdout"
	// FromAnswer is the "log" field of an answer.
	FromAnswer LogSource = "log"
	// FromMarks is the marks of an answer, each a line that holds a [protocol.Mark] as JSON.
	FromMarks LogSource = "marks"
)

// LogEntry is what a bot wrote during one tick. Start-up counts as tick 0.
type LogEntry struct {
	Tick   int       `json:"tick"`
	Source LogSource `json:"source"`
	Text   string    `json:"text"`
}

// LogText joins a log's entries, other than marks.
func LogText(log []LogEntry) string {
	var text strings.Builder
	for _, entry := range log {
		if entry.Source != FromMarks {
			text.WriteString(entry.Text)
		}
	}
	return text.String()
}

// entryCost is charged for each entry, so that tiny ones are bounded too.
const entryCost = 8

// tailLog keeps the last MaxLog bytes written to it, and marks apart from those.
type tailLog struct {
	entries []tailEntry
	size    int
	cut     bool
	marks   markLog
	// echo, if set, is sent all text as it comes.
	echo io.Writer
}

type tailEntry struct {
	tick   int
	source LogSource
	text   []byte
}

func (l *tailLog) add(tick int, source LogSource, text []byte) {
	if l.echo != nil {
		_, _ = l.echo.Write(text)
	}
	if n := len(l.entries); n == 0 || l.entries[n-1].tick != tick || l.entries[n-1].source != source {
		l.entries = append(l.entries, tailEntry{tick: tick, source: source})
		l.size += entryCost
	}
	last := &l.entries[len(l.entries)-1]
	last.text = append(last.text, text...)
	l.size += len(text)
	for l.size > MaxLog {
		first := &l.entries[0]
		drop := min(l.size-MaxLog, len(first.text))
		first.text, l.size, l.cut = first.text[drop:], l.size-drop, true
		if len(first.text) == 0 {
			first.text = nil
			l.entries, l.size = l.entries[1:], l.size-entryCost
		}
	}
}

func (l *tailLog) export() []LogEntry {
	var log []LogEntry
	for _, entry := range l.entries {
		log = append(log, LogEntry{Tick: entry.tick, Source: entry.source, Text: string(entry.text)})
	}
	if len(l.marks.entries) > 0 {
		log = append(log, l.marks.entries...)
		slices.SortStableFunc(log, func(a, b LogEntry) int { return cmp.Compare(a.Tick, b.Tick) })
	}
	return log
}
