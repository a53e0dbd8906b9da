package sandbox

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTheLauncherStartsNothingIfWeEndBeforeItIsGuarded(t *testing.T) {
	for input, want := range map[string]string{"": "", "\n": "started\n"} {
		launch := exec.Command("/bin/sh", "-c", launchScript, "launcher", "", "/bin/echo", "started")
		launch.Stdin = strings.NewReader(input)
		if got, _ := launch.Output(); string(got) != want {
			t.Errorf("after %q it printed %q, want %q", input, got, want)
		}
	}
}
