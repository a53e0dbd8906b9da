package process

import (
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"sync"
)

var ownCgroups = sync.OnceValue(func() []cgroup { return limitedCgroups(os.DirFS("/")) })

func availableMemory() (float64, bool) { return availableIn(os.DirFS("/"), ownCgroups()) }

// availableIn returns the least share that the machine, or any of the control groups, has left.
func availableIn(root fs.FS, groups []cgroup) (share float64, known bool) {
	info := readText(root, "proc/meminfo")
	total := field(info, "MemTotal:")
	if total == 0 {
		return 0, false
	}
	share = field(info, "MemAvailable:") / total
	for _, g := range groups {
		used := field(readText(root, g.dir+g.usage), "")
		if g.controller == "memory" {
			// Cached files are given back before anything is swapped or killed.
			stat := readText(root, g.dir+"/memory.stat")
			used -= field(stat, g.prefix+"inactive_file ") + field(stat, "\n"+g.prefix+"active_file ")
		}
		share = min(share, 1-used/g.limit)
	}
	return share, true
}

// cgroup is a control group's limit on this process, such as a container has.
type cgroup struct {
	controller, dir string
	// max and usage are the names of files, and prefix starts the labels in memory.stat.
	max, usage, prefix string
	limit              float64
}

// cgroupLimits are keyed by the controller in /proc/self/cgroup, which is empty in version 2. The limit
// on tasks counts threads too, and reaching it would crash a bot that is playing, or this process.
var cgroupLimits = map[string][]cgroup{
	"":       {{controller: "memory", max: "/memory.max", usage: "/memory.current"}, {controller: "pids", max: "/pids.max", usage: "/pids.current"}},
	"memory": {{controller: "memory", max: "/memory.limit_in_bytes", usage: "/memory.usage_in_bytes", prefix: "total_"}},
	"pids":   {{controller: "pids", max: "/pids.max", usage: "/pids.current"}},
}

func limitedCgroups(root fs.FS) (groups []cgroup) {
	const unlimited = 1 << 60
	for line := range strings.Lines(readText(root, "proc/self/cgroup")) {
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(parts) < 3 {
			continue
		}
		top := path.Join("sys/fs/cgroup", parts[1])
		for _, g := range cgroupLimits[parts[1]] {
			for g.dir = path.Join(top, parts[2]); strings.HasPrefix(g.dir, top); g.dir = path.Dir(g.dir) {
				g.limit = field(readText(root, g.dir+g.max), "")
				if g.limit > 0 && g.limit < unlimited {
					groups = append(groups, g)
				}
			}
		}
	}
	return groups
}

func readText(root fs.FS, name string) string {
	text, _ := fs.ReadFile(root, name) // what cannot be read sets no limit
	return string(text)
}

// field returns the number that follows a label, or 0.
func field(text, label string) float64 {
	_, rest, _ := strings.Cut(text, label)
	word, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	number, _ := strconv.ParseFloat(strings.TrimSuffix(word, " kB"), 64)
	return number
}
