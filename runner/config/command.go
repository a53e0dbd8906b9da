package config

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

// SplitCommand splits a command into words at spaces, minding quotes. No shell runs the
// command, so what only a shell could do is an error.
func SplitCommand(line string) ([]string, error) {
	if syntax := shellSyntax.FindString(quotedText.ReplaceAllString(line, "-")); syntax != "" {
		return nil, fmt.Errorf("%q is shell syntax, and no shell runs the command; quote it, or use sh -c '...'", strings.TrimSpace(syntax))
	}
	for _, quoted := range quotedText.FindAllString(line, -1) {
		if quoted[0] != '\'' && pathBackslash.MatchString(strings.ReplaceAll(quoted, `\\`, "")) {
			return nil, errors.New("a backslash would be lost; use forward slashes, or put the word in 'single quotes'")
		}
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

// checkProgram says why the first word of a command could not be started.
func (t Tournament) checkProgram(program string) error {
	if program == "" {
		return errors.New("the first word is empty; name a program")
	}
	local, localErr := os.Stat(t.Path(program))
	_, runErr := exec.LookPath(t.Path(program))
	if filepath.Base(program) != program {
		switch {
		case runErr == nil:
			return nil
		case localErr != nil:
			return fmt.Errorf("cannot find the program %q: %w; build it, or correct the path%s", program, localErr, splitHint(program))
		case local.IsDir():
			return fmt.Errorf("%q is a folder; name the program in it", program)
		}
		return fmt.Errorf("%q may not be run; use chmod +x on it, or put its interpreter first", program)
	}
	onPath, err := exec.LookPath(program)
	switch {
	case err != nil && localErr == nil && !local.IsDir():
		return fmt.Errorf("%q is in the config's folder, not on PATH; write ./%[1]s", program)
	case err != nil:
		return fmt.Errorf("cannot find the program %q on PATH; install it, or give its path%s", program, splitHint(program))
	case runErr == nil && !sameFile(onPath, local):
		return fmt.Errorf("%q is both in the config's folder and on PATH; write ./%[1]s or %s", program, onPath)
	}
	return nil
}

func splitHint(program string) string {
	if strings.Contains(program, " ") {
		return " (in a list, each argument is an item of its own)"
	}
	return ""
}

func sameFile(path string, other os.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}
