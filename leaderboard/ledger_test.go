package leaderboard_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/botarena/botarena/leaderboard"
)

func filesBeside(path string) (names []string) {
	for _, entry := range must(os.ReadDir(filepath.Dir(path))) {
		names = append(names, entry.Name())
	}
	return names
}

func TestOddPathsNameOnePrivateFile(t *testing.T) {
	for _, name := range []string{"a b.db", "what?mode=memory", "no#1.db", "100%41.db", ":memory:", "file:é.db"} {
		if runtime.GOOS == "windows" {
			t.Skip("Windows allows few of these names")
		}
		t.Chdir(t.TempDir())
		l := open(t, name)
		start(t, l, cup(2, 2)).store(played(1, "a1 b2"))
		must(l.Claim("../cup"))()
		check(l.Close())

		l = must(leaderboard.OpenExisting(t.Context(), name))
		if got := must(l.Tournament(t.Context(), "")); got.Played != 1 {
			t.Errorf("%q: read back %+v", name, got)
		}
		check(l.Close())
		if files := filesBeside(name); !slices.Equal(files, []string{name}) {
			t.Errorf("%q: left %q", name, files)
		} else if mode := must(os.Stat(name)).Mode().Perm(); mode != 0o600 {
			t.Errorf("%q: mode %v", name, mode)
		}
	}
}

func TestOpenExistingCreatesNothing(t *testing.T) {
	path := tempPath(t)
	_, err := leaderboard.OpenExisting(t.Context(), path)
	if wantError(t, err, "no database", path); !errors.Is(err, leaderboard.ErrNotFound) || filesBeside(path) != nil {
		t.Errorf("got %v, and the files %q", err, filesBeside(path))
	}
	check(os.WriteFile(path, nil, 0o600))
	_, err = leaderboard.OpenExisting(t.Context(), path)
	if wantError(t, err, "empty"); must(os.Stat(path)).Size() != 0 {
		t.Error("an empty file was written to")
	}
}

