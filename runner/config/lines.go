package config

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// maxPathLength bounds both the length and the depth of a key, since the TOML parser
// takes time and memory by the square of each.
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

// tomlToken matches a comment, a string, a bracket or separator, or the bare text
// between those: part of a key, or a number, date or truth value.
var tomlToken = regexp.MustCompile(`(?s)#[^\n]*` +
	`|"""(?:\\.|[^\\])*?(?:"{3,5}|$)|'''.*?(?:'{3,5}|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?` +
	`|[][{}=,]|[^][{}=,#"'\s][^][{}=,#"'\n]*`)

// locator finds where keys are written, which the TOML parser does not tell. It follows
// only the nesting of a file: values and syntax errors are left to the parser.
type locator struct {
	rest  string
	token string // "" at the end
	line  int    // where token starts
	lines keyLines
	// tables counts the [[headers]] so far that have each path.
	tables map[string]int
	// overlong is the line of a path that is over the limit.
	overlong int
}

// locate returns the lines of a file's keys, or else the line of a key that is over the limit.
func locate(text string) (lines keyLines, overlong int) {
	l := &locator{rest: text, line: 1, lines: keyLines{"": 1}, tables: map[string]int{}}
	l.advance()
	for table := ""; l.token != ""; {
		if l.token == "[" {
			table = l.header()
		} else {
			l.pair(table)
		}
	}
	return l.lines, l.overlong
}

func (l *locator) advance() {
	for {
		span := tomlToken.FindStringIndex(l.rest)
		if span == nil {
			l.stop()
			return
		}
		l.line += strings.Count(l.token, "\n") + strings.Count(l.rest[:span[0]], "\n")
		l.token, l.rest = l.rest[span[0]:span[1]], l.rest[span[1]:]
		if l.token[0] != '#' {
			return
		}
	}
}

func (l *locator) stop() { l.token, l.rest = "", "" }

func (l *locator) accept(token string) bool {
	if l.token != token {
		return false
	}
	l.advance()
	return true
}

func (l *locator) atText() bool { return l.token != "" && !strings.ContainsAny(l.token[:1], "[]{}=,") }

// note records where a path first appears, and says whether it is within the limit.
func (l *locator) note(path string, line int) bool {
	if len(path) > maxPathLength {
		l.overlong = line
		l.stop()
		return false
	}
	l.lines[path] = cmp.Or(l.lines[path], line)
	return true
}

// key reads a dotted key and the token that ends it, and returns the key's path.
func (l *locator) key(table, end string) string {
	var parts []string
	line := l.line
	for ; l.atText() && l.line == line; l.advance() {
		parts = append(parts, keyParts(l.token)...)
	}
	if !l.accept(end) {
		l.stop()
		return table
	}
	for _, part := range parts {
		if count := l.tables[table]; count > 0 {
			table = element(table, count-1)
		}
		if table = child(table, part); !l.note(table, line) {
			break
		}
	}
	return table
}

func keyParts(token string) []string {
	switch token[0] {
	case '\'':
		return []string{strings.Trim(token, "'")}
	case '"':
		// The few escapes that Go lacks only cost a key its line.
		part, _ := strconv.Unquote(token)
		return []string{part}
	}
	return strings.Fields(strings.ReplaceAll(token, ".", " "))
}

func (l *locator) header() string {
	line := l.line
	l.advance()
	repeated := l.accept("[")
	path := l.key("", "]")
	if !repeated {
		return path
	}
	l.accept("]")
	l.tables[path]++
	path = element(path, l.tables[path]-1)
	l.note(path, line)
	return path
}

func (l *locator) pair(table string) { l.value(l.key(table, "=")) }

func (l *locator) value(path string) {
	switch {
	case l.accept("["):
		for i := 0; l.token != "" && !l.accept("]") && l.note(element(path, i), l.line); i++ {
			l.value(element(path, i))
			l.accept(",")
		}
	case l.accept("{"):
		for l.token != "" && !l.accept("}") {
			l.pair(path)
			l.accept(",")
		}
	case l.atText():
		l.advance()
	default:
		l.stop()
	}
}
