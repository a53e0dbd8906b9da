//go:build linux

package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testsandbox"
)

// TestTheManualsCommandsRun follows each page from top to bottom, in a folder of its own.
func TestTheManualsCommandsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many programs, whose work other tests cover")
	}
	for _, program := range []string{"bash", "c++", "curl", "node", "python3", "script", "sqlite3"} {
		testenv.Program(t, program)
	}
	testsandbox.Need(t)
	t.Parallel()
	used, preparations := props(t)
	newReader(used, nil).follow("props.txtar", block{language: "sh", text: used.read("play.sh")}.commands())
	for _, p := range readManual(t) {
		blocks := slices.DeleteFunc(p.blocks, func(b block) bool { return b.notRun })
		if len(blocks) == 0 {
			continue
		}
		t.Run(p.path, func(t *testing.T) {
			t.Parallel()
			r := newReader(folder{t, t.TempDir()}, preparations)
			defer r.stopServer()
			if !regexp.MustCompile(`(?m)^botarena (init|bot new|game new)`).MatchString(p.text) {
				if err := os.CopyFS(r.dir, os.DirFS(used.dir)); err != nil {
					t.Fatal(err)
				}
			}
			for _, b := range blocks {
				r.follow(b.place, append(b.commands(), r.tryCode(p, b)...))
			}
		})
	}
}

// reader does what a page says.
type reader struct {
	folder
	// preparations are scripts, by the start of the command that each comes before.
	preparations map[string]string
	// state is a script that gives a line the folder and the variables that the last one left.
	state string
	// server is the command that has the site open, and site and invitation are what it printed.
	server           *job
	site, invitation string
}

func newReader(f folder, preparations map[string]string) *reader {
	return &reader{folder: f, preparations: preparations, state: filepath.Join(f.TempDir(), "state")}
}

// tryCode puts a block of Python, C++ or JavaScript where it belongs, and returns the commands that try it.
func (r *reader) tryCode(p page, b block) []string {
	switch {
	case b.language == "js":
		return []string{"node --check " + filepath.Base(r.write("snippet.mjs", b.text))}
	case b.language == "cpp":
		r.write("bot.cpp", regexp.MustCompile(`(?ms)^std::string choose.*?^}\n`).ReplaceAllLiteralString(r.read("bot.cpp"), b.text))
		return []string{"grep -q spread bot.cpp"}
	case strings.HasPrefix(b.text, "params = ") && b.language == "text":
		r.write("spar.toml", strings.Replace(r.read("spar.toml"), "\ncommand", "\n"+b.text+"command", 1))
		return nil
	case b.language != "python":
		return nil
	}
	r.write("snippet.py", b.text)
	game := cmp.Or(regexp.MustCompile(`snake|brawl`).FindString(p.path), "tron")
	return []string{"botarena bot check " + game + " -- python3 snippet.py"}
}

func (r *reader) follow(place string, lines []string) {
	for _, line := range lines {
		for command, script := range r.preparations {
			if strings.HasPrefix(line, command) {
				for _, line := range (block{language: "sh", text: script}).commands() {
					r.do("props.txtar", line)
				}
			}
		}
		r.do(place, line)
	}
}

// What a command has printed by the time that it waits for its user.
var (
	siteIsOpen    = regexp.MustCompile(`(?:open at|Watch at|you to connect to) (http://[^/]+)/`)
	botIsInvited  = regexp.MustCompile(`to connect to (ws://\S+)\n`)
	contestIsOpen = regexp.MustCompile(`The contest is at`)
)

