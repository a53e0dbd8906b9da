package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules/builtin"
)

// Each folder under testdata/released holds what one release wrote, and never changes:
// a database, replay files, and the matches of each run as it listed them.
func TestWhatEarlierReleasesStoredOpensWhole(t *testing.T) {
	releases, _ := filepath.Glob("testdata/released/*")
	if len(releases) == 0 {
		t.Fatal("no release has left its files")
	}
	for _, release := range releases {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(release)); err != nil {
			t.Fatal(err)
		}
		botarena := func(args ...string) string {
			var out, problems strings.Builder
			if execute(t.Context(), builtin.Games(), append(args, "--db", filepath.Join(dir, "stored.sqlite")), &out, &problems) != exitDone {
				t.Fatalf("%s: %v: %s", release, args, &problems)
			}
			return out.String()
		}
		listings, _ := filepath.Glob(filepath.Join(dir, "*.csv"))
		matches := 0
		for _, listing := range listings {
			want, err := os.ReadFile(listing)
			run := strings.TrimSuffix(filepath.Base(listing), ".csv")
			if got := botarena("matches", run, "--format", "csv"); err != nil || got != strings.ReplaceAll(string(want), "\r", "") {
				t.Errorf("%s: the matches of %s are now\n%s%v", release, run, got, err)
			}
			botarena("standings", run)
			matches += strings.Count(string(want), "\n") - 1
		}
		if got := botarena("replay", "verify"); got != fmt.Sprint(matches, " replays verified.\n") {
			t.Errorf("%s has %d matches, but %s", release, matches, got)
		}
		replays, _ := filepath.Glob(filepath.Join(dir, "*.replay"))
		botarena(append([]string{"replay", "verify"}, replays...)...)
		for _, match := range []string{"faults/1", filepath.Join(dir, "faults.replay")} {
			if shown := botarena("replay", "show", match); !strings.Contains(shown, "last words") {
				t.Errorf("%s: the stderr of a crash is gone from\n%s", release, shown)
			}
		}
	}
}
