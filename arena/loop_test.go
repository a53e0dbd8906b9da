package arena_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

// thinker answers each turn after a time that its think function gives.
type thinker struct {
	think   func(tick int) time.Duration
	seat    *arena.Seat
	pending sync.WaitGroup
	// crowd counts the thinkers at work, and most is its highest value.
	crowd, most *atomic.Int32
}

func thinks(d time.Duration) *thinker {
	return &thinker{think: func(int) time.Duration { return d }, crowd: new(atomic.Int32), most: new(atomic.Int32)}
}

func (p *thinker) Start(_ context.Context, seat *arena.Seat) error { p.seat = seat; return nil }
func (p *thinker) Tell(arena.Fault)                                {}
func (p *thinker) End([]rules.Standing)                            { p.pending.Wait() }

func (p *thinker) Prompt(tick int) {
	if crowd := p.crowd.Add(1); crowd > p.most.Load() {
		p.most.Store(crowd)
	}
	p.pending.Go(func() {
		time.Sleep(p.think(tick))
		p.crowd.Add(-1)
		p.seat.Answer(tick, []byte(`{"add":3}`), rules.JSON)
	})
}

type localThinker struct{ *thinker }

func (localThinker) Rest()              {}
func (localThinker) Usage() arena.Usage { return arena.Usage{} }

func TestDeadlinesAreExact(t *testing.T) {
	limits := arena.Limits{Move: 100 * time.Millisecond, FirstMove: time.Second, Strikes: 3}
	for think, want := range map[time.Duration]string{
		99 * time.Millisecond:   "",
		101 * time.Millisecond:  "1:timeout 2:timeout 3:timeout!",
		1001 * time.Millisecond: "0:timeout 1:timeout 2:timeout!",
	} {
		synctest.Test(t, func(t *testing.T) {
			if got := faults(play(t, duel(thinks(think), limits)).Records[0]); got != want {
				t.Errorf("thinking for %v: %q, want %q", think, got, want)
			}
		})
	}
}

func TestLockStepWaitsNoLongerThanTheAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		play(t, duel(thinks(3*time.Millisecond), patient))
		if took := time.Since(began); took != 15*time.Millisecond {
			t.Errorf("five answers of 3ms took %v", took)
		}
	})
}

func TestAClockRunsOnlyWhileItsBotHasACore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cores, crowd, most := arena.NewCores(2), new(atomic.Int32), new(atomic.Int32)
		var matches sync.WaitGroup
		for range 3 {
			match := arena.Match{Variant: testgame.Variant(4, nil), BotSeeds: make([]uint64, 4), Cores: cores, Limits: arena.Limits{Move: 100 * time.Millisecond}}
			for range 4 {
				player := thinks(95 * time.Millisecond)
				player.crowd, player.most = crowd, most
				match.Players = append(match.Players, localThinker{player})
			}
			matches.Go(func() {
				for _, record := range play(t, match).Records {
					if _, slowest := record.Times(); faults(record) != "" || slowest != 95*time.Millisecond {
						t.Errorf("%+v", record)
					}
				}
			})
		}
		if matches.Wait(); most.Load() != 2 {
			t.Errorf("%d bots thought at once on two cores", most.Load())
		}
	})
}

func TestPacing(t *testing.T) {
	const period = 40 * time.Millisecond
	cases := []struct {
		name   string
		pace   arena.Pace
		think  time.Duration
		ticks  string
		faults string
	}{
		{"a watchable lock-step is not hurried", arena.Pace{Period: period}, time.Millisecond, "[0 40 80 120 160 200]", ""},
		{"a watchable lock-step still waits", arena.Pace{Period: period}, 60 * time.Millisecond, "[0 60 120 180 240 300]", ""},
		{"real time keeps the beat", arena.Pace{Period: period, RealTime: true}, time.Millisecond, "[0 40 80 120 160 200]", ""},
		{"real time takes lagging answers", arena.Pace{Period: period, RealTime: true}, 90 * time.Millisecond, "[0 40 80 120 160 200]", "0:timeout 1:timeout"},
		{"real time has no strikes", arena.Pace{Period: period, RealTime: true}, time.Second, "[0 40 80 120 160 200]", "0:timeout 1:timeout 2:timeout 3:timeout 4:timeout"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				match, began := duel(thinks(c.think), patient), time.Now()
				var ticks []int64
				match.Pace, match.Watch = c.pace, func(rules.Sim, []rules.Event) { ticks = append(ticks, time.Since(began).Milliseconds()) }
				if got := faults(play(t, match).Records[0]); got != c.faults || fmt.Sprint(ticks) != c.ticks {
					t.Errorf("ticks at %v with faults %q, want %s and %q", ticks, got, c.ticks, c.faults)
				}
			})
		})
	}
}

