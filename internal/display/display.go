// Package display words values for people, in a terminal or on a page.
package display

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/botarena/botarena/arena"
)

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Printable escapes every character that a terminal would obey, except newline and tab.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Count returns a number with its noun, as in "1 match" or "2 matches".
func Count[T int | int64](n T, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// Fault describes a fault in one line.
func Fault(fault arena.Fault) string {
	// The reason may quote the bot, which must not be able to start a line of a log.
	reason := strings.ReplaceAll(Printable(fault.Reason), "\n", `\n`)
	if fault.Forfeit {
		return fmt.Sprintf("%s, and forfeit: %s", fault.Kind, reason)
	}
	return fmt.Sprintf("%s: %s", fault.Kind, reason)
}
