package newgame

import (
	"strings"
	"testing"
)

func TestAGameInGoIsBuiltUnderANameThatWindowsRuns(t *testing.T) {
	for system, want := range map[string]int{"windows": 6, "linux": 0} {
		files, _, err := Files("four", "go", system)
		// The game and the bot each have a command, a build and a list of files.
		if config := string(files["four.toml"]); err != nil || strings.Count(config, ".exe") != want {
			t.Errorf("on %s: %v\n%s", system, err, config)
		}
	}
}
