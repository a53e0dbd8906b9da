//go:build linux

package soak

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// gauges are what must stay flat. The slack is for pools and caches, which are bounded but
// may be less full at the first reading.
var gauges = [...]struct {
	name  string
	slack float64
	read  func(s *soak, metrics string) float64
}{
	// The collector's goal is twice what it last found alive.
	{"MB of live heap", 6, metric("go_memstats_next_gc_bytes", 2e6)},
	// That is Go's heap and SQLite's caches. The rest of what is resident is the program's own file.
	{"MB of private memory", 40, metric("process_resident_memory_anon_bytes", 1e6)},
	{"MB of mapped files", 25, metric("process_resident_memory_file_bytes", 1e6)},
	{"goroutines", 30, metric("go_goroutines", 1)},
	{"open files", 48, metric("process_open_fds", 1)},
	{"processes", 10, func(*soak, string) float64 { return float64(len(reapOrphans())) }},
	{"temporary files", 0, func(s *soak, _ string) float64 {
		temporary, _ := filepath.Glob(s.path("tmp/*"))
		staged, _ := filepath.Glob(s.path("botarena.db-bots/staging-*"))
		return float64(len(temporary) + len(staged))
	}},
}

func metric(name string, unit float64) func(*soak, string) float64 {
	line := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`)
	return func(s *soak, metrics string) float64 {
		value, err := strconv.ParseFloat(line.FindStringSubmatch(metrics)[1], 64)
		s.must(err)
		return value / unit
	}
}

// reading has a value for each of the gauges.
type reading [len(gauges)]float64

func (r reading) String() string {
	var parts []string
	for i, gauge := range gauges {
		parts = append(parts, fmt.Sprintf("%.4g %s", r[i], gauge.name))
	}
	return strings.Join(parts, ", ")
}

func (s *soak) measure() (now reading) {
	var metrics string
	s.must(s.ask(s.Context(), "", "GET "+s.server.metrics, "", &metrics))
	for i, gauge := range gauges {
		now[i] = gauge.read(s, metrics)
	}
	return now
}

// lower keeps the lesser of each value. What is in passing use only ever adds to a gauge.
func (r *reading) lower(other reading) {
	for i := range r {
		r[i] = min(r[i], other[i])
	}
}

// atRest takes a reading once the visitors have gone and there is nothing left to play.
func (s *soak) atRest() reading {
	s.await("the cup to end", s.cupIsOver)
	s.await("the ladder to rest", func() bool {
		var ladder struct{ Matches, Planned int }
		s.must(s.ask(s.Context(), "", "GET api/tournaments/ladder", "", &ladder))
		return ladder.Matches >= ladder.Planned
	})
	http.DefaultClient.CloseIdleConnections()
	least := s.measure()
	for range 20 {
		time.Sleep(10 * time.Millisecond)
		least.lower(s.measure())
	}
	return least
}

// checkFlat waits for each gauge to come back to where it was.
func (s *soak) checkFlat(first reading) {
	least := s.measure()
	for i, gauge := range gauges {
		most := first[i] + gauge.slack
		if !eventually(func() bool { least.lower(s.measure()); return least[i] <= most }) {
			s.Errorf("%s rose from %.4g to %.4g", gauge.name, first[i], least[i])
		}
	}
}

// checkGone follows the end of a server.
func (s *soak) checkGone() {
	s.checkLog()
	if !eventually(func() bool { return len(reapOrphans()) == 0 }) {
		s.Fatalf("processes outlive the server: %v", reapOrphans())
	}
}

type process struct{ id, parent int }

func (p process) String() string {
	command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", p.id))
	return fmt.Sprintf("%d %.200q", p.id, command)
}

// descendants includes the zombies.
func descendants(root int) (found []process) {
	children := map[int][]process{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file)
		// The name, in brackets, may hold anything.
		afterName := stat[strings.LastIndex(string(stat), ")")+1:]
		var p process
		if _, err := fmt.Sscanf(string(afterName), " %s %d", new(string), &p.parent); err == nil {
			p.id, _ = strconv.Atoi(filepath.Base(filepath.Dir(file)))
			children[p.parent] = append(children[p.parent], p)
		}
	}
	found = children[root]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].id]...)
	}
	return found
}

// reapOrphans does for the dead what init would, and returns the processes that remain.
func reapOrphans() (left []process) {
	for _, p := range descendants(os.Getpid()) {
		if reaped, _ := syscall.Wait4(p.id, nil, syscall.WNOHANG, nil); reaped != p.id {
			left = append(left, p)
		}
	}
	return left
}
