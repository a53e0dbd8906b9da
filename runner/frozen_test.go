package runner_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/version"
)

// shellBot names what its expression gives, which it works out anew for each match.
func shellBot(expression string) string {
	return `#!/bin/sh
while read -r line; do case $line in
*'"start"'*) number=$(` + expression + `) || exit 1; echo '{"type":"ready"}' ;;
*'"turn"'*) tick=${line#*'"tick":'}; echo "{\"tick\":${tick%%,*},\"action\":{\"add\":$number}}" ;;
esac; done
`
}

// put writes files, which may all be run.
func put(t *testing.T, dir string, namesAndTexts ...string) {
	t.Helper()
	for i := 0; i < len(namesAndTexts); i += 2 {
		name := filepath.Join(dir, namesAndTexts[i])
		// A new file, since the old one may be running.
		_ = os.Remove(name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(namesAndTexts[i+1]), 0o700)); err != nil {
			t.Error(err)
		}
	}
}

func command(name, line string) config.Bot {
	return config.Bot{Name: name, Command: strings.Fields(line)}
}

// named returns the numbers that a bot named in a run, in order, with no repeats.
func named(t *testing.T, options runner.Options, ref, name string) string {
	t.Helper()
	var numbers []int64
	for _, match := range stored(t, options, ref) {
		for _, seat := range match.Seats {
			if seat.Bot == name && match.Void == "" && (numbers == nil || numbers[len(numbers)-1] != seat.Score/5) {
				numbers = append(numbers, seat.Score/5)
			}
		}
	}
	return fmt.Sprint(numbers)
}

// told collects the changes and notices of runs.
func told(options *runner.Options) *strings.Builder {
	text := new(strings.Builder)
	options.Notify = func(event runner.Event) {
		switch e := event.(type) {
		case runner.Began:
			fmt.Fprintln(text, e.Changes)
		case runner.Notice:
			fmt.Fprintln(text, e)
		}
	}
	return text
}

func TestAnyEditMakesANewVersionAndIsNamed(t *testing.T) {
	for name, layout := range map[string]struct {
		bot         config.Bot
		reads, edit string
	}{
		"a data file":         {command("mine", "sh bot.sh"), "cat weights.json", "weights.json"},
		"a folder of builds":  {command("mine", "./bot.sh"), "cat build/dist/n", "build/dist/n"},
		"a folder of its own": {config.Bot{Name: "mine", Dir: "..", Command: []string{"sh", "cup/bot.sh"}}, "cat n", "../n"},
		"a path in a word":    {command("mine", "env LIB=../common:/nowhere sh bot.sh"), "cat ../common/n", "../common/n"},
		"a listed neighbour":  {config.Bot{Name: "mine", Command: []string{"sh", "bot.sh"}, Files: []string{"../common"}}, "cat ../common/.n", "../common/.n"},
		"a named build":       {command("mine", "sh bot.sh target/release/n"), "cat $1", "target/release/n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tournament, options := cup(t, 2, layout.bot, builtin("one", "one")), scratch(t)
			tournament.Dir = filepath.Join(tournament.Dir, "cup")
			put(t, tournament.Dir, "bot.sh", shellBot(layout.reads), layout.edit, "3", "target/CACHEDIR.TAG", "")
			said := told(&options)
			run(t, tournament, options)
			if again := run(t, tournament, options); again.Run != 1 {
				t.Errorf("nothing had changed, yet: %s", said)
			}
			put(t, tournament.Dir, layout.edit, "4")
			run(t, tournament, options)
			if got := named(t, options, "cup@1", "mine") + named(t, options, "cup@2", "mine"); got != "[3][4]" || !strings.Contains(said.String(), filepath.Base(layout.edit)+" changed") {
				t.Errorf("it named %s, and the runs said %s", got, said)
			}
		})
	}
}

// onceStored does something when a run's first results are stored.
func onceStored(options *runner.Options, do func()) {
	once := sync.OnceFunc(do)
	options.Notify = func(event runner.Event) {
		if _, ok := event.(runner.Stored); ok {
			once()
		}
	}
}

