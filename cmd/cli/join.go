package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/botarena/botarena/internal/terminal"
)

func joinCommand(games gameList) *cobra.Command {
	options := terminal.Options{Games: games}
	cmd := &cobra.Command{
		Use:   "join URL",
		Short: "Play or watch in the terminal",
		Long: `Play or watch on a site that "botarena serve" runs. URL is the site's front page, which
offers its rooms and a game against bots; or a room's page; or your link in a tournament.`,
		Example: "  botarena join http://127.0.0.1:7070",
		Args:    namedArgs,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if options.Address, err = terminal.ParseAddress(args[0]); err != nil {
				return usageError{err}
			}
			if !term.IsTerminal(int(os.Stdout.Fd())) {
				return usagef("join needs a terminal; for a program, use botarena bot connect")
			}
			screen, err := tcell.NewScreen()
			if err != nil {
				return fmt.Errorf("%w; check that TERM names your terminal", err)
			}
			// Left to the runtime, this signal would leave the terminal as it is.
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGQUIT)
			defer stop()
			farewell, err := terminal.Run(ctx, screen, options)
			if farewell != "" {
				note(cmd, "botarena: %s", farewell)
			}
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			return err
		},
	}
	cmd.Flags().StringVar(&options.Name, "name", cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME")), "the name that others see")
	cmd.Flags().BoolVar(&options.Watch, "watch", false, "take no seat")
	cmd.Flags().DurationVar(&options.Patience, "wait", time.Minute, "how long to keep trying after a lost connection")
	return cmd
}