func TestBadPathsAreNamed(t *testing.T) {
	_, err := leaderboard.Open(t.Context(), t.TempDir())
	wantError(t, err, "not a file")
	_, err = leaderboard.Open(t.Context(), filepath.Join(t.TempDir(), "absent", "x.db"))
	wantError(t, err, "cannot create", "absent")
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	for want, create := range map[string]func(path string){
		"not a database":  func(path string) { check(os.WriteFile(path, []byte("name = 'my precious config'\n"), 0o600)) },
		"another program": func(path string) { query(path, `CREATE TABLE goose_db_version (version_id)`) },
		"newer botarena": func(path string) {
			check(open(t, path).Close())
			query(path, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
		},
	} {
		path := tempPath(t)
		create(path)
		before := must(os.ReadFile(path))
		_, err := leaderboard.Open(t.Context(), path)
		wantError(t, err, want, path)
		_, err = leaderboard.OpenExisting(t.Context(), path)
		wantError(t, err, want, path)
		if !bytes.Equal(before, must(os.ReadFile(path))) || len(filesBeside(path)) != 1 {
			t.Errorf("%s: the file changed, or has company: %q", want, filesBeside(path))
		}
	}
}

const childVariable = "LEADERBOARD_TEST_DATABASE"

// TestMain lets the test binary stand in for a runner: it claims the tournament that its
// argument names, prints the secret, and then records until killed, printing its progress.
func TestMain(m *testing.M) {
	path := os.Getenv(childVariable)
	if path == "" {
		os.Exit(m.Run())
	}
	ctx := context.Background()
	l := must(leaderboard.Open(ctx, path))
	defer must(l.Claim(os.Args[1]))()
	t, err := l.Tournament(ctx, os.Args[1])
	if err != nil {
		t = cup(3, 2)
		t.Name = os.Args[1]
		check(l.Create(ctx, t))
	}
	fmt.Printf("%x\n", must(l.Secret(ctx)))
	for r := must(l.Recorder(ctx, t)); ; time.Sleep(time.Millisecond) {
		check(r.Commit(ctx, randomMatches(t, r.Settled()+1, 20)))
		fmt.Println(r.Settled())
	}
}

// child starts such a runner.
func child(t *testing.T, path, name string) (output *bufio.Reader, kill func()) {
	cmd := exec.Command(must(os.Executable()), name)
	cmd.Env, cmd.Stderr = append(os.Environ(), childVariable+"="+path), os.Stderr
	output = bufio.NewReader(must(cmd.StdoutPipe()))
	check(cmd.Start())
	kill = sync.OnceFunc(func() {
		check(cmd.Process.Kill())
		if cmd.Wait(); cmd.ProcessState.ExitCode() == 2 { //nolint:errcheck // It was killed.
			t.Errorf("the runner of %s failed", name)
		}
	})
	t.Cleanup(kill)
	return output, kill
}

func TestProcessesShareANewFile(t *testing.T) {
	path := tempPath(t)
	var outputs []*bufio.Reader
	for i := range 4 {
		output, _ := child(t, path, fmt.Sprint("cup", i))
		outputs = append(outputs, output)
	}
	l := open(t, path)
	secret := must(l.Secret(t.Context()))
	for _, output := range outputs {
		if got := must(output.ReadString('\n')); got != fmt.Sprintf("%x\n", secret) {
			t.Errorf("one process has the secret %x and another %s", secret, got)
		}
	}
	if len(secret) != 32 || bytes.Equal(secret, must(open(t, tempPath(t)).Secret(t.Context()))) {
		t.Errorf("the secret %x is short, or the same in another database", secret)
	}
	if all := must(l.Tournaments(t.Context())); len(all) != len(outputs) {
		t.Errorf("got %d tournaments", len(all))
	}
}

func TestKilledRunnerLosesNothingAndFreesItsClaim(t *testing.T) {
	path := tempPath(t)
	for range 3 {
		output, kill := child(t, path, "cup")
		var secret string
		var reported int64
		must(fmt.Fscan(output, &secret, &reported, &reported))

		l := must(leaderboard.OpenExisting(t.Context(), path))
		if _, err := l.Claim("cup"); !errors.Is(err, leaderboard.ErrClaimed) {
			t.Errorf("claiming a running tournament: %v", err)
		}
		r := run{tb: t, ledger: l, tournament: must(l.Tournament(t.Context(), "cup"))}
		s := r.standings()
		if seats := s.Rows[0].Played + s.Rows[1].Played + s.Rows[2].Played; seats != 2*(s.Matches-s.Void) {
			t.Errorf("standings read during a run have %d seats for %d matches", seats, s.Matches-s.Void)
		}
		kill()
		must(l.Claim("cup"))()
		listed := int64(len(r.list(leaderboard.Filter{WithReplay: true})))
		if counted := r.standings().Matches; listed < reported || listed != counted {
			t.Errorf("%d matches were reported, %d are listed and %d counted", reported, listed, counted)
		}
		check(l.Close())
	}
}

func TestClaimHoldsThroughAnyPath(t *testing.T) {
	path := tempPath(t)
	release := must(open(t, path).Claim("cup"))
	link := filepath.Join(t.TempDir(), "link.db")
	check(os.Symlink(path, link))
	t.Chdir(filepath.Dir(path))
	for _, other := range []string{path, link, filepath.Base(path)} {
		l := open(t, other)
		if _, err := l.Claim("cup"); !errors.Is(err, leaderboard.ErrClaimed) {
			t.Errorf("through %s: got %v", other, err)
		}
		must(l.Claim("Cup"))()
	}
	release()
	defer must(open(t, link).Claim("cup"))()
	release()
	if _, err := open(t, path).Claim("cup"); !errors.Is(err, leaderboard.ErrClaimed) {
		t.Errorf("releasing twice freed the next holder's claim: %v", err)
	}
}

func TestContendedClaimHasOneHolder(t *testing.T) {
	l := open(t, tempPath(t))
	var holders atomic.Int32
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 500 {
				if release, err := l.Claim("cup"); !errors.Is(err, leaderboard.ErrClaimed) {
					check(err)
					if holders.Add(1) > 1 {
						t.Error("two hold the claim")
					}
					runtime.Gosched()
					holders.Add(-1)
					release()
				}
			}
		})
	}
	group.Wait()
}

func TestTournamentsAreFoundByReference(t *testing.T) {
	l := open(t, tempPath(t))
	_, err := l.Tournament(t.Context(), "")
	wantError(t, err, "no tournaments")

	other := cup(3, 3)
	other.Name = "other"
	first, second, third := start(t, l, cup(2, 2)), start(t, l, cup(4, 2)), start(t, l, other)
	for ref, want := range map[string]run{"cup@1": first, "cup@2": second, "cup": second, "other@1": third, "": third} {
		if got := must(l.Tournament(t.Context(), ref)); !reflect.DeepEqual(got, want.tournament) {
			t.Errorf("%q: got %+v, want %+v", ref, got, want.tournament)
		}
	}
	first.store(played(1, "a1 b2"))
	if got := must(l.Tournament(t.Context(), "")); got.Ref() != "cup@1" || got.Moves != 20 || !got.Finished.IsZero() {
		t.Errorf("after a write the latest is %+v", got)
	}
	check(second.Finish(t.Context()))
	if got := must(l.Tournament(t.Context(), "")); got.Ref() != "cup@2" || got.Finished.IsZero() {
		t.Errorf("after finishing the latest is %+v", got)
	}
	if got := must(l.Tournament(t.Context(), "cup")); got.Run != 2 {
		t.Errorf("the latest run is %d", got.Run)
	}
	_, err = l.Tournament(t.Context(), "cup@3")
	if wantError(t, err, `"cup@3"`, "other@1, cup@2, cup@1"); !errors.Is(err, leaderboard.ErrNotFound) {
		t.Errorf("%v is not ErrNotFound", err)
	}
	other.Entrants[1].Name = "a"
	wantError(t, l.Create(t.Context(), other), `two bots are named "a"`)
}
