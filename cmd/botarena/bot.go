package main

import "github.com/spf13/cobra"

func botCommand() *cobra.Command {
	return group("bot", "Start, check, connect and submit a bot",
		"  botarena bot new tron\n  botarena bot check tron -- python3 bot.py",
		botNewCommand(), botCheckCommand(), botConnectCommand(), botSubmitCommand())
}
