package process

import (
	"os/exec"
	"path/filepath"
	"runtime"
)

// LocalName returns the name that a program has on this system. On Windows, python3 stands for
// whichever Python is installed, so that one command works everywhere.
func LocalName(program string) string {
	if runtime.GOOS != "windows" || program != "python3" {
		return program
	}
	for _, name := range []string{program, "python", "py"} {
		// WindowsApps has a python3 even without Python, which only points to the Microsoft Store.
		if path, err := exec.LookPath(name); err == nil && filepath.Base(filepath.Dir(path)) != "WindowsApps" {
			return name
		}
	}
	return program
}

// LookPath returns the file that starts when a command has this first word.
func LookPath(program string) (string, error) {
	path, err := exec.LookPath(LocalName(program))
	if err != nil {
		// Windows also finds a program in the working folder, which Go refuses to start.
		return "", err
	}
	return path, nil
}
