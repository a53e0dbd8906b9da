//go:build linux

package cli

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/runner/workers"
)

// natsNode makes this test binary a NATS server, with the config file that it names.
const natsNode = "BOTARENA_TEST_NATS_NODE"

func init() {
	if file := os.Getenv(natsNode); file != "" {
		options, err := server.ProcessConfigFile(file)
		if err != nil {
			panic(err)
		}
		node, err := server.NewServer(options)
		if err != nil {
			panic(err)
		}
		node.Start()
		node.WaitForShutdown()
		os.Exit(0)
	}
}

var hostsTaken atomic.Uint32

// freeAddresses are for servers that must be named before they start, or start twice. Each
// call has a loopback host of its own, so that no other test is given a port before it is used.
func freeAddresses(t *testing.T, count int) (addresses []string) {
	id := uint32(os.Getpid())<<4 + hostsTaken.Add(1)%16
	host := net.IPv4(127, byte(1+id>>16%254), byte(id>>8), byte(id)).String()
	for range count {
		listener, err := net.Listen("tcp", host+":0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

// fromDocs returns the first block of a language in a page of the manual.
func fromDocs(t *testing.T, page, language string) string {
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", page))
	_, block, found := strings.Cut(string(text), "```"+language+"\n")
	if block, _, _ = strings.Cut(block, "```"); !found {
		t.Fatalf("%s has no block of %s: %v", page, language, err)
	}
	return block
}

func (f folder) write(name, text string) string {
	path := filepath.Join(f.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		f.Fatal(err)
	}
	return path
}

func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

// startCluster starts three nodes, on which workers have the permissions that the manual lists.
func (f folder) startCluster() (nodes []*exec.Cmd, urlOf func(user string) string) {
	addresses := freeAddresses(f.T, 6)
	self, _ := os.Executable()
	for i, address := range addresses[:3] {
		node := exec.Command(self)
		node.Env = append(os.Environ(), natsNode+"="+f.write(fmt.Sprint("node", i), fmt.Sprintf(`
			server_name: n%d, listen: %q, jetstream { store_dir: %q }
			cluster { name: c, listen: %q, routes: ["nats://%s"] }
			authorization { users: [{user: coordinator, password: p}, {user: worker, password: p, permissions: {%s}}] }`,
			i, address, f.TempDir(), addresses[3+i], strings.Join(addresses[3:], `", "nats://`), fromDocs(f.T, "workers.md", "text"))))
		node.Stderr, node.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		if err := node.Start(); err != nil {
			f.Fatal(err)
		}
		f.Cleanup(func() { kill(node) })
		nodes = append(nodes, node)
	}
	for _, address := range addresses[:3] {
		f.awaitPort(address)
	}
	return nodes, func(user string) string {
		prefix := "nats://" + user + ":p@"
		return prefix + strings.Join(addresses[:3], ","+prefix)
	}
}

func (f folder) awaitPort(address string) {
	testenv.Await(f, address, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

// startWorker returns once the worker has joined.
func (f folder) startWorker(url, name string) *exec.Cmd {
	worker := f.start("worker", url, "--name", name, "--cache", "cache", "--concurrency", "2")
	f.Cleanup(func() { kill(worker) })
	f.outwaitLog(`joined worker=` + name)
	return worker
}

func TestTheManualListsAWorkersPermissions(t *testing.T) {
	publish, subscribe := workers.Permissions(workers.DefaultName)
	listed, needed := fromDocs(t, "workers.md", "text"), slices.Concat(publish, subscribe)
	for _, subject := range needed {
		if !strings.Contains(listed, `"`+subject+`"`) || strings.Count(listed, `"`) != 2*len(needed) {
			t.Errorf("it lacks %s, or has more than %q", subject, needed)
		}
	}
}

// gatedBot goes straight ahead. It adds a line to the file "started" as each match starts, and
// then waits until "allowed" has that many lines. $1 only leads to them, or they would be part of its version.
const gatedBot = `while read -r line; do case $line in
*'"start"'*)
	echo >>"${1%/*}/started"; ticket=$(wc -l <"${1%/*}/started")
	while [ "$ticket" -gt "$(wc -l <"${1%/*}/allowed")" ]; do sleep 0.1; done
	echo '{"type":"ready"}' ;;
*'"turn"'*) tick=${line#*'"tick":'}; echo "{\"tick\":${tick%%,*},\"action\":{}}" ;;
esac; done`

const gatedMatches = 16

// newGated returns a tournament that plays only as far as it is allowed.
func newGated(t *testing.T) folder {
	f := newFolder(t, fmt.Sprintf("[limits]\nmove = '9m'\nstart = '9m'\n[format]\ngames = %d", gatedMatches), greedyBot)
	f.write("bot.sh", gatedBot)
	f.write("cup.toml", f.read("cup.toml")+fmt.Sprintf("\n[[bot]]\nname = 'gated'\nfiles = ['bot.sh']\ncommand = ['sh', 'bot.sh', %q]", f.addGate()+"/nothing"))
	return f
}

// addGate makes the folder of gatedBot's files, to which ".gate" leads.
func (f folder) addGate() (dir string) {
	gate := folder{f.T, f.TempDir()}
	gate.write("started", "")
	gate.write("allowed", "")
	if err := os.Symlink(gate.dir, filepath.Join(f.dir, ".gate")); err != nil {
		f.Fatal(err)
	}
	return gate.dir
}

// allow lets the gated bot start some more times, trials included.
func (f folder) allow(starts int) {
	f.write(".gate/next", f.read(".gate/started")+strings.Repeat("\n", starts))
	if err := os.Rename(filepath.Join(f.dir, ".gate/next"), filepath.Join(f.dir, ".gate/allowed")); err != nil {
		f.Fatal(err)
	}
}

// outwait is for what may take a cluster several elections.
func (f folder) outwait(what string, holds func() bool) {
	f.Helper()
	for began := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > 3*time.Minute {
			f.Fatalf("gave up waiting for %s:\n%s", what, f.read("log"))
		}
	}
}

func (f folder) outwaitLog(text string) {
	f.outwait(text, func() bool { return strings.Contains(f.read("log"), text) })
}

// holdMatches lets a worker start the bot a few times, and returns once it is held at the gate.
func (f folder) holdMatches(worker *exec.Cmd) *exec.Cmd {
	f.allow(3)
	f.outwait("a match to be held", func() bool { return len(f.read(".gate/started")) > len(f.read(".gate/allowed")) })
	return worker
}

func TestKilledAndFrozenMachinesChangeNoResult(t *testing.T) {
	t.Parallel()
	local := newGated(t)
	local.allow(1000)
	local.finish(local.start("run", "cup.toml"))
	for _, kind := range []string{"embedded", "cluster"} {
		t.Run(kind, func(t *testing.T) {
			if kind == "cluster" && testing.Short() {
				t.Skip("a cluster's elections take seconds")
			}
			t.Parallel()
			f := newGated(t)
			run := []string{"run", "cup.toml", "--concurrency", "0", "--workers-lease", "3s"}
			var nodes []*exec.Cmd
			var urlOf func(string) string
			if kind == "cluster" {
				nodes, urlOf = f.startCluster()
				run = append(run, "--nats", urlOf("coordinator"))
			} else {
				run = append(run, "--workers", freeAddresses(t, 1)[0])
				urlOf = func(string) string { return f.awaitLog(`botarena worker (\S+)\n`) }
			}
			f.allow(1)
			coordinator := f.start(run...)
			f.outwaitLog("Playing")
			kill(f.holdMatches(f.startWorker(urlOf("worker"), "doomed")))
			frozen := f.holdMatches(f.startWorker(urlOf("worker"), "frozen"))
			f.awaitMatches(1)
			_ = frozen.Process.Signal(syscall.SIGSTOP)
			if kill(coordinator); nodes != nil {
				kill(nodes[0])
			}
			f.allow(1000)
			coordinator = f.start(run...)
			f.outwaitLog("Resuming")
			f.startWorker(urlOf("worker"), "steady")
			_ = frozen.Process.Signal(syscall.SIGCONT)
			f.outwait("the end", func() bool { return !testenv.Alive(coordinator.Process.Pid) })
			if f.finish(coordinator); f.matches() != local.matches() || f.query("standings") != local.query("standings") {
				t.Errorf("workers played\n%s\nand one machine\n%s\n%s", f.matches(), local.matches(), f.read("log"))
			}
		})
	}
}
