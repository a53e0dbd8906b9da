//go:build linux && amd64

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/botarena/botarena/internal/testenv"
)

const mingw = "x86_64-w64-mingw32-gcc"

// wine is a folder on a Windows machine of the test's own, with botarena.exe on its PATH.
type wine struct {
	*testing.T
	prefix, dir string
}

// startWine builds botarena for Windows, and boots a machine that lasts as long as the test.
func startWine(t *testing.T) wine {
	if testing.Short() {
		t.Skip("builds for Windows, and starts Wine")
	}
	for _, program := range []string{"wine", "wineserver", mingw} {
		testenv.Program(t, program)
	}
	// Go's test cache knows only of the files that this system compiles, and those that a test looks at.
	_, _ = filepath.Glob(filepath.Join(testenv.Root(t), "internal/*/*_windows.go"))

	w := wine{T: t, prefix: t.TempDir()}
	w.dir = w.prefix
	// Without optimisation, this takes half the time.
	build := exec.Command("go", "build", "-gcflags=all=-N -l -dwarf=false", "-ldflags=-s", "-o", w.path("botarena.exe"))
	build.Env = append(os.Environ(), "GOOS=windows", "CGO_ENABLED=0")
	w.expect("", build)

	// The server ends by itself a minute after its last program, even if the test is killed.
	w.must(w.command("wineserver", "-p60").Run())
	t.Cleanup(func() {
		_ = w.command("wineserver", "-k").Run()
		_ = w.command("wineserver", "-w").Run()
		testenv.Await(t, "Wine's programs to end", func() bool { return !w.isBusy() })
	})
	w.expect("", w.command("wine", "wineboot", "--init"))
	if library := filepath.Join(w.prefix, "drive_c/windows/system32/bcryptprimitives.dll"); !exists(library) {
		w.expect("", exec.Command(mingw, "-shared", "-o", library, "testdata/bcryptprimitives.c"))
	}
	w.must(os.Rename(w.path("botarena.exe"), w.onPath("botarena.exe")))
	return w
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (w wine) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// in returns a new folder for a subtest, with a name such as people's folders have.
func (w wine) in(t *testing.T) wine {
	w.T, w.dir = t, filepath.Join(w.prefix, "drive_c", "Zoë's bots & more", filepath.Base(t.Name()))
	w.must(os.MkdirAll(w.dir, 0o777))
	return w
}

func (w wine) path(name string) string   { return filepath.Join(w.dir, name) }
func (w wine) onPath(name string) string { return filepath.Join(w.prefix, "drive_c/windows", name) }

func (w wine) write(name, text string) {
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o777))
	w.must(os.WriteFile(w.path(name), []byte(text), 0o666))
}

// compileBot builds testdata/bot.c.
func (w wine) compileBot(path, way string) {
	w.must(os.MkdirAll(filepath.Dir(path), 0o777))
	w.expect("", exec.Command(mingw, "-o", path, `-DWAY="`+way+`"`, "testdata/bot.c"))
}

func (w wine) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	// With no display, and with these parts off, Wine opens no window or debugger, and downloads nothing.
	cmd.Dir, cmd.Env = w.dir, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + w.prefix, "TMPDIR=" + w.prefix, "WINEPREFIX=" + w.prefix, "LC_ALL=C.UTF-8",
		"WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
	}
	return cmd
}

func (w wine) botarena(args ...string) *exec.Cmd {
	return w.command("wine", append([]string{w.onPath("botarena.exe")}, args...)...)
}

// start starts a command, and returns what reads its output so far.
func (w wine) start(cmd *exec.Cmd) (output func() string) {
	// Wine's services would keep a pipe open.
	log, err := os.CreateTemp(w.prefix, "output")
	w.must(err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	w.must(cmd.Start())
	w.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return func() string {
		text, _ := os.ReadFile(log.Name())
		return string(text)
	}
}

// expect runs a command, which must succeed and print something that matches a pattern.
func (w wine) expect(pattern string, cmd *exec.Cmd) {
	w.Helper()
	output := w.start(cmd)
	if err := cmd.Wait(); err != nil || !regexp.MustCompile(pattern).MatchString(output()) {
		w.Fatalf("%s: want %s, got %v:\n%s", cmd, pattern, err, output())
	}
}

// isBusy says whether any process runs in the folder, or under it.
func (w wine) isBusy() bool {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if dir, _ := os.Readlink(link); strings.HasPrefix(dir, w.dir) {
			return true
		}
	}
	return false
}
