package cli

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/web/viewer"
)

func replayExportCommand(games gameList) *cobra.Command {
	finder := matchFinder{games: games}
	var output, tournament, observation string
	format := "replay"
	cmd := &cobra.Command{
		Use:   "export [MATCH...]",
		Short: "Save a match as a file, or many as a dataset",
		Long: `Write a match in one of these formats:

  replay       compact, for show and verify
  jsonl        a line for each tick, with the position and every reply
  html         one page that plays the match, with no server
  battlesnake  as "battlesnake play --output" writes it, for snake's battlesnake preset
  npy          many matches for numpy, with each move's observation, action and outcome

` + matchHelp + ` Without one, it is the last one played,
or for npy every match that the flags describe. With --bot, only that bot's moves are kept.`,
		Example: "  botarena replay export 17 -o final.replay\n  botarena replay export --format html -o final.html\n  botarena replay export --result win --bot mine -o wins.npy",
		RunE: func(cmd *cobra.Command, args []string) error {
			if strings.EqualFold(filepath.Ext(output), ".npz") {
				return usagef("a dataset is one array, not an .npz archive; end the file's name in .npy")
			}
			if format == "npy" || !cmd.Flags().Changed("format") && strings.EqualFold(filepath.Ext(output), ".npy") {
				return exportDataset(cmd, &finder, args, tournament, observation, output)
			} else if len(args) > 1 || tournament+observation != "" || finder.filter != (leaderboard.Filter{}) {
				return usagef("the format %s holds one match; several, a filter and --observation are for --format npy", format)
			}
			match, err := finder.find(cmd.Context(), optional(args))
			if err != nil {
				return err
			}
			write := map[string]func(io.Writer) error{
				"replay":      match.Write,
				"jsonl":       match.WriteFrames,
				"html":        func(w io.Writer) error { return viewer.WriteHTML(w, match, "") },
				"battlesnake": func(w io.Writer) error { return battlesnake.Export(w, match) },
			}[format]
			if output == "" {
				return write(cmd.OutOrStdout())
			}
			return writeNewFile(output, write)
		},
	}
	databaseFlag(cmd, &finder.database)
	choiceFlag(cmd, &format, "format", "what to write", "replay", "jsonl", "html", "battlesnake", "npy")
	cmd.Flags().StringVar(&tournament, "tournament", "", "take the matches of the tournament with this `name` (default: the one played last)")
	filterFlags(cmd, &finder.filter)
	cmd.Flags().IntVar(&finder.filter.Limit, "limit", 0, "take at most this many matches")
	observationFlag(cmd, &observation)
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this new `file`, not to stdout")
	return cmd
}
