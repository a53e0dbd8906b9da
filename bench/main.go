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
	"runtime"
	"slices"
	"strings"
	"time"
)

// bench is one run's options and scratch space.
type bench struct {
	ctx     context.Context
	repeats int
	quick   bool
	// botarena is the binary under test, and self this one.
	botarena, self string
	dir            string
	rooms          int
	peers          peers
}

// peers are the programs to compare with. Each is empty unless it was given.
type peers struct{ battlesnakeLoop, battlesnake, fastchess, randomMover, colyseus, python, pufferLoop, hisssLoop, kaggle string }

func (p *peers) addFlags() {
	add := func(path *string, name, usage string) {
		flag.Func(name, usage, func(program string) (err error) {
			if program, err = exec.LookPath(program); err == nil {
				*path, err = filepath.Abs(program)
			}
			return err
		})
	}
	add(&p.battlesnakeLoop, "battlesnake-loop", "a `program` around the Battlesnake engine, as docs/performance.md describes")
	add(&p.battlesnake, "battlesnake", "the official battlesnake `program`")
	flag.StringVar(&p.kaggle, "kaggle", "", "the `folder` that holds the Python package kaggle_environments")
	add(&p.python, "python", "a Python `program` that can import the package in python/")
	add(&p.pufferLoop, "pufferlib-loop", "a `program` around PufferLib's snake, as docs/training.md describes")
	add(&p.hisssLoop, "hisss-loop", "a `program` around hisss, as docs/training.md describes")
	add(&p.fastchess, "fastchess", "the fastchess `program`")
	add(&p.randomMover, "random-mover", "the `program` among fastchess's tests that plays random moves")
	add(&p.colyseus, "colyseus", "a `program` that serves Colyseus rooms, as docs/performance.md describes")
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
	{"turn", (*bench).snakeTurn},
	{"snakes", (*bench).randomSnakes},
	{"training", (*bench).training},
	{"stdio", (*bench).stdioBots},
	{"starts", (*bench).slowStarts},
	{"connect4", (*bench).pythonConnectFour},
	{"http", (*bench).httpBots},
	{"websocket", (*bench).socketBots},
	{"rooms", (*bench).brawlRooms},
	{"spectators", (*bench).spectators},
	{"sandbox", (*bench).sandboxedMoves},
	{"upload", (*bench).uploadToReady},
	{"contest", (*bench).uploadToRated},
	{"sandboxed-ladder", (*bench).sandboxedLadder},
	{"pages", (*bench).pages},
	{"swiss", (*bench).swissPairing},
	{"formats", (*bench).formatCost},
	{"games", (*bench).largestGames},
	{"wide", (*bench).wide},
}

// longRows take minutes, and are measured only when -only names them.
var longRows = []row{
	{"timeouts", (*bench).timeouts},
	{"capacity", (*bench).capacity},
	{"ladder", (*bench).ladderOf500},
	{"workers", (*bench).workerScaling},
	{"intake", (*bench).workerIntake},
	{"memory", (*bench).memory},
	{"browser", (*bench).browser},
	{"slow-line", (*bench).slowLine},
}

// roles are the other programs that this binary can be, by first argument.
var roles = map[string]func() error{
	"instant-bot": instantBot, "thinking-bot": thinkingBot, "socket-bot": socketBot, "echo": echo,
	"crowd": crowd, "bare-rooms": bareRooms, "sleeping-bot": sleepingBot, "slow-starter": slowStarter,
}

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
	only := flag.String("only", "", "measure only these `rows`, with commas between them")
	flag.IntVar(&b.repeats, "repeats", 3, "measurements of each row")
	flag.BoolVar(&b.quick, "quick", false, "tiny sizes and one repeat, to see that everything works")
	flag.StringVar(&b.botarena, "botarena", "", "the `binary` to measure (default: built from this checkout)")
	flag.IntVar(&b.rooms, "rooms", 400, "how many rooms to fill")
	b.peers.addFlags()
	flag.Parse()
	wanted, err := chooseRows(*only)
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
	for _, r := range wanted {
		if err := b.report(r); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}

func chooseRows(only string) (chosen []row, err error) {
	if only == "" {
		return rows, nil
	}
	all := slices.Concat(rows, longRows)
	var names []string
	for _, r := range all {
		names = append(names, r.name)
	}
	for name := range strings.SplitSeq(only, ",") {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no row %q; choose from %s", name, strings.Join(names, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (b *bench) prepare() (err error) {
	if b.quick || b.repeats < 1 {
		b.repeats = 1
	}
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	if b.botarena != "" {
		b.botarena, err = filepath.Abs(b.botarena)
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
	var repeats [][]figure
	began := time.Now()
	for range b.repeats {
		forgetPeak()
		figures, err := r.measure(b)
		if err != nil {
			return err
		}
		repeats = append(repeats, figures)
	}
	fmt.Printf("\n%s (%.0f s)\n", r.name, time.Since(began).Seconds())
	for i, first := range repeats[0] {
		var values []float64
		for _, figures := range repeats {
			values = append(values, figures[i].value)
		}
		if slices.Sort(values); values[0] == missing {
			fmt.Printf("  %-58s %10s\n", first.label, "missing")
		} else {
			fmt.Printf("  %-58s %10s  (%s to %s)\n", first.label, digits(values[len(values)/2]), digits(values[0]), digits(values[len(values)-1]))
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
	if ours == missing || theirs == missing {
		return missing
	}
	return ours / theirs
}
