//go:build unix

package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
)

// procStat is part of /proc/PID/stat. It is zero for a process that has gone.
type procStat struct {
	parent, group, started int
	// thread says that the id is that of a process's later thread, which /proc does not list.
	thread bool
	// mayHaveEnvironment is true if it has one, or is in the middle of exec.
	mayHaveEnvironment bool
}

func readStat(pid int) procStat {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The name may hold anything. The fields after it start with the third.
	const parent, group, started, size, code, exitSignal, envStart, envEnd = 4 - 3, 5 - 3, 22 - 3, 23 - 3, 26 - 3, 38 - 3, 50 - 3, 51 - 3
	fields := bytes.Fields(text[bytes.LastIndexByte(text, ')')+1:])
	if len(fields) <= envEnd {
		return procStat{}
	}
	return procStat{
		parent: atoi(fields[parent]), group: atoi(fields[group]), started: atoi(fields[started]), thread: atoi(fields[exitSignal]) == -1,
		// Zombies and the kernel's threads have no memory, and exec sets the code's address last.
		mayHaveEnvironment: atoi(fields[size]) > 0 && (atoi(fields[code]) == 0 || !bytes.Equal(fields[envStart], fields[envEnd])),
	}
}

// newestPid returns the last id that the system has given out, or 0.
func newestPid() int {
	text, _ := os.ReadFile("/proc/loadavg")
	return atoi(bytes.TrimSpace(text[bytes.LastIndexByte(text, ' ')+1:]))
}

func atoi(digits []byte) int {
	number, _ := strconv.Atoi(string(digits))
	return number
}

// listFolder is cheaper than os.ReadDir, and leaves processes in order of id.
func listFolder(path string) []string {
	folder, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	return names
}
