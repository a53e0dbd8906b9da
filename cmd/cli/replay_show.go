package cli

import (
	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/runner/report"
)

func replayShowCommand(games gameList) *cobra.Command {
	finder := matchFinder{games: games}
	var tick int
	var inputs bool
	cmd := &cobra.Command{
		Use:   "show [MATCH]",
		Short: "Draw a match, or one tick of it, as text",
		Long: `Print a match's result and final position, and the turn on which a bot was at fault.
With --tick, draw that position with each bot's reply, time and log.

` + matchHelp + ` Without one, it is the first match
that the flags describe, or else the last one played.`,
		Example: "  botarena replay show 17 --tick 40\n  botarena replay show --fault crash",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			match, err := finder.find(cmd.Context(), optional(args))
			switch {
			case err != nil:
				return err
			case !cmd.Flags().Changed("tick") && !inputs:
				return showResult(cmd, match)
			case tick < -match.Ticks || tick > match.Ticks:
				return usagef("%s has the ticks 0 to %d, and no tick %d", match.Match, match.Ticks, tick)
			case tick < 0:
				tick += match.Ticks
			}
			return report.Tick(cmd.OutOrStdout(), match, tick, inputs)
		},
	}
	databaseFlag(cmd, &finder.database)
	filterFlags(cmd, &finder.filter)
	cmd.Flags().IntVar(&tick, "tick", 0, "the tick to draw; -1 is the last turn")
	cmd.Flags().BoolVar(&inputs, "inputs", false, "also print the message that each bot was sent")
	return cmd
}

// showResult points to the last turn, since a loser may be gone from the final position.
func showResult(cmd *cobra.Command, match *replay.Replay) error {
	err := report.Replay(cmd.OutOrStdout(), match)
	if err == nil && match.Ticks > 0 {
		note(cmd, "\nAdd --tick %d for the last turn: the position before it, and each bot's reply and log.", match.Ticks-1)
	}
	return err
}
