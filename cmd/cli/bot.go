package cli

import "github.com/spf13/cobra"

func botCommand(games gameList) *cobra.Command {
	return group("bot", "Start, check, test, connect and submit a bot, or see its versions",
		"  botarena bot new {game}\n  botarena bot check {game} -- python3 bot.py",
		botNewCommand(games), botCheckCommand(games), botTestCommand(games), botConnectCommand(), botSubmitCommand(), botHistoryCommand(), botRestoreCommand())
}
