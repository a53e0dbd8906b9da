// Package cli is the botarena command line. A program that calls Main with its own games
// gets every command and page for them.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// Options say what the program can play.
type Options struct {
	// Games are all that it offers. The first is the default, and the one in examples.
	Games []rules.Ruleset
}

// Main runs the command that os.Args names, and exits. Call it first in main.
func Main(options Options) {
	// A process that was started to run a WASI module goes no further.
	wasi.Main()
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Listening for it would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// After the first signal, a second one ends the program at once.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, options.Games, os.Args[1:], os.Stdout, os.Stderr))
}

func rootCommand(games gameList) *cobra.Command {
	root := &cobra.Command{
		Use:   programName(),
		Short: "Run tournaments between bots that play {games}",
		Example: `  # Write an example tournament, and play it or resume it.
  botarena init
  botarena run {game}.toml
  # See the results, and play, in a browser.
  botarena serve
  # Start a bot of your own.
  botarena bot new {game}`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	section("Playing:", initCommand(games), runCommand(games), playCommand(games), joinCommand(games))
	section("Writing bots:", botCommand(games), compareCommand(games), tuneCommand(games), envCommand(games))
	section("Writing games:", gameCommand(games))
	section("Reading results:", standingsCommand(), matchesCommand(), replayCommand(games), exportCommand(games), rateCommand())
	section("Hosting:", serveCommand(games), adminCommand(), workerCommand(games))
	root.AddCommand(versionCommand())
	fillHelp(root, games)
	return root
}

// execute runs a command line, and returns its exit status.
func execute(ctx context.Context, games gameList, args []string, stdout, stderr io.Writer) int {
	// Cobra refuses bad flags and arguments before it calls this hook.
	root, accepted := rootCommand(games), false
	root.PersistentPreRun = func(*cobra.Command, []string) { accepted = true }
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
		fmt.Fprintln(stderr, root.Name()+": interrupted")
		return exitFailed
	}
	_, badConfig := errors.AsType[*config.Error](err)
	_, changed := errors.AsType[*runner.ChangedError](err)
	_, badUsage := errors.AsType[usageError](err)
	if !badConfig {
		fmt.Fprint(stderr, root.Name()+": ")
	}
	fmt.Fprintln(stderr, display.Printable(inOwnName(root.Name(), err.Error())))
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
func group(use, short, example string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Example: example, Args: knownCommand,
		// Without a RunE, cobra would answer a misspelt command with the help, and exit with 0.
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

// knownCommand refuses the word that is left over when it names none of a group's commands.
func knownCommand(group *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, cmd := range group.Commands() {
		names = append(names, cmd.Name())
	}
	return fmt.Errorf("unknown command %q for %q; use one of: %s", args[0], group.CommandPath(), strings.Join(names, ", "))
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Example: "  botarena version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "botarena", version()) },
	}
}
