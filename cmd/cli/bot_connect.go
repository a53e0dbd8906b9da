package cli

import (
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/client"
)

func botConnectCommand() *cobra.Command {
	var bridge client.Bridge
	cmd := &cobra.Command{
		Use:   "connect URL -- COMMAND...",
		Short: "Put a stdio bot on a WebSocket",
		Long: `Connect to the URL that "botarena run" or "bot submit --connect" printed, and let
COMMAND play. It reconnects by itself, and exits when the tournament is over.`,
		Example: "  botarena bot connect ws://127.0.0.1:7070/bot/TOKEN -- python3 bot.py",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if address, err := url.Parse(args[0]); err != nil || address.Scheme != "ws" && address.Scheme != "wss" || address.Host == "" {
				return usagef("the URL must begin with ws:// or wss://, as the one that botarena printed does")
			}
			bridge.URL, bridge.Stderr = args[0], cmd.ErrOrStderr()
			if bridge.Program.Command, err = commandWords(args[1:]); err != nil {
				return err
			}
			bridge.Report = func(news string) { note(cmd, "botarena: %s", news) }
			return bridge.Run(cmd.Context())
		},
	}
	cmd.Flags().DurationVar(&bridge.Patience, "wait", time.Minute, "how long to keep trying a server that cannot be reached")
	return cmd
}
