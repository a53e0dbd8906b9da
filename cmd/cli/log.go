package cli

import (
	"log/slog"

	"github.com/spf13/cobra"
)

// logFlags choose between lines for a person and records for a program.
type logFlags struct{ format string }

func (f *logFlags) register(cmd *cobra.Command) {
	f.format = "plain"
	choiceFlag(cmd, &f.format, "log", "write to stderr for a person, or as records for a program", "plain", "text", "json")
}

// logger is a command's log. If it is structured, it takes all that the command writes to stderr.
type logger struct {
	*slog.Logger
	structured bool
}

func (f *logFlags) start(cmd *cobra.Command) *logger {
	var handler slog.Handler = slog.NewTextHandler(cmd.ErrOrStderr(), nil)
	if f.format == "json" {
		handler = slog.NewJSONHandler(cmd.ErrOrStderr(), nil)
	}
	log := &logger{slog.New(handler), f.format == "json" || f.format == "text"}
	if log.structured {
		slog.SetDefault(log.Logger)
		cmd.SetErr(slog.NewLogLogger(handler, slog.LevelInfo).Writer())
	}
	return log
}
