package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// maxPathLength bounds both the length and the depth of a key, since each path holds all above it.
const maxPathLength = 256

// keyLines holds the line of each table, key and element of a file, by its path.
type keyLines map[string]int

// of returns the line of a key or, if it was left out, of the table that lacks it.
func (lines keyLines) of(key string) int {
	for ; key != ""; key = parent(key) {
		if line, ok := lines[key]; ok {
			return line
		}
	}
	return lines[""]
}

// parseTOML returns a text's values and the lines of its keys.
func parseTOML(text string) (values map[string]any, lines keyLines, problem *Problem) {
	l := locator{text: text, lines: keyLines{"": 1}, tables: map[string]int{}}
	for offset := range len(text) {
		if text[offset] == '\n' {
			l.lineEnds = append(l.lineEnds, offset)
		}
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table := ""; l.overlong == 0 && parser.NextExpression(); {
		table = l.expression(table, parser.Expression())
	}
	if l.overlong > 0 {
		return nil, nil, &Problem{Line: l.overlong, Message: tooDeep()}
	}
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		return nil, nil, syntaxProblem(text, err)
	}
	return values, l.lines, l.escapedPath
}

func isDate(value any) bool {
	switch value.(type) {
	case time.Time, toml.LocalDate, toml.LocalTime, toml.LocalDateTime:
		return true
	}
	return false
}

func tooDeep() string {
	return fmt.Sprintf("a key is too long or nested too deeply; the limit is %d bytes with its tables", maxPathLength)
}

func syntaxProblem(text string, err error) *Problem {
	problem, line := &Problem{Message: strings.TrimPrefix(err.Error(), "toml: ")}, ""
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		problem.Line, _ = syntax.Position()
		line = strings.Split(text, "\n")[min(problem.Line-1, strings.Count(text, "\n"))]
	}
	fix := `write key = value, with text and durations in straight quotes, as in move = "100ms"`
	switch message := problem.Message; {
	case strings.Contains(message, "nest"):
		return &Problem{Line: problem.Line, Message: tooDeep()}
	case strings.Contains(message, "UTF-8"):
		fix = "save the file as UTF-8"
	case strings.Contains(line, "\u00a0"):
		fix = "replace the no-break space with a plain one"
	case strings.Contains(message, "already"):
		fix = "give each key and [table] once, and start each bot with [[bot]]"
	case strings.Contains(line, `\`):
		fix = "put text that has backslashes in 'single quotes'"
	case strings.HasPrefix(strings.TrimSpace(line), "["):
		fix = "write a table's name as [game] or [[bot]]"
	}
	problem.Message += "; " + fix
	return problem
}

// locator notes the line of each key in the parser's syntax tree.
type locator struct {
	text     string
	lineEnds []int
	lines    keyLines
	// tables counts the [[headers]] so far that have each path.
	tables map[string]int
	// line is that of the last node that had a place, and overlong that of a path over the limit.
	line, overlong int
	// escapedPath is about the first Windows path that TOML reads as something else.
	escapedPath *Problem
}

// expression returns the table that the keys after it belong to.
func (l *locator) expression(table string, node *unstable.Node) string {
	switch node.Kind {
	case unstable.Table:
		return l.key("", node)
	case unstable.ArrayTable:
		path := l.key("", node)
		l.tables[path]++
		return l.note(element(path, l.tables[path]-1), node)
	}
	l.value(l.key(table, node), node.Value())
	return table
}

func (l *locator) key(path string, node *unstable.Node) string {
	for parts := node.Key(); parts.Next() && l.overlong == 0; {
		if count := l.tables[path]; count > 0 {
			path = element(path, count-1)
		}
		path = l.note(child(path, string(parts.Node().Data)), parts.Node())
	}
	return path
}

func (l *locator) value(path string, node *unstable.Node) {
	if node.Kind == unstable.String && l.escapedPath == nil {
		if err := checkEscapes(path, l.text[node.Raw.Offset:][:node.Raw.Length]); err != nil {
			l.escapedPath = &Problem{Line: l.line, Key: path, Message: err.Error()}
		}
	}
	for i, items := 0, node.Children(); items.Next() && l.overlong == 0; i++ {
		if node.Kind == unstable.InlineTable {
			l.expression(path, items.Node())
		} else {
			l.value(l.note(element(path, i), items.Node()), items.Node())
		}
	}
}

// note records where a path first appears.
func (l *locator) note(path string, node *unstable.Node) string {
	if node.Raw.Length > 0 {
		before, _ := slices.BinarySearch(l.lineEnds, int(node.Raw.Offset))
		l.line = before + 1
	}
	if len(path) > maxPathLength {
		l.overlong = l.line
	}
	l.lines[path] = cmp.Or(l.lines[path], l.line)
	return path
}
