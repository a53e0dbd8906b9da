package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"
	"github.com/spf13/cobra"

	"github.com/botarena/botarena/rules/builtin"
)

var shellComment = regexp.MustCompile(`\s+#.*`)

// parse checks a line of shell that begins with "botarena" against the commands, and runs nothing.
func parse(line string) error {
	words, err := shellwords.Parse(shellComment.ReplaceAllString(line, ""))
	if err != nil {
		return err
	}
	root := rootCommand(builtin.Games())
	root.InitDefaultCompletionCmd()
	cmd, args, err := root.Find(words[1:])
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	if err := cmd.ParseFlags(args); err != nil {
		return fmt.Errorf("%s: %w", cmd.CommandPath(), err)
	}
	return errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateFlagGroups())
}

func TestParseRefusesWhatTheProgramWould(t *testing.T) {
	for _, line := range []string{"botarena rnu", "botarena run", "botarena run a --sed 1", "botarena bot chek", "botarena matches --format xml"} {
		if err := parse(line); err == nil {
			t.Errorf("%s: no error", line)
		}
	}
}

func TestEveryCommandHasADescriptionAndAnExampleThatParses(t *testing.T) {
	for commands := []*cobra.Command{rootCommand(builtin.Games())}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		path := commands[0].CommandPath()
		if commands[0].Short == "" || !strings.Contains(commands[0].Example, path) {
			t.Errorf("%s lacks a description or an example", path)
		}
		for _, line := range regexp.MustCompile(`botarena .*`).FindAllString(commands[0].Example, -1) {
			if err := parse(line); err != nil {
				t.Errorf("%s: %v", line, err)
			}
		}
	}
}
