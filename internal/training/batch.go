// Package training plays batches of matches for a learner in another process, and turns replays into
// datasets. docs/training.md describes both.
package training

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/botarena/botarena/rules"
)

// Limits of a batch.
const (
	maxEnvs, maxThreads = 1 << 18, 256
	maxMemory           = 4 << 30
	maxActions          = 1 << 16
)

// Options describe a batch.
type Options struct {
	Variant *rules.Variant
	// Bots are the game's built-in bots.
	Bots map[string]rules.Bot
	// Envs counts the learning seats. If it is 0, there is one match.
	Envs int
	// Observation defaults to the game's first.
	Observation string
	// Opponent names the bot that fills all seats of a match but one. Without it, every seat learns.
	Opponent string
	Threads  int
	// Shaping also reports scores and events, which takes time.
	Shaping bool
}

// Batch plays many matches in step. Each learning seat, or env, has a row in every array.
type Batch struct {
	Options
	arrays
	observation int
	// learners is the number of envs in a match.
	learners int
	matches  []match
	pool     pool
	seed     uint64
	// stopped is why the matches cannot go on until the next Reset.
	stopped error
}

// NewBatch returns a batch whose arrays lie in memory from allocate, which must be zeroed and aligned.
func NewBatch(options Options, allocate func(size int) ([]byte, error)) (*Batch, error) {
	b := &Batch{Options: options, learners: options.Variant.Players, stopped: errNoReset}
	var err error
	if b.observation, err = b.Variant.FindObservation(b.Observation); err != nil {
		return nil, err
	}
	if b.Opponent != "" {
		if _, known := b.Bots[b.Opponent]; !known {
			return nil, fmt.Errorf("%s has no built-in bot %.40q; use one of: %s", b.Variant.Game, b.Opponent, strings.Join(slices.Sorted(maps.Keys(b.Bots)), ", "))
		}
		b.learners = 1
	}
	b.Envs = cmp.Or(b.Envs, b.learners)
	err = cmp.Or(rules.InRange("num_envs", b.Envs, 1, maxEnvs), rules.InRange("threads", b.Threads, 1, maxThreads),
		rules.InRange("the game's number of actions", len(b.Variant.Training.Actions), 1, maxActions))
	if err != nil {
		return nil, err
	} else if b.Envs%b.learners != 0 {
		return nil, fmt.Errorf("num_envs counts seats, so with no opponent it must be a multiple of the %d players, not %d", b.learners, b.Envs)
	}
	size := b.layOut(nil)
	if int64(size) > maxMemory {
		return nil, fmt.Errorf("%d envs need %d MiB, and the limit is %d; use fewer", b.Envs, size>>20, maxMemory>>20)
	}
	memory, err := allocate(size)
	if err != nil {
		return nil, err
	}
	b.layOut(memory)
	// A thread beyond the cores would only poll.
	b.pool = newPool(min(b.Threads, runtime.GOMAXPROCS(0)))
	b.matches = make([]match, b.Envs/b.learners)
	for i := range b.matches {
		b.matches[i].index = i
	}
	return b, nil
}

// Reset starts every match anew. All that follows depends only on the seed and the actions.
func (b *Batch) Reset(seed uint64) error {
	b.seed, b.stopped = seed, nil
	return b.each(func(m *match) {
		m.episodes = 0
		b.start(m)
	})
}

// Step plays the actions in every match that is under way, and starts the next in place of each that had ended.
func (b *Batch) Step() error {
	count := len(b.Variant.Training.Actions)
	for env, action := range b.actions {
		if uint64(action) >= uint64(count) {
			return &inputError{fmt.Sprintf("env %d has the action %d; the actions are 0 to %d", env, action, count-1)}
		}
	}
	return b.each(func(m *match) {
		if m.ended {
			b.start(m)
		} else {
			b.step(m)
		}
	})
}

// Restart starts the next match in place of each that has ended, and leaves the others alone.
func (b *Batch) Restart() error {
	return b.each(func(m *match) {
		if m.ended {
			b.start(m)
		}
	})
}

// inputError is a caller's mistake, which has changed nothing.
type inputError struct{ message string }

func (e *inputError) Error() string { return e.message }

var errNoReset = &inputError{"call reset before the first step"}

// each does something to every match, on all threads.
func (b *Batch) each(do func(*match)) error {
	if b.stopped != nil {
		return b.stopped
	}
	var failing sync.Once
	b.pool.run(len(b.matches), func(from, to int) {
		if err := b.eachIn(from, to, do); err != nil {
			failing.Do(func() { b.stopped = err })
		}
	})
	return b.stopped
}

func (b *Batch) eachIn(from, to int, do func(*match)) (err error) {
	defer rules.Recover(&err)
	for i := from; i < to; i++ {
		do(&b.matches[i])
	}
	return nil
}
