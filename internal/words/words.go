// Package words splits a command line that no shell will run.
package words

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
)

var (
	quotedText = regexp.MustCompile(`(?s)\\.|'[^']*'|"(?:\\.|[^"\\])*"`)
	// shellSyntax is what the splitter would stop at, or pass on unexpanded.
	shellSyntax = regexp.MustCompile("[|&;<>()`]+|\\$\\w*|^\\s*\\w+=|(?:^|\\s)~")
	// pathBackslash is a backslash that the splitter would drop from a Windows path.
	pathBackslash = regexp.MustCompile(`\\[\pL\pN_.]`)
)

// Split splits a command into words at spaces, minding quotes. No shell runs the
// command, so what only a shell could do is an error. On Windows, a path keeps its backslashes.
func Split(line string) ([]string, error) {
	if syntax := shellSyntax.FindString(quotedText.ReplaceAllString(line, "-")); syntax != "" {
		return nil, fmt.Errorf("%q is shell syntax, and no shell runs the command; quote it, or use sh -c '...'", strings.TrimSpace(syntax))
	}
	if slices.ContainsFunc(quotedText.FindAllString(line, -1), hasWindowsPath) {
		if runtime.GOOS != "windows" {
			return nil, errors.New("a backslash would be lost; use forward slashes, or put the word in 'single quotes'")
		}
		line = quotedText.ReplaceAllStringFunc(line, keepBackslashes)
	}
	words, err := shellwords.Parse(line)
	if err != nil {
		return nil, errors.New("a quote is left open, or a backslash ends the command; close it, or remove it")
	}
	if len(words) == 0 {
		return nil, errors.New("the command is empty; name a program")
	}
	return words, nil
}

// hasWindowsPath takes a match of quotedText.
func hasWindowsPath(quoted string) bool {
	return quoted[0] != '\'' && pathBackslash.MatchString(strings.ReplaceAll(quoted, `\\`, ""))
}

// keepBackslashes escapes the backslashes in a match of quotedText, except those that escape a quote.
func keepBackslashes(quoted string) string {
	if quoted[0] == '\'' {
		return quoted
	}
	return strings.NewReplacer(`\"`, `\"`, `\'`, `\'`, `\`, `\\`).Replace(quoted)
}
