package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/display"
)

// say prints a line of a command's result. Control characters in it are made harmless.
func say(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.OutOrStdout(), display.Printable(fmt.Sprintf(format, args...)))
}

// note is [say] for a remark beside the result, which goes to stderr.
func note(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), display.Printable(fmt.Sprintf(format, args...)))
}

// printIndented prints what a bot wrote.
func printIndented(w io.Writer, text string) {
	for line := range strings.Lines(display.Printable(text)) {
		fmt.Fprintln(w, "    "+strings.TrimSuffix(line, "\n"))
	}
}
