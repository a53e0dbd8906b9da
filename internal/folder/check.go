package folder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/process"
)

// checkProgram says why the first word of a command could not be started in dir.
func checkProgram(dir, program string) error {
	if program == "" {
		return errors.New("the first word is empty; name a program")
	}
	hint := ""
	if strings.Contains(program, " ") {
		hint = " (in a list, each argument is an item of its own)"
	}
	local, localErr := os.Stat(Resolve(dir, program))
	_, runErr := process.LookPath(Resolve(dir, program))
	if filepath.Base(program) != program {
		switch {
		case runErr == nil:
			return nil
		case localErr != nil:
			return fmt.Errorf("cannot find the program %q: %w; build it, or correct the path%s", program, localErr, hint)
		case local.IsDir():
			return fmt.Errorf("%q is a folder; name the program in it", program)
		case runtime.GOOS == "windows":
			return fmt.Errorf("%q is no Windows program; build it as %[1]s.exe, or put its interpreter first", program)
		}
		return fmt.Errorf("%q may not be run; use chmod +x on it, or put its interpreter first", program)
	}
	onPath, err := process.LookPath(program)
	found, _ := os.Stat(onPath)
	switch {
	case err != nil && localErr == nil && !local.IsDir():
		return fmt.Errorf("%q is in the config's folder, not on PATH; write ./%[1]s", program)
	case err != nil:
		return fmt.Errorf("cannot find the program %q on PATH; install it, or give its path%s", program, hint)
	case runErr == nil && !os.SameFile(found, local):
		return fmt.Errorf("%q is both in the config's folder and on PATH; write ./%[1]s or %s", program, onPath)
	}
	return nil
}

// Check reports what is wrong with a source, under the keys "dir", "build", "command" and "files".
// What a build may have yet to write is checked only after it.
func (s Source) Check(report func(key string, err error)) {
	if !isDir(s.Dir) {
		report("dir", fmt.Errorf("there is no folder %s; name the one that holds the program", s.Dir))
		return
	}
	if strings.Contains(strings.Join(slices.Concat(s.Command, s.Build), ""), "\x00") {
		report("command", errors.New("it has a NUL character, which no program can be given; remove it"))
	}
	if len(s.Build) > 0 {
		report("build", checkProgram(s.Dir, s.Build[0]))
		return
	}
	switch {
	case s.Module && !isFile(Resolve(s.Dir, s.Command[0])):
		report("command", fmt.Errorf("there is no file %s; build the module, or check the path", Resolve(s.Dir, s.Command[0])))
	case len(s.Command) > 0 && !s.Module:
		report("command", checkProgram(s.Dir, s.Command[0]))
	}
	for i, pattern := range s.Files {
		_, err := Glob(s.Dir, pattern)
		report(fmt.Sprintf("files[%d]", i+1), err)
	}
}
