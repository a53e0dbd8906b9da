package cli

import (
	"log/slog"

	"github.com/spf13/cobra"
)

// logFormat is the value of --log.
type logFormat string

func (f *logFormat) register(cmd *cobra.Command) {
	*f = "plain"
	choiceFlag(cmd, f, "log", "write to stderr for a person, or as records for a program", "plain", "text", "json")
}

// logger is a command's log. If it is structured, it takes all that the command writes to stderr.
type logger struct {
	*slog.Logger
	structured bool
}

func (f logFormat) start(cmd *cobra.Command) *logger {
	var handler slog.Handler
	switch f {
	case "text":
		handler = slog.NewTextHandler(cmd.ErrOrStderr(), nil)
	case "json":
		handler = slog.NewJSONHandler(cmd.ErrOrStderr(), nil)
	default:
		return &logger{Logger: slog.Default()}
	}
	slog.SetDefault(slog.New(handler))
	cmd.SetErr(slog.NewLogLogger(handler, slog.LevelInfo).Writer())
	return &logger{slog.Default(), true}
}
