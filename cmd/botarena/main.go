// Command botarena runs bot tournaments. It is flags and wiring: all that it does, a Go
// program can do with the packages that it imports.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/report"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

func main() {
	childEntry()
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Listening for it would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// After the first signal, a second one ends the program at once.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	// Cobra refuses bad flags and arguments before it calls this hook.
	accepted := false
	root := &cobra.Command{
		Use:   "botarena",
		Short: "Run tournaments between bots that play tron, snake and brawl",
		Example: `  botarena init                       write an example tournament
  botarena run tron.toml              play it, or resume it
  botarena play snake greedy strong   play one match`,
		Version:          version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { accepted = true },
	}
	root.AddCommand(
		initCommand(), runCommand(), playCommand(), compareCommand(), serveCommand(), joinCommand(), standingsCommand(), matchesCommand(),
		replayCommand(), exportSiteCommand(), rateCommand(), botCommand(), workerCommand(), adminCommand(), versionCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		fmt.Fprintln(stderr, "botarena: interrupted")
		return exitFailed
	}
	_, badConfig := errors.AsType[*config.Error](err)
	_, changed := errors.AsType[*runner.ChangedError](err)
	_, badUsage := errors.AsType[usageError](err)
	if !badConfig {
		fmt.Fprint(stderr, "botarena: ")
	}
	fmt.Fprintln(stderr, report.Printable(err.Error()))
	if !accepted {
		fmt.Fprintf(stderr, "Usage: %s\nSee '%s --help'.\n", cmd.UseLine(), cmd.CommandPath())
	}
	if badConfig || changed || badUsage || !accepted {
		return exitUsage
	}
	return exitFailed
}

// exitStatus ends a command whose answer is its exit status, with no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// group returns a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "botarena", version()) },
	}
}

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
	if word = strings.ToLower(word); !slices.Contains(c.choices, word) {
		return fmt.Errorf("use one of: %s", strings.Join(c.choices, ", "))
	}
	*c.value = T(word)
	return nil
}

func databaseFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "db", runner.DefaultDatabase, "the SQLite `file` that holds the results")
}
