package rules

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// Rand is the generator of games and built-in bots. Its output is the same on every
// platform and in every release. It is ChaCha8, so the draws that a bot has seen tell
// it nothing of the next.
type Rand struct {
	source rand.ChaCha8
	// draws counts the numbers given out since it was seeded.
	draws uint64
}

// NewRand returns a seeded generator.
func NewRand(seed uint64) *Rand {
	r := new(Rand)
	r.Seed(seed)
	return r
}

// Seed restarts the generator.
func (r *Rand) Seed(seed uint64) {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	r.source.Seed(key)
	r.draws = 0
}

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	r.draws++
	return r.source.Uint64()
}

// IntN returns a number from 0 to n-1, for n > 0. It is written out here because
// math/rand may change how it reduces a range, and replays cannot follow.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// Shuffle puts items in a random order.
func Shuffle[T any](r *Rand, items []T) {
	for i := len(items) - 1; i > 0; i-- {
		j := r.IntN(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}
