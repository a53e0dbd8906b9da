package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strconv"
	"time"
)

const thinkingTime = 5 * time.Millisecond

// compute does a fixed amount of work, which takes longer without a core to itself.
func compute(rounds int) {
	var sum [sha256.Size]byte
	for range rounds {
		sum = sha256.Sum256(sum[:])
	}
}

// roundsIn returns how much of that work takes a given time on a free core.
func roundsIn(length time.Duration) int {
	const sample = 2000
	quickest := time.Hour
	for range 200 {
		began := time.Now()
		compute(sample)
		quickest = min(quickest, time.Since(began))
	}
	return int(sample * length / quickest)
}

func thinkingBot() error {
	rounds, err := strconv.Atoi(os.Args[len(os.Args)-1])
	if err != nil {
		return err
	}
	return serveLines(func(dst, message []byte) []byte {
		dst = instantAnswer(dst, message)
		if len(dst) > 0 {
			compute(rounds)
		}
		return dst
	})
}

// timeouts counts the matches in which a bot that keeps well within its limit is timed out.
func (b *bench) timeouts() ([]figure, error) {
	// Some matches end early, so this plays a little over 50,000.
	const moves = 60_000
	ours, err := b.play(instantDuels(b.size(moves/(2*instantTicks)),
		fmt.Sprintf("command = [%q, 'thinking-bot', '%d']", b.self, roundsIn(thinkingTime)))+"[limits]\nmove = '20ms'\n", nil)
	timeouts := 0.0
	for _, bot := range ours.Rows {
		timeouts += float64(bot.Timeouts)
	}
	return []figure{
		{"moves of 5 ms at a limit of 20 ms", float64(ours.Moves)},
		{"moves/s", float64(ours.Moves) / ours.seconds},
		{"matches with a timeout", timeouts},
	}, err
}