func TestAnEditInMidRunStopsNothingAndMixesNothing(t *testing.T) {
	tournament, options := cup(t, 60, command("mine", "sh bot.sh"), builtin("one", "one")), scratch(t)
	put(t, tournament.Dir, "bot.sh", shellBot("echo x >>own.log; cat weights.txt"), "weights.txt", "3")
	onceStored(&options, func() { put(t, tournament.Dir, "weights.txt", "4", "bot.sh", "exit 1", "other.py", "") })
	run(t, tournament, options)
	if _, err := os.Stat(tournament.Path("own.log")); named(t, options, "", "mine") != "[3]" || err == nil {
		t.Errorf("it named %s, and its log in the real folder gives: %v", named(t, options, "", "mine"), err)
	}
}

func TestARemovedCopyStopsTheRunAndBlamesNoBot(t *testing.T) {
	tournament, options := cup(t, 100_000, program("mine", testbot.Script{AtEnd: testbot.Crash}), builtin("one", "one")), scratch(t)
	options.Concurrency = 1
	options.Executor = func(local runner.Executor) runner.Executor {
		_ = os.RemoveAll(options.Database + "-bots")
		return local
	}
	if _, err := runner.Run(t.Context(), tournament, options); err == nil || !strings.Contains(err.Error(), "has been removed") || len(stored(t, options, "")) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestWhatABotWritesIsGoneAtTheNextRun(t *testing.T) {
	tournament, options := cup(t, 1, command("mine", "sh bot.sh"), builtin("one", "one")), scratch(t)
	put(t, tournament.Dir, "bot.sh", shellBot(`echo x >>count; echo x >>new; cat count new "$BOTARENA_DIR/count" | wc -l`), "count", "")
	options.Fresh, options.Concurrency = true, 1
	run(t, tournament, options)
	run(t, tournament, options)
	// Its trial start and its match each add two lines.
	if got := named(t, options, "cup@1", "mine") + named(t, options, "cup@2", "mine"); got != "[4][4]" {
		t.Error(got)
	}
}

func TestAProgramOnThePathIsPartOfTheVersion(t *testing.T) {
	tournament, options, bin := cup(t, 100_000, command("mine", "engine"), builtin("one", "one")), scratch(t), t.TempDir()
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	put(t, bin, "engine", shellBot("echo 3"))
	onceStored(&options, func() { put(t, bin, "engine", shellBot("echo 4")) })
	if _, err := runner.Run(t.Context(), tournament, options); err == nil || !strings.Contains(err.Error(), "versions must not mix: bot mine: engine has changed") {
		t.Errorf("got %v", err)
	}
	options.Resume = true
	if _, err := runner.Run(t.Context(), tournament, options); err == nil || !strings.Contains(err.Error(), "bot mine: engine changed") {
		t.Errorf("got %v", err)
	}
	if got := named(t, options, "", "mine"); got != "[3]" {
		t.Error(got)
	}
}

func TestARunResumesWithTheFilesThatItBeganWith(t *testing.T) {
	tournament, options := cup(t, 100, command("mine", "sh bot.sh"), builtin("one", "one")), scratch(t)
	put(t, tournament.Dir, "bot.sh", shellBot("sleep 0.01; echo 3"))
	interrupt(t, tournament, options)
	put(t, tournament.Dir, "bot.sh", shellBot("echo 4"))
	_, err := runner.Run(t.Context(), tournament, options)
	if changed, ok := errors.AsType[*runner.ChangedError](err); !ok || !changed.Resumable || !strings.Contains(err.Error(), "--resume") {
		t.Errorf("got %v", err)
	}
	options.Resume = true
	if s := run(t, tournament, options); s.Run != 1 || named(t, options, "", "mine") != "[3]" {
		t.Errorf("run %d named %s", s.Run, named(t, options, "", "mine"))
	}
}

func TestEveryVersionPlaysAgainUntilItIsPruned(t *testing.T) {
	mine := config.Bot{Name: "mine", Dir: "src", Build: []string{"cp", "bot.src", "bot"}, Command: []string{"./bot"}}
	tournament, options := cup(t, 2, mine, builtin("one", "one")), scratch(t)
	for _, number := range []string{"3", "4", "5"} {
		put(t, tournament.Dir, "src/bot.src", shellBot("echo "+number))
		run(t, tournament, options)
	}
	// A backup holds them, and needs neither the cache nor the files.
	ledger, err := leaderboard.OpenExisting(t.Context(), options.Database)
	if err != nil {
		t.Fatal(err)
	}
	options = scratch(t)
	if err := errors.Join(ledger.Backup(t.Context(), options.Database), ledger.Close()); err != nil {
		t.Fatal(err)
	}
	put(t, tournament.Dir, "src/bot.src", shellBot("echo 6"))
	tournament.Bots = []config.Bot{mine, {Name: "first", Stored: "mine@1"}, {Stored: "mine@prev"}}
	for range 2 {
		run(t, tournament, options)
		if got := named(t, options, "cup@4", "mine") + named(t, options, "cup@4", "first") + named(t, options, "cup@4", "mine@prev"); got != "[6][3][5]" {
			t.Error(got)
		}
	}
	if ledger, err = leaderboard.OpenExisting(t.Context(), options.Database); err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	// The first and the third have since played under other names.
	if versions, _, err := ledger.PruneVersions(t.Context(), 1, false); versions != 1 || err != nil {
		t.Errorf("%d versions were pruned: %v", versions, err)
	}
	for ref, want := range map[string]string{"mine@2": "pruned", "mine@9": "the latest version is mine@4", "yours@1": "the database has", "one@1": "no files"} {
		tournament.Bots[1].Stored = ref
		if _, err := runner.Run(t.Context(), tournament, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", ref, err)
		}
	}
}

func TestAStoredVersionFindsItsEnvironmentInAMovedFolder(t *testing.T) {
	tournament, options := cup(t, 2, command("mine", "sh bot.sh"), builtin("one", "one")), scratch(t)
	top := tournament.Dir
	tournament.Dir = filepath.Join(top, "before")
	put(t, tournament.Dir, "bot.sh", shellBot("cat node_modules/n"), "node_modules/n", "3")
	run(t, tournament, options)
	tournament.Dir, tournament.Bots[0] = filepath.Join(top, "after"), config.Bot{Name: "old", Stored: "mine@1"}
	if err := os.Rename(filepath.Join(top, "before"), tournament.Dir); err != nil {
		t.Fatal(err)
	}
	run(t, tournament, options)
	if got := named(t, options, "cup@2", "old"); got != "[3]" {
		t.Error(got)
	}
}

func TestAFolderThatIsReachedByALinkHasItsRealNeighbours(t *testing.T) {
	tournament, options := cup(t, 2, command("mine", "sh bot.sh ../n"), builtin("one", "one")), scratch(t)
	put(t, tournament.Dir, "far/cup/bot.sh", shellBot("cat $1 || echo 1"), "far/n", "3")
	tournament.Dir = filepath.Join(tournament.Dir, "link")
	if err := os.Symlink("far/cup", tournament.Dir); err != nil {
		t.Fatal(err)
	}
	run(t, tournament, options)
	if got := named(t, options, "", "mine"); got != "[3]" {
		t.Error(got)
	}
}

func TestAFailedBuildShowsItsOutputAndPlaysNothing(t *testing.T) {
	broken := config.Bot{Name: "mine", Build: []string{"sh", "-c", "echo bot.c:3: oops >&2; exit 2"}, Command: []string{"./bot"}}
	tournament, options := cup(t, 2, broken, builtin("one", "one")), scratch(t)
	put(t, tournament.Dir, "bot", shellBot("echo 3"))
	if _, err := runner.Run(t.Context(), tournament, options); err == nil || !strings.Contains(err.Error(), "status 2:\nbot.c:3: oops") || stored(t, options, "") != nil {
		t.Errorf("got %v", err)
	}
}

func TestACopyThatLacksAFileSaysWhatToAdd(t *testing.T) {
	tournament := cup(t, 2, command("a", "sh a.sh"), command("b", "sh b.sh net.bin"))
	put(t, tournament.Dir, "a.sh", shellBot("cat net.*"), "b.sh", shellBot("cat $1"), "net.bin", "3")
	if _, err := runner.Run(t.Context(), tournament, scratch(t)); err == nil || !strings.Contains(err.Error(), `only these files: a.sh. If it needs more, list that too, as in files = [".", "net.bin"]`) {
		t.Errorf("got %v", err)
	}
	tournament.Bots[0].Files = []string{".", "net.bin"}
	run(t, tournament, scratch(t))
}

func TestParametersFillTheCommandAndComeInTheStartMessage(t *testing.T) {
	byCommand, byMessage := command("a", "sh a.sh {n}"), command("b", "sh b.sh")
	byCommand.Params, byMessage.Params = bot.Params{"n": 3}, bot.Params{"n": bot.Range{Min: 0, Max: 9, Start: 4}}
	tournament, options := cup(t, 2, byCommand, byMessage), scratch(t)
	put(t, tournament.Dir, "a.sh", shellBot("echo $1"), "b.sh", shellBot(`echo "${line#*'"params":{"n":'}" | tr -d '}'`))
	said := told(&options)
	run(t, tournament, options)
	byCommand.Params["n"] = 5
	run(t, tournament, options)
	if got := named(t, options, "cup@1", "a") + named(t, options, "cup@1", "b") + named(t, options, "cup@2", "a"); got != "[3][4][5]" || !strings.Contains(said.String(), "n changed from 3 to 5") {
		t.Errorf("%s, %s", got, said)
	}
}

func TestALaddersBotKeepsItsVersionWhileOthersComeAndGo(t *testing.T) {
	tournament, options := cup(t, 0), scratch(t)
	tournament.Format = format.Config{Kind: "ladder", Budget: 2}
	versionOfA := func(bots ...config.Bot) string {
		tournament.Bots = append([]config.Bot{{Name: "a", Command: []string{"sh", "a.sh"}, Files: []string{".", "lib"}}}, bots...)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		l, err := runner.StartLadder(ctx, tournament, options)
		if err != nil {
			t.Fatal(err)
		}
		cancel()
		_ = l.Wait()
		i, _ := l.Tournament().Entrant("a")
		return l.Tournament().Entrants[i].Version
	}
	b, c := command("b", "sh b.sh"), command("c", "sh c/bot.sh")
	put(t, tournament.Dir, "a.sh", shellBot("echo 1"), "b.sh", shellBot("echo 2"), "c/bot.sh", shellBot("cat c/n"), "c/n", "3", "lib/d.sh", shellBot("echo 1"))
	first := versionOfA(b)
	removed, added := versionOfA(), versionOfA(c)
	put(t, tournament.Dir, "b.sh", "", "c/n", "4")
	if edited := versionOfA(c); removed != first || added != first || edited != first {
		t.Errorf("%s became %s, %s and %s", first, removed, added, edited)
	}
	put(t, tournament.Dir, "c2.sh", shellBot("echo 1"), "c/n", "3")
	c = command("c", "sh c2.sh")
	if moved, again := versionOfA(c), versionOfA(c); moved != first || again != first {
		t.Errorf("%s became %s and %s when another bot moved to a new file", first, moved, again)
	}
	d := command("d", "sh lib/d.sh")
	for _, edit := range []string{"lib/d.sh", "a.sh"} {
		before := versionOfA(d)
		put(t, tournament.Dir, edit, shellBot("echo 5"))
		if versionOfA(d) == before {
			t.Errorf("its own %s made no new version", edit)
		}
	}
}

func TestALadderTakesAChangedOutsideFileAsANewVersion(t *testing.T) {
	options, outside := scratch(t), t.TempDir()
	put(t, outside, "bot.sh", shellBot("echo 3"))
	l := startLadder(t, options, command("a", "sh "+outside+"/bot.sh"), always("b", 1))
	l.await("every rating is settled")
	put(t, outside, "bot.sh", shellBot("echo 4"))
	l.must(l.Enter(t.Context(), always("c", 2)))
	testenv.Await(t, "a new version", func() bool { return len(l.Tournament().Entrants) == 4 })
	l.await("every rating is settled")
	for _, match := range stored(t, options, "") {
		for _, seat := range match.Seats {
			if want := map[int]int64{0: 15, 3: 20}[seat.Entrant]; seat.Bot == "a" && match.Void == "" && seat.Score != want {
				t.Errorf("match %d: %+v", match.Number, seat)
			}
		}
	}
}

func TestARefereeRunsInACopyThatHoldsItsBots(t *testing.T) {
	const referee = `a=$($2); b=$($4); printf '%s\n' $((a*5)) $((b*5))`
	tournament, options := cup(t, 2, command("a", "sh a.sh"), config.Bot{Name: "b", Dir: "b", Command: []string{"sh", "a.sh"}}), scratch(t)
	tournament.Game, tournament.Limits = config.Game{Referee: &config.Referee{Command: []string{"sh", "ref.sh", "{NO_SEED}"}}}, config.Limits{}
	put(t, tournament.Dir, "ref.sh", referee, "a.sh", "echo 1", "b/a.sh", "echo 2")
	said := told(&options)
	run(t, tournament, options)
	put(t, tournament.Dir, "a.sh", "echo 3")
	tournament.Bots = append(tournament.Bots, config.Bot{Name: "old", Stored: "a@prev"})
	run(t, tournament, options)
	if got := named(t, options, "", "a") + named(t, options, "", "b") + named(t, options, "", "old"); got != "[3][2][1]" || strings.Contains(said.String(), "referee") {
		t.Errorf("%s, %s", got, said)
	}
	put(t, tournament.Dir, "ref.sh", referee+"\n")
	if run(t, tournament, options); !strings.Contains(said.String(), "[the referee: ref.sh changed]") {
		t.Error(said)
	}
}

func TestVersionOfAgreesWithARun(t *testing.T) {
	tournament := cup(t, 2, command("a", "sh a.sh"), builtin("one", "one"))
	put(t, tournament.Dir, "a.sh", shellBot("echo 3"), "data/n", "", ".secret", "")
	plan, _ := tournament.Check()
	manifests, err := version.Of(plan)
	if played := run(t, tournament, scratch(t)).Rows[0]; err != nil || manifests[0].Hash() != played.Version || len(manifests[0].Files) != 2 || manifests[0].Files["data/n"] == "" {
		t.Errorf("%+v, %v, and %+v", manifests, err, played)
	}
}

func TestARunResumesWithTheFilesThatAPartnerBeganWith(t *testing.T) {
	tournament, options := cup(t, 40, command("mine", "sh bot.sh"), builtin("one", "one"), builtin("two", "two")), scratch(t)
	tournament.Game.Options, options.Concurrency = map[string]any{"teams": [][]string{{"mine", "one"}}}, 1
	put(t, tournament.Dir, "bot.sh", shellBot("sleep 0.01; echo 3"))
	interrupt(t, tournament, options)
	put(t, tournament.Dir, "bot.sh", shellBot("echo 4"))
	_, err := runner.Run(t.Context(), tournament, options)
	if changed, ok := errors.AsType[*runner.ChangedError](err); !ok || !changed.Resumable || !strings.Contains(err.Error(), "bot mine: bot.sh") {
		t.Errorf("got %v", err)
	}
	options.Resume = true
	if s := run(t, tournament, options); s.Run != 1 || named(t, options, "", "mine + one") != "[3]" {
		t.Errorf("run %d named %s", s.Run, named(t, options, "", "mine + one"))
	}
}
