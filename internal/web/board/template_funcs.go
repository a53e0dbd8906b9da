package board

import (
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"time"

	"github.com/botarena/botarena/internal/scoreboard"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

var templateFuncs = template.FuncMap{
	"count": count, "plural": plural, "interval": scoreboard.Interval, "faults": faults, "duration": duration,
	"points": scoreboard.Points, "segment": layout.Segment, "results": leaderboard.Results, "faultKinds": leaderboard.Faults,
	"colour": colour, "menu": newMenu,
}

// seatColours is the size of the stylesheet's palette.
const seatColours = 12

func colour(seat int) int { return seat % seatColours }

// menu is a field of a filter. One without choices is typed into.
type menu struct {
	Name, Chosen string
	Choices      []string
}

func newMenu(name, chosen string, choices []string) menu { return menu{name, chosen, choices} }

// count writes an integer that is not negative, with commas between its thousands.
func count(n any) string {
	digits := fmt.Sprint(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func plural(n any, one, many string) string {
	if text := count(n); text != "1" {
		return text + " " + many
	}
	return "1 " + one
}

func duration(d time.Duration) string {
	switch {
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= time.Millisecond:
		return fmt.Sprintf("%.1f ms", milliseconds(d))
	case d >= time.Microsecond || d == 0:
		return fmt.Sprintf("%d µs", d.Microseconds())
	}
	return "< 1 µs"
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// percent prints as a length for SVG.
type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

// Whole returns the percentage for people to read.
func (p percent) Whole() string { return fmt.Sprintf("%.0f%%", float64(p)) }

// option is one entry of a game's resolved config.
type option struct{ Name, Value string }

// maxOptionText cuts short an option such as a whole map.
const maxOptionText = 60

func options(config []byte) (list []option) {
	var values map[string]json.RawMessage
	// A config that is no object has no options to list.
	_ = json.Unmarshal(config, &values)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text := []rune(string(values[name]))
		if len(text) > maxOptionText {
			text = append(text[:maxOptionText], '…')
		}
		list = append(list, option{name, string(text)})
	}
	return list
}