// do runs a line to its end. A command that has no end is run until it works.
func (r *reader) do(place, line string) {
	line = strings.Replace(line, "go run ./cmd/botarena ", "botarena ", 1)
	switch says := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(line) }; {
	case says(`^go (test|install|generate|doc|run) `):
		checkGoCommand(r.T, line)
	case says(`^botarena (serve|run guest.toml|play .*(--watch| human))`):
		r.stopServer()
		r.server = r.begin(place, "exec "+r.localise(place, line))
		r.site = r.server.await(siteIsOpen)
		if says(`contest.toml`) {
			r.server.await(contestIsOpen)
		} else if says(`guest.toml`) {
			r.invitation = r.server.await(botIsInvited)
		}
		r.expectAnswer(http.DefaultClient, r.site, "", http.StatusOK, "botarena")
	case says(`^botarena join`):
		client := r.begin(place, fmt.Sprintf("TERM=xterm exec script -qfec %q typescript", "exec "+r.localise(place, line)))
		client.await(regexp.MustCompile(`snake`))
		client.stop()
	default:
		if says(`^botarena run `) {
			r.stopServer()
		}
		j := r.begin(place, r.localise(place, line)+"\n"+`{ export -p; echo "cd '$PWD'"; } >"$STATE"`)
		if err := <-j.ended; err != nil && (!says(`^botarena compare`) || j.cmd.ProcessState.ExitCode() < exitOldStronger) {
			r.Fatalf("%s: %s: %v\n%s", place, line, err, j.output())
		}
	}
}

// localise makes a line small, patient, and aimed only at the reader's own folder and server.
func (r *reader) localise(place, line string) string {
	line = regexp.MustCompile(`(--listen|--workers|--metrics) \S+`).ReplaceAllString(line, "$1 127.0.0.1:0")
	line = strings.NewReplacer(
		"botarena serve", "botarena serve --listen 127.0.0.1:0",
		"--watch", "--watch --listen 127.0.0.1:0",
		" human", " human --listen 127.0.0.1:0",
		"botarena compare", "botarena compare --budget 4 --move 1m",
		"--budget 2000", "--budget 100",
		"botarena bot check", "botarena bot check --start 1m --move 1m",
		"ws://127.0.0.1:7070/bot/TOKEN", "${INVITATION:?}",
		"http://127.0.0.1:7070", "${SITE:?}",
		"https://contest.example.org", "${SITE:?}",
		"TOKEN=...", "TOKEN=$(sed -n 's/^ada,//p' .tokens)",
		" /backups/", " backups/",
	).Replace(line)
	if strings.HasPrefix(line, "botarena tune") {
		line = strings.Replace(regexp.MustCompile(` --budget \d+`).ReplaceAllString(line, ""), "botarena tune", "botarena tune --budget 20", 1)
	}
	if regexp.MustCompile(`://|[ >=][/~]`).MatchString(line) {
		r.Fatalf("%s: %q reaches outside the test. Put <!-- not run: REASON --> above its block, or adapt it in localise.", place, line)
	}
	return line
}

func (r *reader) stopServer() {
	if r.server != nil {
		r.server.stop()
		r.server, r.site, r.invitation = nil, "", ""
	}
}

// job is a line of shell that has been started.
type job struct {
	*testing.T
	place, log string
	cmd        *exec.Cmd
	ended      chan error
}

func (r *reader) begin(place, line string) *job {
	log, err := os.CreateTemp(r.TempDir(), "")
	if err != nil {
		r.Fatal(err)
	}
	defer log.Close()
	// The limit is for a command that waits for its user, unknown to do.
	ctx, cancel := context.WithTimeout(r.Context(), 3*time.Minute)
	r.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "bash", "-e", "-o", "pipefail", "-c",
		`[ ! -f "$STATE" ] || . "$STATE"; SITE=$1 INVITATION=$2; `+line, "bash", r.site, r.invitation)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.dir, log, log
	cmd.Env = append(os.Environ(), "STATE="+r.state, "no_proxy=*")
	// An input that stays open is like a keyboard.
	if _, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		r.Fatal(err)
	}
	j := &job{T: r.T, place: place, log: log.Name(), cmd: cmd, ended: make(chan error, 1)}
	go func() { j.ended <- cmd.Wait() }()
	return j
}

func (j *job) output() string {
	text, _ := os.ReadFile(j.log)
	return string(text)
}

// await returns the last group of the pattern, once the job has printed it.
func (j *job) await(pattern *regexp.Regexp) string {
	var found []string
	testenv.Await(j, j.place+": "+pattern.String(), func() bool {
		found = pattern.FindStringSubmatch(j.output())
		return found != nil || len(j.ended) > 0
	})
	if len(j.ended) > 0 {
		j.Fatalf("%s: it has ended: %v\n%s", j.place, <-j.ended, j.output())
	}
	return found[len(found)-1]
}

func (j *job) stop() {
	if j.cmd.Process.Signal(syscall.SIGTERM) == nil {
		<-j.ended
	}
}
