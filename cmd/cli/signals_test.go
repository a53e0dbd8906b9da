//go:build linux

package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

// folder is a place where the real binary runs.
type folder struct {
	*testing.T
	dir string
}

// newFolder writes cup.toml: ten-tick matches of snake, with the given tables added.
func newFolder(t *testing.T, tables ...string) folder {
	f := folder{t, t.TempDir()}
	text := "seed = 3\n[game]\nname = 'snake'\nwrap = true\nmax_ticks = 10\n" + strings.Join(tables, "\n")
	if err := os.WriteFile(filepath.Join(f.dir, "cup.toml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return f
}

const greedyBot = "[[bot]]\nbuiltin = 'greedy'"

func straightAhead(script testbot.Script) []string {
	script.Action = "{}"
	return script.Command()
}

// scripted is a [[bot]] that runs a line of shell, adds its process id to "pids", and plays.
func scripted(name, shell string, script testbot.Script) string {
	return wrapped(name, shell, straightAhead(script)...)
}

func wrapped(name, shell string, bot ...string) string {
	command := append([]string{"sh", "-c", "cd \"$BOTARENA_DIR\"\n" + shell + "\necho $$ >>pids; exec \"$@\"", "sh"}, bot...)
	return fmt.Sprintf("[[bot]]\nname = %q\nfiles = []\ncommand = %s", name, rules.JSON.Append(nil, &command))
}

// start runs botarena in the background, with its stderr added to the file "log".
func (f folder) start(args ...string) *exec.Cmd {
	log, err := os.OpenFile(filepath.Join(f.dir, "log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		f.Fatal(err)
	}
	defer log.Close()
	cmd := exec.CommandContext(f.Context(), "botarena", args...)
	cmd.Dir, cmd.Stderr = f.dir, log
	if err := cmd.Start(); err != nil {
		f.Fatal(err)
	}
	return cmd
}

func (f folder) finish(cmd *exec.Cmd) {
	f.Helper()
	if err := cmd.Wait(); err != nil {
		f.Fatalf("%v: %v\n%s", cmd.Args, err, f.read("log"))
	}
}

// query runs a command that reads the database, in this process.
func (f folder) query(args ...string) string {
	var out bytes.Buffer
	execute(f.Context(), builtin.Games(), append(args, "--db", filepath.Join(f.dir, "botarena.db")), &out, new(bytes.Buffer))
	return out.String()
}

func (f folder) matches() string { return f.query("matches", "--format", "jsonl") }

func (f folder) awaitMatches(count int) {
	f.Helper()
	testenv.Await(f, fmt.Sprint(count, " matches"), func() bool {
		// Each look opens the database, which costs more than the matches do.
		time.Sleep(30 * time.Millisecond)
		return strings.Count(f.matches(), "\n") >= count
	})
}

func (f folder) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(f.dir, name))
	return string(text)
}

func (f folder) pids() (pids []int) {
	for word := range strings.FieldsSeq(f.read("pids")) {
		pid, _ := strconv.Atoi(word)
		pids = append(pids, pid)
	}
	return pids
}

func TestARunKilledThreeTimesEndsLikeACalmOneAndLeavesNoProcess(t *testing.T) {
	t.Parallel()
	const children = `sleep 100 & echo $! >>pids; setsid sleep 100 & echo $! >>pids`
	// The gate keeps a run from ending before it is killed.
	mine := wrapped("mine", children, "sh", "-c", gatedBot, "sh", ".gate/nothing")
	tables := []string{"[format]\ngames = 60\n[limits]\nmove = '9m'\nstart = '9m'", greedyBot, mine}
	calm, rough := newFolder(t, tables...), newFolder(t, tables...)
	calm.addGate()
	rough.addGate()
	calm.allow(1000)
	calm.finish(calm.start("run", "cup.toml", "--concurrency", "3"))
	for kill := range 3 {
		rough.allow(19)
		run := rough.start("run", "cup.toml")
		rough.awaitMatches(5 + 10*kill)
		_ = run.Process.Kill()
		_ = run.Wait()
		for _, pid := range rough.pids() {
			testenv.AwaitExit(t, pid)
		}
	}
	rough.allow(1000)
	rough.finish(rough.start("run", "cup.toml"))
	if got := rough.matches(); got != calm.matches() || strings.Count(got, "\n") != 60 {
		t.Errorf("got\n%swant\n%s", got, calm.matches())
	}
	if got := rough.query("replay", "verify"); got != "60 replays verified.\n" || !strings.Contains(rough.read("log"), "Resuming cup@1") {
		t.Errorf("%s%s", got, rough.read("log"))
	}
}

func TestCtrlCDuringALongMoveKeepsTheResults(t *testing.T) {
	t.Parallel()
	hangs := scripted("sleeper", "", testbot.Script{Do: map[int]testbot.Deed{1: testbot.Hang}})
	f := newFolder(t, "[format]\ngames = 1\n[limits]\nmove = '1h'", greedyBot, "[[bot]]\nbuiltin = 'random'", hangs)
	run := f.start("run", "cup.toml")
	f.awaitMatches(1)
	_ = run.Process.Signal(os.Interrupt)
	if err := run.Wait(); run.ProcessState.ExitCode() != exitFailed || !strings.Contains(f.read("log"), "1 of 3 matches stored") {
		t.Errorf("%v\n%s", err, f.read("log"))
	}
	for _, pid := range f.pids() {
		if testenv.Alive(pid) {
			t.Errorf("process %d outlived the run", pid)
		}
	}
}

func TestAStoppedLadderPrintsItsStandings(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "[format]\nkind = 'ladder'\nbudget = 4", greedyBot, "[[bot]]\nbuiltin = 'random'")
	var output strings.Builder
	run := exec.CommandContext(t.Context(), "botarena", "run", "cup.toml")
	run.Dir, run.Stdout, run.Stderr = f.dir, &output, &output
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	f.awaitMatches(1)
	_ = run.Process.Signal(os.Interrupt)
	err := run.Wait()
	if got := output.String(); run.ProcessState.ExitCode() != exitFailed || !strings.Contains(got, "95% interval") || !strings.Contains(got, "To watch the matches") {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestNoBotIsBlamedWhenTheHostStalls(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "[format]\ngames = 10\n[limits]\nmove = '500ms'", greedyBot, scripted("mine", "", testbot.Script{Delay: 10 * time.Millisecond}))
	run := f.start("run", "cup.toml")
	f.awaitMatches(1)
	frozen := append([]int{run.Process.Pid}, slices.DeleteFunc(f.pids(), func(pid int) bool { return !testenv.Alive(pid) })...)
	for _, pid := range frozen {
		_ = syscall.Kill(pid, syscall.SIGSTOP)
	}
	time.Sleep(time.Second)
	// The run goes on last, or the bots' clocks would run if this test were held up here.
	for _, pid := range slices.Backward(frozen) {
		_ = syscall.Kill(pid, syscall.SIGCONT)
	}
	if f.finish(run); strings.Count(f.matches(), `"fault":""`) != 20 {
		t.Error(f.matches())
	}
}

func TestAConnectedBotFollowsARunThroughAKill(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "[format]\ngames = 40\n[limits]\nmove = '1m'", greedyBot, "[[bot]]\nname = 'afar'\nconnect = true")
	run := f.start("run", "cup.toml", "--listen", "127.0.0.1:0")
	var invitation []string
	testenv.Await(t, "the invitation", func() bool {
		invitation = regexp.MustCompile(`afar to connect to (ws://(\S+)/bot/\w{32})\n`).FindStringSubmatch(f.read("log"))
		return invitation != nil
	})
	bridge := f.start(append([]string{"bot", "connect", invitation[1], "--"}, straightAhead(testbot.Script{Delay: 2 * time.Millisecond})...)...)
	f.awaitMatches(5)
	_ = run.Process.Kill()
	_ = run.Wait()
	f.finish(f.start("run", "cup.toml", "--listen", invitation[2]))
	if f.finish(bridge); strings.Count(f.matches(), `"fault":""`) != 80 || !strings.Contains(f.read("log"), "the tournament is over") {
		t.Error(f.matches(), f.read("log"))
	}
}