func TestRealTimeRefusesAnswersPastTheLag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		match := duel(thinks(6*40*time.Millisecond+time.Millisecond), patient)
		match.Variant, match.Pace = testgame.Variant(2, map[string]any{"ticks": 20}), arena.Pace{Period: 40 * time.Millisecond, RealTime: true}
		if result := play(t, match); result.Standings[0].Score != 0 || result.Records[0].Misses != 20 {
			t.Errorf("score %d, %d misses", result.Standings[0].Score, result.Records[0].Misses)
		}
	})
}

func TestRealTimeDoesNotRushAfterAStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		match, began := duel(thinks(30*time.Millisecond), patient), time.Now()
		var ticks []int64
		match.Pace = arena.Pace{Period: 40 * time.Millisecond, RealTime: true}
		match.Watch = func(sim rules.Sim, _ []rules.Event) {
			ticks = append(ticks, time.Since(began).Milliseconds())
			if sim.Tick() == 2 {
				time.Sleep(time.Second)
			}
		}
		if got := faults(play(t, match).Records[0]); got != "" || !slices.Equal(ticks, []int64{0, 40, 80, 1120, 1160, 1200}) {
			t.Errorf("ticks at %v with faults %q", ticks, got)
		}
	})
}

func TestAPanicInTheRulesIsNobodysFault(t *testing.T) {
	match := duel(arena.Inline(testgame.Always(13)), patient)
	match.Variant = testgame.Variant(2, map[string]any{"panic_on": 13})
	_, err := arena.Run(t.Context(), match)
	if panicked, ok := errors.AsType[*arena.PanicError](err); !ok || panicked.Cause != "an unlucky number" || !coreIsFree(match.Cores) {
		t.Errorf("got %v, or the core is still held", err)
	}
}

func TestFingerprintsTellMatchesApart(t *testing.T) {
	of := func(number int) uint64 {
		return play(t, duel(arena.Inline(testgame.Always(number)), patient)).Fingerprint
	}
	if first, again, other := of(2), of(2), of(3); first != again || first == other {
		t.Errorf("the same match gave %x and %x, and another %x", first, again, other)
	}
}

func TestAWarmTickAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector, which short runs use, makes pools drop what they hold")
	}
	for _, game := range builtin.Games() {
		variant, err := game.Configure(rules.Settings{Players: 3})
		if err != nil {
			t.Fatal(err)
		}
		bots := game.Info().Bots
		match := arena.Match{
			Variant: variant, Seed: 1, BotSeeds: []uint64{1, 2, 3}, Cores: arena.NewCores(1),
			Players: []arena.Player{arena.Inline(bots["random"]), arena.Inline(bots["greedy"]), arena.Inline(bots["strong"])},
		}
		if got := allocationsAfterFirstTick(t, match); got > 0 {
			t.Errorf("%s: %d allocations", variant.Game, got)
		}
	}
}

// allocationsAfterFirstTick returns the least of several tries, since the first grows the
// buffers and the runtime has allocations of its own.
func allocationsAfterFirstTick(t *testing.T, match arena.Match) uint64 {
	var first, last runtime.MemStats
	match.Watch = func(sim rules.Sim, _ []rules.Event) {
		if sim.Tick() == 1 {
			runtime.ReadMemStats(&first)
		} else if sim.Over() {
			runtime.ReadMemStats(&last)
		}
	}
	least := uint64(math.MaxUint64)
	for try := 0; try < 10 && least > 0; try++ {
		if result := play(t, match); result.Ticks < 10 {
			t.Fatalf("a match of %d ticks shows little", result.Ticks)
		}
		least = min(least, last.Mallocs-first.Mallocs)
	}
	return least
}
