package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/configs"
)

func initCommand() *cobra.Command {
	names := configs.Names()
	return &cobra.Command{
		Use:   "init [EXAMPLE]",
		Short: "Write an example tournament into this folder",
		Long: "Write an example config, with the files that it needs, into this folder. Nothing is overwritten.\n\n" +
			"EXAMPLE is one of: " + strings.Join(names, ", ") + ". The default is tron.",
		Example:   "  botarena init\n  botarena init knockout",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := cmp.Or(strings.TrimSuffix(strings.ToLower(optional(args)), ".toml"), "tron")
			files, ok := configs.Files(name)
			if !ok {
				return usagef("there is no example %q; use one of: %s", name, strings.Join(names, ", "))
			}
			written, err := writeNewFiles(files)
			for _, path := range written {
				fmt.Fprintln(cmd.OutOrStdout(), "Wrote", path)
			}
			if err == nil {
				command := "run"
				if name == "contest" {
					command = "serve"
				}
				fmt.Fprintf(cmd.OutOrStdout(), "Next: botarena %s %s.toml\n", command, name)
			}
			return err
		},
	}
}
