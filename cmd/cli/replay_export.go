package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/runner/web/viewer"
)

func replayExportCommand(games gameList) *cobra.Command {
	finder := matchFinder{games: games}
	var output string
	format := "replay"
	cmd := &cobra.Command{
		Use:   "export [MATCH]",
		Short: "Save a match as a file",
		Long: `Write a match in one of these formats:

  replay       compact, for show and verify
  jsonl        a line for each tick, with the position and every reply
  html         one page that plays the match, with no server
  battlesnake  as "battlesnake play --output" writes it, for snake's battlesnake preset

` + matchHelp + " Without one, it is the last one played.",
		Example: "  botarena replay export 17 -o final.replay\n  botarena replay export --format html -o final.html",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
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
	choiceFlag(cmd, &format, "format", "what to write", "replay", "jsonl", "html", "battlesnake")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this new `file`, not to stdout")
	return cmd
}
