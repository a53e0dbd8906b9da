package battlesnake_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/snake"
)

func Example() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"apiversion":"1","move":"up","shout":"onwards"}`)
	}))
	defer server.Close()
	processes := process.NewPool(4)
	defer processes.Close()
	pool := battlesnake.NewServers(processes)
	defer pool.Close()

	variant, err := snake.Game.Configure(rules.Settings{Preset: "battlesnake", Players: 2, Options: map[string]any{"max_ticks": 1}})
	if err != nil {
		panic(err)
	}
	match := arena.Match{
		Variant: variant, Players: []arena.Player{nil, arena.Inline(snake.Game.Bots["greedy"])}, BotSeeds: []uint64{1, 2},
		Limits: arena.Limits{Start: time.Minute, Move: time.Minute},
	}
	pool.Seat(&match, []string{"mine", "greedy"}, []*battlesnake.Bot{{URL: server.URL}, nil})
	result, err := arena.Run(context.Background(), match)
	if err != nil {
		panic(err)
	}
	fmt.Print(arena.LogText(result.Records[0].Log))
	// Output: onwards
}
