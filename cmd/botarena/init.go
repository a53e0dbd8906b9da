package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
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
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := cmp.Or(strings.TrimSuffix(strings.ToLower(optional(args)), ".toml"), "tron")
			files, ok := configs.Files(name)
			if !ok {
				return usagef("there is no example %q; use one of: %s", name, strings.Join(names, ", "))
			}
			written, err := writeExample(files)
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

// writeExample writes nothing if any of the files exists with other contents.
func writeExample(files map[string][]byte) (written []string, err error) {
	var missing []string
	for _, path := range slices.Sorted(maps.Keys(files)) {
		present, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, path)
		} else if !bytes.Equal(present, files[path]) {
			return nil, fmt.Errorf("%s already exists, so nothing was written; move it, or use an empty folder", path)
		}
	}
	for _, path := range missing {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return written, err
		}
		err := writeNewFile(path, func(w io.Writer) error {
			_, err := w.Write(files[path])
			return err
		})
		if err != nil {
			return written, err
		}
		written = append(written, path)
	}
	return written, nil
}
