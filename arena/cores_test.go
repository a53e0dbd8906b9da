package arena_test

import (
	"context"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
)

// machine simulates two processors that are shared evenly among all busy threads.
type machine struct {
	mu      sync.Mutex
	threads int
}

// worker answers once each of its threads has run for work.
type worker struct {
	*thinker
	machine *machine
	threads int
	work    time.Duration
	usage   arena.Usage
	// took holds the wall time of each turn.
	took []time.Duration
}

func (*worker) Rest() {}

func (w *worker) Usage() arena.Usage {
	w.machine.mu.Lock()
	defer w.machine.mu.Unlock()
	return w.usage
}

func (w *worker) Prompt(tick int) {
	w.pending.Go(func() {
		m, began := w.machine, time.Now()
		m.mu.Lock()
		m.threads += w.threads
		for done := time.Duration(0); done < w.work; {
			m.mu.Unlock()
			time.Sleep(time.Millisecond)
			m.mu.Lock()
			share := 2 * time.Millisecond / time.Duration(max(m.threads, 2))
			done += share
			w.usage.Needed += share
			w.usage.Ran += share * time.Duration(w.threads)
			w.usage.Waited += (time.Millisecond - share) * time.Duration(w.threads)
		}
		m.threads -= w.threads
		w.took = append(w.took, time.Since(began))
		m.mu.Unlock()
		w.seat.Answer(tick, []byte(`{"add":3}`), rules.JSON)
	})
}

func TestABotWithHelperThreadsFaresTheSameAtAnyConcurrency(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	const work, limit = 90 * time.Millisecond, 120 * time.Millisecond
	for concurrency := 1; concurrency <= 4; concurrency++ {
		synctest.Test(t, func(t *testing.T) {
			cores, shared := arena.NewCores(2), new(machine)
			var matches sync.WaitGroup
			var workers []*worker
			for range concurrency {
				match := arena.Match{Variant: testgame.Variant(2, nil), BotSeeds: make([]uint64, 2), Cores: cores, Limits: arena.Limits{Move: limit}}
				for _, threads := range []int{2, 1} {
					w := &worker{thinker: thinks(0), machine: shared, threads: threads, work: work}
					match.Players, workers = append(match.Players, w), append(workers, w)
				}
				matches.Go(func() {
					for _, record := range play(t, match).Records {
						// The first lap is charged whole, and the simulation moves in steps.
						if _, slowest := record.Times(); faults(record) != "" || slowest < work-3*time.Millisecond || slowest > work+10*time.Millisecond {
							t.Errorf("%d at once: %+v", concurrency, record)
						}
					}
				})
			}
			matches.Wait()
			// By its last turn each bot's threads are known, and nobody shares a processor.
			for _, w := range workers {
				if last := w.took[len(w.took)-1]; last != work {
					t.Errorf("%d at once: a bot with %d threads took %v", concurrency, w.threads, w.took)
				}
			}
		})
	}
}

// coreIsFree says whether another match can have a core.
func coreIsFree(cores arena.Cores) bool {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	match := duel(arena.Inline(testgame.Always(1)), patient)
	match.Cores = cores
	_, err := arena.Run(ctx, match)
	return err == nil
}

func TestAMatchOfQuickTurnsSharesItsCore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const ticks = 50
		cores, shared, began := arena.NewCores(1), new(machine), time.Now()
		var matches sync.WaitGroup
		var workers []*worker
		for range 2 {
			match := arena.Match{Variant: testgame.Variant(2, map[string]any{"ticks": ticks}), BotSeeds: make([]uint64, 2), Cores: cores, Limits: patient}
			for range 2 {
				w := &worker{thinker: thinks(0), machine: shared, threads: 1, work: time.Millisecond}
				match.Players, workers = append(match.Players, w), append(workers, w)
			}
			last := began
			match.Watch = func(sim rules.Sim, _ []rules.Event) {
				// A match that wakes for its clock just as the core is given up waits for a second
				// spell of 5 ms. One that was never given the core would wait for 100 ms.
				if waited := time.Since(last); waited > 20*time.Millisecond {
					t.Errorf("tick %d took %v", sim.Tick(), waited)
				}
				last = time.Now()
			}
			matches.Go(func() { play(t, match) })
		}
		matches.Wait()
		if took, want := time.Since(began), time.Duration(len(workers)*ticks)*time.Millisecond; took != want {
			t.Errorf("the turns took %v in all, and would take %v one at a time", took, want)
		}
		if !coreIsFree(cores) {
			t.Error("a core was not given back")
		}
	})
}
