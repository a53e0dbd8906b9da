package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/training"
	"github.com/botarena/botarena/runner/format"
)

func envCommand(games gameList) *cobra.Command {
	var options training.Options
	var preset string
	var settings []string
	var players, memory int
	cmd := &cobra.Command{
		Use:   "env GAME",
		Short: "Serve batches of matches to the Python package",
		Long: `Play batches of matches for a policy that is being trained. The Python package starts this
command, sends it commands on stdin and shares memory with it; see docs/training.md.

` + gameHelp,
		Example: `  botarena env {game}    # as make_vec("{game}") starts it`,
		Args:    namedArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if memory == 0 {
				return usagef("this command is started by the Python package, with botarena.make_vec; see docs/training.md")
			}
			t, done, err := games.openGame(args[0])
			if err != nil {
				return err
			}
			defer done()
			// Only a ladder may have no bots.
			t.Game, t.Bots, t.Contest, t.Format = t.Game.WithoutPartners(), nil, nil, format.Config{Kind: format.KindLadder}
			t.Game.Players = cmp.Or(players, t.Game.Players)
			if preset != "" {
				t.Game.Preset, t.Game.Options = preset, nil
			}
			if err := setOptions(&t, settings); err != nil {
				return err
			}
			plan, err := t.Check()
			if err != nil {
				return err
			}
			options.Variant, options.Bots = plan.Variant, t.Info().Bots
			batch, err := training.NewBatch(options, func(size int) ([]byte, error) { return training.MapFile(memory, size) })
			if err != nil {
				return usageError{err}
			}
			// Nothing interrupts a read of stdin, so a signal leaves it behind.
			served := make(chan error, 1)
			go func() { served <- batch.Serve(cmd.InOrStdin(), cmd.OutOrStdout()) }()
			select {
			case err := <-served:
				return err
			case <-cmd.Context().Done():
				return cmd.Context().Err()
			}
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&memory, "memory", 0, "the `descriptor` of the open file that is to hold the arrays")
	flags.StringVar(&preset, "preset", "", "the `name` of one of the game's presets")
	setFlag(cmd, &settings)
	flags.IntVar(&players, "players", 0, "the seats of a match")
	flags.IntVar(&options.Envs, "envs", 0, "the learning seats of all matches (default: those of one)")
	observationFlag(cmd, &options.Observation)
	flags.StringVar(&options.Opponent, "opponent", "", "the built-in `bot` that fills all seats of a match but one")
	flags.IntVar(&options.Threads, "threads", 1, "how many threads play the matches")
	flags.BoolVar(&options.Shaping, "shaping", false, "also report scores and events")
	return cmd
}

func observationFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "observation", "", "the `name` of a numeric observation (default: the game's first)")
}
