package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/internal/choice"
	"github.com/botarena/botarena/rules"
)

// maxShown is the most problems that an [Error] prints.
const maxShown = 100

// Error is everything that is wrong with a config.
type Error struct {
	// File is empty for a tournament that was written in Go.
	File     string
	Problems []Problem
}

// Problem is one thing that is wrong with a config.
type Problem struct {
	// Line counts from 1, and is 0 where there is none.
	Line int
	// Key is a path such as "limits.move" or "bot[3].name". Bots count from 1.
	Key string
	// Message says what is wrong, and the fix.
	Message string
	// Output is what a program wrote, if that shows the cause.
	Output string
}

// Error gives one problem a line, as "file:line: key: what is wrong; the fix".
func (e *Error) Error() string {
	var lines []string
	for _, problem := range e.Problems[:min(len(e.Problems), maxShown)] {
		place := e.File
		if problem.Line > 0 {
			place += ":" + strconv.Itoa(problem.Line)
		}
		parts := slices.DeleteFunc([]string{place, problem.Key, problem.Message}, func(part string) bool { return part == "" })
		lines = append(lines, strings.Map(printable, strings.Join(parts, ": ")))
		for line := range strings.Lines(problem.Output) {
			lines = append(lines, "  "+strings.Map(printable, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
		}
	}
	if more := len(e.Problems) - maxShown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// printable keeps text that is quoted from a config from driving the terminal.
func printable(r rune) rune {
	if isControl(r) {
		return '\uFFFD'
	}
	return r
}

// report gathers problems. A key is faulted once, so that one mistake makes one line.
type report struct {
	problems []Problem
	faulted  map[string]bool
	// botPaths holds the table of each bot of a file, since one with a glob gives several.
	botPaths []string
}

func newReport() *report { return &report{faulted: map[string]bool{}} }

func (r *report) addf(key, format string, args ...any) {
	if r.valid(key) {
		r.problems = append(r.problems, Problem{Key: key, Message: fmt.Sprintf(format, args...)})
		r.faulted[key] = true
	}
}

// add reports an error, if there is one.
func (r *report) add(key string, err error) {
	if err != nil {
		r.addf(key, "%v", err)
	}
}

// addOutput reports an error whose lines after the first are a program's output.
func (r *report) addOutput(key string, err error) {
	if err != nil && r.valid(key) {
		message, output, _ := strings.Cut(err.Error(), "\n")
		r.addf(key, "%s", message)
		r.problems[len(r.problems)-1].Output = output
	}
}

// addOptions reports each [rules.OptionError] in err under its key in a table, and
// returns those keys.
func (r *report) addOptions(table string, err error) (keys []string) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			keys = append(keys, r.addOptions(table, err)...)
		}
		return keys
	}
	if option, ok := errors.AsType[*rules.OptionError](err); ok {
		r.addf(table+"."+option.Key, "%s", option.Problem)
		return []string{option.Key}
	}
	r.addOutput(table, err)
	return nil
}

// addUnknown reports a key that a table does not have. The key that was probably
// meant is not then reported as missing.
func (r *report) addUnknown(table, key string, known []string) {
	meant := choice.Nearest(key, known)
	switch path := child(table, key); {
	case meant == "":
		r.addf(path, "unknown key; use one of: %s", strings.Join(known, ", "))
		return
	case strings.EqualFold(key, meant):
		r.addf(path, "wrong letter case; write %s", meant)
	default:
		r.addf(path, "unknown key; did you mean %s?", meant)
	}
	r.suppress(child(table, meant))
}

// suppress stops reports about a key whose trouble has been reported under another.
func (r *report) suppress(key string) { r.faulted[key] = true }

// valid says that nothing is known to be wrong with a key, or with a table that holds it.
func (r *report) valid(key string) bool {
	for ; key != ""; key = parent(key) {
		if r.faulted[key] {
			return false
		}
	}
	return true
}

// err returns the problems in the order of their lines, or nil if there are none.
func (r *report) err(file string, lines keyLines) error {
	if len(r.problems) == 0 {
		return nil
	}
	for i, problem := range r.problems {
		r.problems[i].Line = lines.of(problem.Key)
	}
	slices.SortStableFunc(r.problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return &Error{File: file, Problems: r.problems}
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

// child returns the path of a key in a table.
func child(table, key string) string {
	if !bareKey.MatchString(key) {
		key = strconv.Quote(key)
	}
	return strings.TrimPrefix(table+"."+key, ".")
}

// element returns the path of the element of a list that has the given index.
func element(list string, index int) string { return list + "[" + strconv.Itoa(index+1) + "]" }

func parent(path string) string { return path[:max(strings.LastIndexAny(path, ".["), 0)] }
