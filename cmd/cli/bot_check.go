package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/inspect"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
)

func botCheckCommand(games gameList) *cobra.Command {
	var subject inspect.Subject
	var preset string
	cmd := &cobra.Command{
		Use:   "check [GAME] -- COMMAND...",
		Short: "Walk a bot through the protocol, and say what is wrong",
		Long: `Play COMMAND in three matches of GAME, which is {game} unless you name another, and report
on each part of the protocol. It plays the game's easiest built-in bot, or else itself.
The exit status is 1 if a check fails.

` + gameHelp + "\n\n" + games.presetsHelp(),
		Example:   "  botarena bot check {game} -- python3 bot.py",
		Args:      argsAndCommand,
		ValidArgs: games.names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			tournament, done, err := games.openGame(cmp.Or(optional(args[:cmd.ArgsLenAtDash()]), optional(games.names())))
			if err != nil {
				return err
			}
			defer done()
			game := tournament.Game.Rules
			if subject.Variant, err = checkedVariant(tournament, preset); err != nil {
				return usageError{err}
			}
			if subject.Limits.Move <= 0 || subject.Limits.Start <= 0 {
				return usagef("--move and --start must be more than zero")
			}
			if subject.Program.Command, err = commandWords(args[cmd.ArgsLenAtDash():]); err != nil {
				return err
			}
			if names := game.Info().BotNames(); len(names) > 0 {
				subject.Opponent = new(game.Info().Bots[names[0]])
			}
			note(cmd, "Checking it as a %s bot.", subject.Variant.Game)
			findings, stderr, err := inspect.Check(cmd.Context(), subject)
			if err != nil {
				return err
			}
			return printFindings(cmd.OutOrStdout(), findings, stderr)
		},
	}
	cmd.Flags().StringVar(&preset, "preset", "", "the `name` of one of the game's presets")
	cmd.Flags().DurationVar(&subject.Limits.Move, "move", 500*time.Millisecond, "the time for each answer")
	cmd.Flags().DurationVar(&subject.Limits.Start, "start", 10*time.Second, "the time to get ready")
	return cmd
}

// checkedVariant returns what a config plays, unless a preset is asked for.
func checkedVariant(t config.Tournament, preset string) (*rules.Variant, error) {
	if t.File == "" || preset != "" {
		return t.Game.Rules.Configure(rules.Settings{Preset: preset})
	}
	plan, err := t.Check()
	if err != nil {
		return nil, err
	}
	return plan.Variant, nil
}

func printFindings(w io.Writer, findings []inspect.Finding, stderr string) error {
	for _, finding := range findings {
		detail := display.Printable(finding.Detail)
		if detail != "" {
			detail = ": " + detail
		}
		fmt.Fprintf(w, "%-4s  %s%s\n", finding.Verdict, finding.Check, detail)
	}
	if !slices.ContainsFunc(findings, func(f inspect.Finding) bool { return f.Verdict == inspect.Failed }) {
		return nil
	}
	if lines := slices.Collect(strings.Lines(stderr)); len(lines) > 0 {
		const tail = 15
		fmt.Fprintln(w, "\nIts stderr ends:")
		printIndented(w, strings.Join(lines[max(0, len(lines)-tail):], ""))
	}
	return errors.New("the bot failed a check")
}
