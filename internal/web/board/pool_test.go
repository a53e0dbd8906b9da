package board

import (
	"fmt"
	"testing"

	"github.com/botarena/botarena/leaderboard"
)

func TestPoolsOfOneGameAreToldApart(t *testing.T) {
	var pools []leaderboard.PoolSummary
	add := func(game string, version int, move string, width int) {
		pools = append(pools, leaderboard.PoolSummary{Pool: leaderboard.Pool{
			Game: game, Version: version, Players: 2, Config: fmt.Appendf(nil, `{"height":9,"width":%d}`, width),
			Limits: fmt.Appendf(nil, `{"move":%[1]q,"first_move":%[1]q,"strikes":3}`, move),
		}})
	}
	add("tron", 1, "500ms", 9)
	add("tron", 1, "5ms", 9)
	add("tron", 2, "5ms", 9)
	add("tron", 1, "5ms", 11)
	add("snake", 1, "5ms", 9)
	const want = "[[{rules version 1} {move 500ms}] [{rules version 1} {move 5ms} {width 9}] [{rules version 2}] [{rules version 1} {move 5ms} {width 11}] []]"
	if got := fmt.Sprint(poolDifferences(pools)); got != want {
		t.Errorf("got %s", got)
	}
}
