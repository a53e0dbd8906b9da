//go:build linux

package cli

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules/builtin"
)

const randomBot = "[[bot]]\nbuiltin = 'random'"

// expectAnswer makes a request, which is a POST if it has a body, and checks the status and a part of the answer.
func (f folder) expectAnswer(client *http.Client, url, body string, status int, part string) string {
	f.Helper()
	request, _ := http.NewRequestWithContext(f.Context(), http.MethodGet, url, strings.NewReader(body))
	if body != "" {
		request.Method = http.MethodPost
		request.Header.Set("X-Forwarded-For", fmt.Sprint("192.0.2.", len(body)))
	}
	response, err := client.Do(request)
	if err != nil {
		f.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if response.StatusCode != status || !strings.Contains(string(answer), part) {
		f.Errorf("%s answers %s, not %d with %q: %.1500s", url, response.Status, status, part, answer)
	}
	return string(answer)
}

// upkeep runs a command in this process, and returns all that it writes.
func (f folder) upkeep(status int, args ...string) string {
	f.Helper()
	var out strings.Builder
	if got := execute(f.Context(), builtin.Games(), append(args, "--db", filepath.Join(f.dir, "botarena.db")), &out, &out); got != status {
		f.Fatalf("%v: exit status %d: %s", args, got, &out)
	}
	return out.String()
}

func TestABackupOfALiveRunIsRestoredAndResumed(t *testing.T) {
	t.Parallel()
	live, restored := newGated(t), folder{t, t.TempDir()}
	live.allow(5)
	run := live.start("run", "cup.toml", "--concurrency", "1")
	live.awaitMatches(4)
	backup := folder{t, t.TempDir()}
	live.upkeep(exitDone, "admin", "backup", filepath.Join(backup.dir, "botarena.db"))
	live.allow(1000)
	live.finish(run)

	target := filepath.Join(restored.dir, "botarena.db")
	backup.upkeep(exitDone, "admin", "backup", target)
	if refusal := backup.upkeep(exitFailed, "admin", "backup", target); !strings.Contains(refusal, "already exists") {
		t.Error(refusal)
	}
	if refusal := backup.upkeep(exitFailed, "admin", "backup", filepath.Join(restored.dir, "none", "x.db")); !strings.Contains(refusal, "there is no folder") {
		t.Error(refusal)
	}
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o600 || strings.Count(restored.matches(), "\n") != 4 {
		t.Errorf("the restored database is %v, %v", info, err)
	}
	// Any database will do for a contest's secret playoff.
	restored.upkeep(exitDone, "admin", "backup", filepath.Join(backup.dir, "botarena.db-playoff"))
	withPlayoff := filepath.Join(t.TempDir(), "monday.db")
	backup.upkeep(exitDone, "admin", "backup", withPlayoff)
	if _, err := os.Stat(withPlayoff + "-playoff"); err != nil {
		t.Error(err)
	}
	if restored.finish(restored.start("run", filepath.Join(live.dir, "cup.toml"))); restored.matches() != live.matches() {
		t.Error("the restored run ends otherwise")
	}
}

func TestPruningKeepsResultsAndRatings(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "[format]\ngames = 300", greedyBot, randomBot)
	f.finish(f.start("run", "cup.toml"))
	before := f.matches() + f.query("standings")
	for _, step := range []struct {
		status     int
		args, says string
	}{
		{exitUsage, "admin prune", "say what is old"},
		{exitDone, "admin prune --days 1", "Pruned 0 matches"},
		{exitDone, "admin prune --days 0 --dry-run", "Would prune 300 matches"},
		{exitDone, "admin prune --keep 0 --logs-only", "Pruned"},
		{exitDone, "replay verify", "300 replays verified"},
		{exitDone, "admin prune cup --keep 10 --compact", "Pruned 290 matches"},
		{exitDone, "admin prune --keep 10", "Pruned 0 matches"},
		{exitFailed, "replay show 290", "cup@1/290: its replay was pruned"},
		{exitDone, "replay show 291", "greedy"},
		{exitDone, "replay verify", "10 replays verified"},
	} {
		if said := f.upkeep(step.status, strings.Fields(step.args)...); !strings.Contains(said, step.says) {
			t.Errorf("%s: %s", step.args, said)
		}
	}
	if after := f.matches() + f.query("standings"); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
	defer kill(f.start("serve", "--listen", "127.0.0.1:0"))
	f.expectAnswer(http.DefaultClient, f.awaitLog(`open at (\S+)\n`)+"tournaments/cup/matches/1", "", http.StatusGone, "This replay was pruned")
}

