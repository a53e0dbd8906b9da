package progress_test

import (
	"os"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/progress"
)

func Example() {
	printer := progress.New(os.Stdout, runner.DefaultDatabase)
	printer.HideCount = true

	// A run sends these when it has printer.Notify in its options.
	printer.Notify(runner.Began{Tournament: &leaderboard.Tournament{Name: "cup", Run: 2, Played: 5, Planned: 20}})
	printer.Notify(runner.Stored{Played: 12, Planned: 20})
	printer.Close(false)
	// Output:
	// Resuming cup@2: 5 of 20 matches are played.
	// cup@2 has stopped, with 12 of 20 matches stored. The same command resumes it.
}
