package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/words"
)

// choice is a flag that takes one of a few words, in any letter case.
type choice[T ~string] struct {
	value   *T
	choices []string
}

// choiceFlag adds a flag whose default is what value holds.
func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, choices ...T) {
	flag := choice[T]{value: value}
	for _, word := range choices {
		flag.choices = append(flag.choices, string(word))
	}
	cmd.Flags().Var(flag, name, usage+": "+strings.Join(flag.choices, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(flag.choices, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return "word" }

func (c choice[T]) Set(word string) error {
	word = strings.ToLower(word)
	if !slices.Contains(c.choices, word) {
		return fmt.Errorf("use one of: %s", strings.Join(c.choices, ", "))
	}
	*c.value = T(word)
	return nil
}

// namedArgs accepts the arguments that the command's Use names, as in "play GAME BOT...".
func namedArgs(cmd *cobra.Command, args []string) error {
	names := strings.Fields(cmd.Use)[1:]
	switch {
	case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
		return fmt.Errorf("missing %s", strings.Join(names[len(args):], " "))
	case len(args) > len(names) && !strings.HasSuffix(cmd.Use, "..."):
		return fmt.Errorf("too many arguments, from %q on; put quotes round one that has spaces", args[len(names)])
	}
	return nil
}

// optional returns the argument of a command that takes at most one.
func optional(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// seedFlag leaves *seed nil unless the flag is given, since 0 is a seed too.
func seedFlag(cmd *cobra.Command, seed **int64, usage string) {
	cmd.Flags().Func("seed", usage, func(word string) error {
		number, err := strconv.ParseInt(word, 10, 64)
		*seed = &number
		return err
	})
}

// argsAndCommand accepts at most one argument, then "--" and a command.
func argsAndCommand(cmd *cobra.Command, args []string) error {
	if dash := cmd.ArgsLenAtDash(); dash < 0 || dash > 1 || dash == len(args) {
		return errors.New(`put the bot's command last, after "--"`)
	}
	return nil
}

// commandWords takes a command as separate arguments, or as one in quotes.
func commandWords(args []string) (command []string, err error) {
	command = args
	if _, missing := process.LookPath(args[0]); missing != nil && len(args) == 1 {
		if command, err = words.Split(args[0]); err != nil {
			return nil, usageError{err}
		}
	}
	if _, err := process.LookPath(command[0]); err != nil {
		return nil, usageError{err}
	}
	return command, nil
}