func TestAPrunedTimeIsUnknownAndNotZero(t *testing.T) {
	t.Parallel()
	f := newGated(t)
	f.allow(1000)
	f.finish(f.start("run", "cup.toml"))
	if shown := f.upkeep(exitDone, "replay", "show", "1"); strings.Contains(shown, "pruned") {
		t.Errorf("before pruning:\n%s", shown)
	}
	f.upkeep(exitDone, "admin", "prune", "--keep", "0", "--logs-only")
	file := f.write("one.replay", f.upkeep(exitDone, "replay", "export", "1", "--format", "replay"))
	for _, args := range [][]string{{"1"}, {"1", "--tick", "0"}, {file}} {
		shown := f.upkeep(exitDone, append([]string{"replay", "show"}, args...)...)
		if !strings.Contains(shown, "pruned") || strings.Contains(shown, " ms") {
			t.Errorf("%s:\n%s", args, shown)
		}
	}
	if frames := f.upkeep(exitDone, "replay", "export", "1", "--format", "jsonl"); !strings.Contains(frames, `"action"`) || strings.Contains(frames, "micros") {
		t.Errorf("%.1000s", frames)
	}
}

// removeDatabase does what "rm botarena.db*" does.
func (f folder) removeDatabase() {
	names, _ := filepath.Glob(filepath.Join(f.dir, "botarena.db*"))
	for _, name := range names {
		if err := os.Remove(name); err != nil && !strings.HasSuffix(name, "-bots") {
			f.Fatal(err)
		}
	}
}

func TestARunWhoseDatabaseIsRemovedStopsAndCanBeResumed(t *testing.T) {
	t.Parallel()
	f := newGated(t)
	f.allow(5)
	run := f.start("run", "cup.toml", "--concurrency", "1")
	f.awaitMatches(4)
	stored := f.matches()
	f.removeDatabase()
	f.allow(1000)
	if run.Wait() == nil || strings.Contains(f.read("log"), "The same command resumes it") {
		t.Fatalf("the run succeeded, or gave the wrong advice:\n%s", f.read("log"))
	}
	if err := os.Rename(f.awaitLog(`saved in (.*?): `), filepath.Join(f.dir, "botarena.db")); err != nil || f.matches() != stored {
		t.Fatalf("%v: the saved database has\n%s", err, f.matches())
	}
	f.finish(f.start("run", "cup.toml"))
	if got := strings.Count(f.matches(), "\n"); got != gatedMatches {
		t.Errorf("the resumed run has %d matches", got)
	}
}

func TestAnIdleServerSavesARemovedDatabaseAndFailsItsHealthCheck(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "[format]\ngames = 6", greedyBot, randomBot)
	defer kill(f.start("serve", "cup.toml", "--listen", "127.0.0.1:0"))
	health := f.awaitLog(`(?s)open at (\S+)\n.*cup is finished`) + "healthz"
	f.expectAnswer(http.DefaultClient, health, "", http.StatusOK, "ok")
	f.removeDatabase()
	if _, err := os.Stat(f.awaitLog(`saved in (.*?): `)); err != nil {
		t.Error(err)
	}
	f.expectAnswer(http.DefaultClient, health, "", http.StatusServiceUnavailable, "removed, moved or replaced")
}

// certify writes the standard library's certificate for tests, and returns a client that trusts it.
func (f folder) certify() *http.Client {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		f.Fatal(err)
	}
	f.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	f.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	roots := x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
}

