package runner_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/runner/config"
)

func TestABotWhoseHelpersPileUpIsStartedAnew(t *testing.T) {
	const script = `while read -r line; do case $line in
		*'"start"'*) n=0; echo $$ >>"$BOTARENA_DIR/.pids"; eval "$0"; echo '{"type":"ready"}';;
		*'"turn"'*) echo '{"tick":'$n',"action":{}}'; n=$((n+1));;
		esac; done`
	for helper, piles := range map[string]bool{"setsid sleep 100 <&- >&- 2>&- &": true, "sleep 0": false} {
		tournament, options := cup(t, 40, builtin("a", "one"), config.Bot{Name: "b", Command: []string{"sh", "-c", script, helper}, Files: []string{}}), scratch(t)
		options.Concurrency = 1
		for _, row := range run(t, tournament, options).Rows {
			if row.Crashes > 0 {
				t.Errorf("%s: %+v", helper, row)
			}
		}
		pids, err := os.ReadFile(filepath.Join(tournament.Dir, ".pids"))
		if started := slices.Compact(strings.Fields(string(pids))); err != nil || len(started) > 1 != piles {
			t.Errorf("with %q it played as the processes %v (%v)", helper, started, err)
		}
	}
}
