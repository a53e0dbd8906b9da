//go:build linux

package soak

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testsandbox"
)

// patience only bounds a failure.
const patience = 3 * time.Minute

// server is one life of "botarena serve".
type server struct {
	*exec.Cmd
	url, metrics, guestURL, callerURL string
	// doomed excuses every error from the moment before a kill.
	doomed atomic.Bool
}

func newSoak(t *testing.T) *soak {
	testenv.Program(t, "python3")
	testenv.Program(t, "sqlite3")
	// A subtest, so that the probe's own processes are gone afterwards.
	var boxed bool
	if t.Run("sandbox", func(t *testing.T) { boxed = testsandbox.Need(t) != nil }); !boxed {
		t.SkipNow()
	}
	s := &soak{
		T: t, binary: *binary, dir: t.TempDir(), dice: rand.New(rand.NewPCG(*seed, 0)),
		tokens: map[string]string{}, shown: facts{}, tally: map[string]int{},
	}
	s.must(os.CopyFS(s.dir, os.DirFS("testdata")))
	game, err := os.ReadFile("../examples/connect4/connect4.py")
	s.must(err)
	s.must(os.WriteFile(s.path("connect4.py"), game, 0o600))
	s.must(os.WriteFile(s.path("bot.wasm"), module(""), 0o600))
	s.must(os.Mkdir(s.path("tmp"), 0o700))
	// Past any launcher such as pyenv's, which costs more than a match.
	t.Setenv("PATH", filepath.Dir(s.run("python3", "-c", "import sys; print(sys.executable)"))+":"+os.Getenv("PATH"))
	if s.binary == "" {
		s.binary = filepath.Join(t.TempDir(), "botarena")
		s.run("go", "build", "-C", testenv.Root(t), "-ldflags=-s", "-o", s.binary, "./cmd/botarena")
		// Go keeps a passed test's result until a folder that the test itself has read changes.
		for _, dir := range []string{"arena", "cmd", "leaderboard", "rules", "runner"} {
			s.must(filepath.WalkDir(filepath.Join(testenv.Root(t), dir), func(_ string, _ os.DirEntry, err error) error { return err }))
		}
	}
	// Whatever outlives a server becomes our child, and so can be found.
	s.must(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
	t.Cleanup(func() {
		for _, p := range descendants(os.Getpid()) {
			_ = syscall.Kill(p.id, syscall.SIGKILL)
		}
		if t.Failed() {
			t.Logf("the last server's log:\n%s", s.read("log"))
		}
	})
	return s
}

// module returns a WASI bot that rides straight on, and runs the instructions on its second turn.
func module(instructions string) []byte {
	return bytes.ReplaceAll(testsandbox.Module(instructions), []byte(`{"add":3}`), []byte(`{       }`))
}

func (s *soak) must(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func eventually(holds func() bool) bool {
	for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > patience {
			return false
		}
	}
	return true
}

func (s *soak) await(what string, holds func() bool) {
	if s.Helper(); !eventually(holds) {
		s.Fatalf("gave up waiting for %s", what)
	}
}

func (s *soak) path(name string) string { return filepath.Join(s.dir, name) }

func (s *soak) read(name string) string {
	data, _ := os.ReadFile(s.path(name))
	return string(data)
}

// run returns what a command prints.
func (s *soak) run(program string, args ...string) string {
	s.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = s.dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v: %.2000s", cmd, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (s *soak) cup() string { return fmt.Sprint("cup-", s.cups) }

func (s *soak) search() string { return fmt.Sprint("tune-", s.searches) }

// cupIsOver also waits for the search beside it.
func (s *soak) cupIsOver() bool {
	log := s.read("log")
	return strings.Contains(log, s.cup()+" is finished") && strings.Contains(log, s.search()+" is finished")
}

// renewCup has the next server begin another cup, if the last is over.
func (s *soak) renewCup() {
	if s.cups == 0 || s.cupIsOver() {
		s.cups++
		s.must(os.Link(s.path("cup.toml"), s.path(s.cup()+".toml")))
	}
}

// renewSearch begins another search, if the last is over. With its bot edited, that one would be played again.
func (s *soak) renewSearch() {
	if s.searches == 0 || s.query(`SELECT name FROM tournaments WHERE name = '`+s.search()+`' AND finished IS NOT NULL`) != "" {
		s.searches++
		s.must(os.Link(s.path("tune.toml"), s.path(s.search()+".toml")))
	}
}

// start serves the ladder, the two gauntlets, the cup and the search.
func (s *soak) start() {
	s.renewSearch()
	log, err := os.Create(s.path("log"))
	s.must(err)
	defer log.Close()
	cmd := exec.Command(s.binary, "serve", "ladder.toml", "gauntlet.toml", "connect4.toml", s.cup()+".toml", s.search()+".toml",
		"--listen=127.0.0.1:0", "--metrics=127.0.0.1:0", "--concurrency=2", "--log=text")
	cmd.Dir, cmd.Stderr, cmd.Env = s.dir, log, append(os.Environ(), "TMPDIR="+s.path("tmp"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	s.must(cmd.Start())
	s.server = &server{
		Cmd: cmd, url: s.awaitLog(`contest is at (\S+/)contest`),
		metrics:  s.awaitLog(`Metrics are at (\S+/metrics)`),
		guestURL: s.awaitLog(`guest to connect to (ws://[^"]+)`), callerURL: s.awaitLog(`caller to connect to (ws://[^"]+)`),
	}
	for _, name := range []string{s.cup(), s.search()} {
		s.awaitLog(`began" tournament=(` + name + `) `)
	}
	for _, team := range teams {
		if s.tokens[team] == "" {
			var account struct{ Secret string }
			s.must(s.ask(s.Context(), "", "POST api/contest/signup", "name="+team, &account))
			s.tokens[team] = account.Secret
		}
	}
}

// awaitLog returns the part of the log that the pattern's group matches.
func (s *soak) awaitLog(pattern string) string {
	var found []string
	s.await(pattern, func() bool {
		s.checkLog()
		found = regexp.MustCompile(pattern).FindStringSubmatch(s.read("log"))
		return found != nil
	})
	return found[1]
}

var trouble = regexp.MustCompile(`(?m)^.*(ERROR|panic|fatal error).*$`)

func (s *soak) checkLog() {
	if line := trouble.FindString(s.read("log")); line != "" {
		s.Fatalf("the server logged: %s", line)
	}
}

func (s *soak) kill() {
	s.server.doomed.Store(true)
	s.must(s.server.Process.Kill())
	if err := s.server.Wait(); err == nil || err.Error() != "signal: killed" {
		s.Fatalf("the server had ended by itself: %v", err)
	}
	s.count("kills", 1)
	s.checkGone()
}

func (s *soak) stop() {
	s.must(s.server.Process.Signal(syscall.SIGTERM))
	defer time.AfterFunc(patience, func() { _ = s.server.Process.Signal(syscall.SIGQUIT) }).Stop()
	s.must(s.server.Wait())
	s.checkGone()
	if left, _ := filepath.Glob(s.path("tmp/*")); len(left) > 0 {
		s.Errorf("temporary files are left: %v", left)
	}
}

// statusError is an answer other than a success.
type statusError struct {
	code int
	error
}

// ask sends a request such as "GET api/rooms", as a team or with "" as a guest. The answer
// is decoded from JSON, unless it is wanted as a *string.
func (s *soak) ask(ctx context.Context, team, route, body string, answer any) error {
	method, url, _ := strings.Cut(route, " ")
	if url != s.server.metrics {
		url = s.server.url + url
	}
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if team != "" {
		request.Header.Set("Authorization", "Bearer "+s.tokens[team])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	} else if response.StatusCode >= http.StatusMultipleChoices {
		return statusError{response.StatusCode, fmt.Errorf("%s: %s: %.500s", route, response.Status, data)}
	} else if text, ok := answer.(*string); ok {
		*text = string(data)
		return nil
	}
	return json.Unmarshal(data, answer)
}