func TestAServerWithTLSWorkersMetricsAndLogs(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "[format]\ngames = 6", greedyBot, randomBot)
	client := f.certify()
	serve := f.start(strings.Fields(`serve cup.toml --listen 127.0.0.1:0 --workers 127.0.0.1:0 --concurrency 0
		--metrics 127.0.0.1:0 --log json --tls-cert cert.pem --tls-key key.pem`)...)
	site, metrics, url := f.awaitLog(`open at (https://[^"]+)"`), f.awaitLog(`(http://\S+/metrics)`), f.awaitLog(`(tls://[^"]+)"`)
	worker := f.start("worker", "@"+f.write("url", url+"\n"), "--nats-ca", "cert.pem", "--name", "<b>one", "--cache", "cache", "--log", "json")
	f.awaitLog("(cup is finished)")

	f.expectAnswer(client, site+"healthz", "", http.StatusOK, "ok")
	f.expectAnswer(client, site+"metrics", "", http.StatusNotFound, "")
	shown := f.expectAnswer(client, site+"workers", "", http.StatusOK, "&lt;b&gt;one") +
		f.expectAnswer(client, site+"api/workers", "", http.StatusOK, `"played":6`) +
		f.expectAnswer(client, metrics, "", http.StatusOK, `botarena_matches_played{tournament="cup"} 6`)
	if secret := regexp.MustCompile(`[0-9a-f]{32}`).FindString(url); strings.Contains(shown, secret) {
		t.Errorf("%s is shown", secret)
	}
	for _, process := range []*exec.Cmd{worker, serve} {
		_ = process.Process.Signal(syscall.SIGTERM)
		f.finish(process)
	}
	for line := range strings.Lines(f.read("log")) {
		var record struct{ Time, Level, Msg string }
		if err := json.Unmarshal([]byte(line), &record); err != nil || record.Time == "" || record.Level == "" || record.Msg == "" {
			t.Errorf("%v: %s", err, line)
		}
	}
}

func TestAFailedTournamentFailsTheHealthCheck(t *testing.T) {
	t.Parallel()
	f := newFolder(t, greedyBot, "[[bot]]\nname = 'broken'\ncommand = 'false'")
	serve := f.start("serve", "cup.toml", "--listen", "127.0.0.1:0")
	defer kill(serve)
	f.expectAnswer(http.DefaultClient, f.awaitLog(`(?s)open at (\S+)\n.*cannot start`)+"healthz", "", http.StatusServiceUnavailable, "stopped a tournament")
}

// from returns a client that connects from another loopback address.
func from(address string) *http.Client {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(address)}}
	return &http.Client{Transport: &http.Transport{DialContext: dialer.DialContext}}
}

func TestBehindTheManualsNginx(t *testing.T) {
	t.Parallel()
	program, f, addresses := testenv.Program(t, "nginx"), newFolder(t), freeAddresses(t, 2)
	front, back := addresses[0], addresses[1]
	site := "http://" + front + "/arena/"
	serve := f.start("serve", "--listen", back, "--url", site, "--trust-proxy", "127.0.0.1", "--max-rooms", "6")
	f.write("nginx.conf", `daemon off; master_process off; pid nginx.pid; events {}
		http { access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
		`+strings.NewReplacer("listen 80", "listen "+front, "127.0.0.1:7070", back).Replace(fromDocs(t, "operations.md", "nginx"))+"}")
	nginx := exec.Command(program, "-p", f.dir, "-c", "nginx.conf", "-e", "stderr")
	if nginx.Stderr = os.Stderr; nginx.Start() != nil {
		t.Fatal("cannot start nginx")
	}
	defer kill(nginx)
	f.awaitPort(front)
	f.awaitLog("(open at)")

	page := f.expectAnswer(http.DefaultClient, site+"leaderboards", "", http.StatusOK, "Leaderboards")
	for _, link := range regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllStringSubmatch(page, -1) {
		f.expectAnswer(http.DefaultClient, site+link[1], "", http.StatusOK, "")
	}
	// Each request claims to be from another address, which counts for nothing, by nginx or not.
	const create = `{"game":"tron"}`
	for i := range 3 {
		f.expectAnswer(from("127.0.0.2"), site+"api/rooms", create+strings.Repeat(" ", i), http.StatusCreated, "")
	}
	f.expectAnswer(from("127.0.0.2"), site+"api/rooms", create+"    ", http.StatusTooManyRequests, "your address")
	f.expectAnswer(from("127.0.0.2"), "http://"+back+"/api/rooms", create+"     ", http.StatusTooManyRequests, "your address")
	var room struct{ ID string }
	_ = json.Unmarshal([]byte(f.expectAnswer(from("127.0.0.3"), site+"api/rooms", create, http.StatusCreated, "")), &room)

	conn := f.visit(site + "rooms/" + room.ID)
	if _, err := conn.Read(); err != nil {
		t.Fatal(err)
	}
	_ = serve.Process.Signal(syscall.SIGTERM)
	if _, reason := hear(conn); !strings.Contains(reason, "stopping") {
		t.Errorf("the socket was closed with %q", reason)
	}
	f.finish(serve)
}
