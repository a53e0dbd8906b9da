// Bench measures botarena beside its peers and the machine's limits, in one run.
// docs/performance.md has the method and the current figures.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
)

// bench is one run's options and scratch space.
type bench struct {
	ctx     context.Context
	repeats int
	quick   bool
	// botarena is the binary under test, and self this one.
	botarena, self string
	dir            string

	battlesnakeLoop string
}

// A row measures one piece of work once, and returns our figure and those to compare it with.
type row struct {
	name    string
	measure func(*bench) ([]figure, error)
}

// figure is one measurement. Ratios are taken within a repeat, so that drift cancels out.
type figure struct {
	label string
	value float64
}

var rows = []row{
	{"snakes", (*bench).randomSnakes},
	{"stdio", (*bench).stdioBots},
	{"http", (*bench).httpBots},
	{"rooms", (*bench).brawlRooms},
	{"spectators", (*bench).spectators},
	{"sandbox", (*bench).sandboxedMoves},
	{"upload", (*bench).uploadToReady},
	{"pages", (*bench).pages},
	{"swiss", (*bench).swissPairing},
	{"formats", (*bench).formatCost},
	{"memory", (*bench).memory},
}

// roles are the other programs that this binary can be, by first argument.
var roles = map[string]func() error{"instant-bot": instantBot, "echo": echo, "crowd": crowd}

func main() {
	log.SetFlags(0)
	action := run
	if len(os.Args) > 1 && roles[os.Args[1]] != nil {
		action = roles[os.Args[1]]
	}
	if err := action(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b := &bench{ctx: ctx}
	only := flag.String("only", "", "measure only the rows that match this `regexp`")
	flag.IntVar(&b.repeats, "repeats", 5, "measurements of each row")
	flag.BoolVar(&b.quick, "quick", false, "tiny sizes and one repeat, to see that everything works")
	flag.StringVar(&b.botarena, "botarena", "", "the `binary` to measure (default: built from this checkout)")
	flag.StringVar(&b.battlesnakeLoop, "battlesnake-loop", "", "a `program` that prints the games a second of the Battlesnake engine's bare loop")
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "botarena-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if err := b.prepare(); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, %s; median of %d (least to most)\n", runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), runtime.Version(), b.repeats)
	for _, r := range rows {
		if wanted.MatchString(r.name) {
			if err := b.report(r); err != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
		}
	}
	return nil
}

func (b *bench) prepare() (err error) {
	if b.quick || b.repeats < 1 {
		b.repeats = 1
	}
	if b.self, err = os.Executable(); err != nil || b.botarena != "" {
		return err
	}
	b.botarena = filepath.Join(b.dir, "botarena.exe")
	build := exec.CommandContext(b.ctx, "go", "build", "-o", b.botarena, "github.com/botarena/botarena/cmd/botarena")
	build.Stderr = os.Stderr
	return build.Run()
}

// size scales an amount of work down for a quick run.
func (b *bench) size(full int) int {
	if b.quick {
		return max(full/100, 2)
	}
	return full
}

// missing is the value of a peer that was not given.
const missing = -1

func (b *bench) report(r row) error {
	var labels []string
	values := map[string][]float64{}
	for range b.repeats {
		figures, err := r.measure(b)
		if err != nil {
			return err
		}
		for _, f := range figures {
			if values[f.label] == nil {
				labels = append(labels, f.label)
			}
			values[f.label] = append(values[f.label], f.value)
		}
	}
	fmt.Printf("\n%s\n", r.name)
	for _, label := range labels {
		sorted := slices.Sorted(slices.Values(values[label]))
		if sorted[0] == missing {
			fmt.Printf("  %-58s %10s\n", label, "missing")
		} else {
			fmt.Printf("  %-58s %10s  (%s to %s)\n", label, digits(sorted[len(sorted)/2]), digits(sorted[0]), digits(sorted[len(sorted)-1]))
		}
	}
	return nil
}

func digits(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}

func ratio(ours, theirs float64) float64 {
	if theirs == missing {
		return missing
	}
	return ours / theirs
}
