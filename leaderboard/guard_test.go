//go:build unix

package leaderboard_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/botarena/botarena/leaderboard"
)

func matchesIn(t *testing.T, path string) int64 {
	t.Helper()
	wantRows(t, path, `PRAGMA integrity_check`, "ok")
	l := must(leaderboard.OpenExisting(t.Context(), path))
	defer l.Close()
	return must(l.Summary(t.Context(), "cup")).Matches
}

func TestADisplacedDatabaseStopsWritesAndIsSaved(t *testing.T) {
	// Each case is a shell command, with the files that must then hold so many matches.
	// "other.db" starts as a backup with one match.
	for command, want := range map[string]map[string]int64{
		"rm botarena.db*":                 nil,
		"rm botarena.db":                  nil,
		"rm -r $PWD":                      nil,
		"rm botarena.db-wal":              {"botarena.db": 50},
		"rm botarena.db-shm":              {"botarena.db": 50},
		"rm botarena.db-*":                {"botarena.db": 50},
		"mv botarena.db-wal elsewhere":    {"botarena.db": 50},
		"mv botarena.db moved.db":         {"moved.db": 50},
		"mkdir old; mv botarena.db* old/": {"old/botarena.db": 50},
		"mv other.db botarena.db":         {"botarena.db": 1},
	} {
		t.Run(command, func(t *testing.T) {
			path := tempPath(t)
			dir := filepath.Dir(path)
			t.Setenv("TMPDIR", t.TempDir())
			r, site := start(t, open(t, path), cup(2, 2)), open(t, path)
			r.store(played(1, "a1 b2"))
			check(site.Backup(t.Context(), filepath.Join(dir, "other.db")))
			r.store(cycle(50, "a1 b2")...)
			shell(t, dir, command)

			err := r.Commit(t.Context(), []leaderboard.Match{played(51, "a1 b2")})
			if !errors.Is(err, leaderboard.ErrDisplaced) || r.Has(51) {
				t.Fatalf("a commit gave %v", err)
			}
			_, unread := r.ledger.Standings(t.Context(), r.tournament)
			saved := regexp.MustCompile(`(?:safe|saved) in (.*?): `).FindStringSubmatch(err.Error())[1]
			for _, later := range []error{unread, r.Finish(t.Context()), site.Ping(t.Context()), r.ledger.Close(), site.Close()} {
				wantError(t, later, leaderboard.ErrDisplaced.Error(), saved)
			}
			if got := matchesIn(t, saved); got != 50 {
				t.Errorf("%s has %d matches", saved, got)
			}
			for name, matches := range want {
				if got := matchesIn(t, filepath.Join(dir, name)); got != matches {
					t.Errorf("%s has %d matches, want %d", name, got, matches)
				}
			}
		})
	}
}

// shell uses another process, since closing a file here would drop SQLite's locks on it.
func shell(t *testing.T, dir, command string) {
	cmd := exec.Command("sh", "-c", strings.ReplaceAll(command, "$PWD", `"$PWD"`))
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", command, err, out)
	}
}

func TestAFileCopiedOverTheDatabaseIsNoticedAndLeftWhole(t *testing.T) {
	path := tempPath(t)
	r := start(t, open(t, path), cup(2, 2))
	r.store(played(1, "a1 b2"))
	check(r.ledger.Backup(t.Context(), path+".backup"))
	r.store(cycle(50, "a1 b2")...)
	// An old time, as the clock that stamps files may not have moved since the last checkpoint.
	shell(t, filepath.Dir(path), "cp botarena.db.backup botarena.db && touch -t 200001010000 botarena.db")
	wantError(t, r.Commit(t.Context(), []leaderboard.Match{played(51, "a1 b2")}), "written over it")
	wantError(t, r.ledger.Close(), "written over it")
	if string(must(os.ReadFile(path))) != string(must(os.ReadFile(path+".backup"))) {
		t.Error("the copy was changed")
	}
	if _, err := os.Stat(path + "-wal"); err == nil {
		t.Error("the old log is left to be applied to the copy")
	}
}

func TestCheckpointsAndCompactingAreNoDisplacement(t *testing.T) {
	path := tempPath(t)
	r := start(t, open(t, path), cup(2, 2))
	for number := range int64(20) {
		m := played(number+1, "a1 b2")
		m.Replay = make([]byte, 100_000)
		r.store(m)
		other := must(leaderboard.OpenExisting(t.Context(), path))
		check(errors.Join(other.Compact(t.Context()), other.Close(), r.ledger.Ping(t.Context())))
	}
}

// readOnlyEnv names the database for the child process of the test below.
const readOnlyEnv = "BOTARENA_TEST_READ_ONLY"

func TestBackupsAreReadFromAReadOnlyFolder(t *testing.T) {
	if path := os.Getenv(readOnlyEnv); path != "" {
		readOnly(t, path)
		return
	}
	// The folders above t.TempDir are closed to other users.
	dir := must(os.MkdirTemp("/tmp", "read-only-"))
	defer os.RemoveAll(dir)
	temp, folder := filepath.Join(dir, "temp"), filepath.Join(dir, "backups")
	shell(t, dir, "mkdir temp backups")
	check(os.WriteFile(filepath.Join(folder, "released.db"), must(os.ReadFile(releasedBackup)), 0o600))
	check(open(t, released(t)).Backup(t.Context(), filepath.Join(folder, "new.db")))
	shell(t, dir, "chmod 444 backups/*; chmod 555 backups; chmod 755 .; chmod 777 temp")
	defer shell(t, dir, "chmod 755 backups")
	for _, name := range []string{"released.db", "new.db"} {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), readOnlyEnv+"="+filepath.Join(folder, name), "TMPDIR="+temp)
		if out, err := child.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
	if left := must(os.ReadDir(temp)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func readOnly(t *testing.T, path string) {
	// Root may write anywhere.
	if os.Geteuid() == 0 {
		check(syscall.Seteuid(65534))
		defer func() { check(syscall.Seteuid(0)) }()
	}
	l := must(leaderboard.OpenExisting(t.Context(), path))
	defer l.Close()
	if got := must(l.Standings(t.Context(), must(l.Tournament(t.Context(), "party")))); got.Matches != 24 {
		t.Errorf("got %+v", got)
	}
	_, err := l.Secret(t.Context())
	wantError(t, err, "only")
	restored := tempPath(t)
	check(l.Backup(t.Context(), restored))
	if pools := must(open(t, restored).Pools(t.Context())); len(pools) != 3 {
		t.Errorf("the restored database has %+v", pools)
	}
	if filepath.Base(path) == "new.db" {
		// Any other program can read it there too.
		wantRows(t, path, `SELECT count(*) FROM matches`, "48")
	}
}
