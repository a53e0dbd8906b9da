package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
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

// testdata/unfinished holds a folder as the first release left it, with a ladder and two stopped runs.
func TestWhatTheFirstReleaseLeftUnfinishedGoesOn(t *testing.T) {
	testenv.Program(t, "python3")
	open := func(t *testing.T) (botarena func(status int, line string) string) {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(t), "cmd/cli/testdata/unfinished"))); err != nil {
			t.Fatal(err)
		}
		t.Chdir(filepath.Join(dir, "cup"))
		return func(status int, line string) string {
			t.Helper()
			var out strings.Builder
			if got := execute(t.Context(), builtin.Games(), strings.Fields(line+" --db stored.sqlite"), &out, &out); got != status {
				t.Errorf("%s: exit status %d\n%s", line, got, &out)
			}
			return out.String()
		}
	}
	t.Run("runs", func(t *testing.T) {
		botarena := open(t)
		for _, name := range []string{"cup", "refereed"} {
			if out := botarena(exitDone, "run "+name+".toml"); !strings.Contains(out, "Resuming "+name+"@1") {
				t.Error(out)
			}
			if out := botarena(exitDone, "run "+name+".toml"); !strings.Contains(out, "nothing has changed") {
				t.Error(out)
			}
		}
	})
	t.Run("an edited run", func(t *testing.T) {
		botarena := open(t)
		_ = os.WriteFile("../common/way", []byte("down\n"), 0o600)
		if out := botarena(exitUsage, "run cup.toml"); !strings.Contains(out, "bot mine: ../common/way changed") {
			t.Error(out)
		}
	})
	t.Run("ladder", func(t *testing.T) {
		open(t)
		tournament, err := config.Load("ladder.toml", builtin.Games())
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range []int{2, 2, 3} {
			if want == 3 {
				_ = os.WriteFile("weights", []byte("never recorded"), 0o600)
			}
			ctx, cancel := context.WithCancel(t.Context())
			ladder, err := runner.StartLadder(ctx, tournament, runner.Options{Database: "stored.sqlite"})
			if cancel(); err != nil {
				t.Fatal(err)
			}
			if _ = ladder.Wait(); len(ladder.Tournament().Entrants) != want || ladder.Tournament().Played == 0 {
				t.Errorf("want %d entrants: %+v", want, ladder.Tournament())
			}
		}
	})
}
