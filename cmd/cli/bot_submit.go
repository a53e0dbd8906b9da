package cli

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/web/contest/client"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/upload"
)

const tokenVariable = "BOTARENA_TOKEN"

func botSubmitCommand() *cobra.Command {
	var entry contest.Entry
	var token string
	cmd := &cobra.Command{
		Use:   "submit SITE [BOT]",
		Short: "Submit a bot to a contest",
		Long: `Submit a new version of your bot to the contest at SITE, and wait for its verdict.

BOT is a script, a source file, a folder, a zip, a WASI module, or the URL of a Battlesnake
server. If it is refused, the exit status is 1, and your previous version plays on.

With --connect the bot stays on your machine, and the address for "bot connect" is printed.`,
		Example: `  export BOTARENA_TOKEN=...
  botarena bot submit https://contest.example.org/ .
  botarena bot submit https://contest.example.org/ --connect`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			site, err := client.New(args[0], cmp.Or(token, os.Getenv(tokenVariable)))
			if err != nil {
				return usageError{err}
			} else if site.Token == "" {
				return usagef("set %s to your token, which the contest's page or its organiser gives you", tokenVariable)
			} else if err := fillEntry(&entry, optional(args[1:])); err != nil {
				return usageError{err}
			}
			return submit(cmd, site, entry)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&token, "token", "", "your token; others on this machine can see a flag, so prefer "+tokenVariable)
	flags.BoolVar(&entry.Connect, "connect", false, "submit a bot that connects, in place of BOT")
	flags.StringVar(&entry.Language, "lang", "", "the bot's language (default: detected)")
	flags.StringVar(&entry.Entry, "entry", "", "the `file` that starts the bot (default: detected)")
	return cmd
}

func fillEntry(entry *contest.Entry, word string) error {
	switch {
	case entry.Connect == (word != ""):
		return errors.New(`name a BOT, such as "." for this folder, or else give --connect`)
	case bot.IsURL(word):
		entry.URL = word
	case word != "":
		packed, err := upload.Pack(word)
		entry.Name, entry.Data = packed.Name, packed.Data
		return err
	}
	return nil
}

func submit(cmd *cobra.Command, site *client.Client, entry contest.Entry) error {
	receipt, err := site.Submit(cmd.Context(), entry)
	if err != nil {
		return err
	}
	if entry.Connect {
		note(cmd, "Version %d of %s has its trial when it connects. The address is a secret, and is shown only this once:\n"+
			"  botarena bot connect ADDRESS -- python3 bot.py", receipt.Number, receipt.Bot)
		say(cmd, "%s", receipt.ConnectURL)
		return nil
	}
	note(cmd, "Version %d of %s is being checked.", receipt.Number, receipt.Bot)
	version, err := site.Verdict(cmd.Context(), receipt.Submission)
	if err != nil {
		return err
	}
	if version.Log != "" {
		note(cmd, "%s", strings.TrimSpace(version.Log))
	}
	say(cmd, "Version %d is %s. %s", version.Number, version.Status, version.Verdict)
	if version.Status == leaderboard.StatusRefused {
		return exitStatus(exitFailed)
	}
	return nil
}
