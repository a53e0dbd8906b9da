package arena_test

import (
	"testing"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
)

func TestABotInThisProcessReportsMetrics(t *testing.T) {
	bot := rules.NewBot(func(seating rules.Seating[testgame.Config]) func(*testgame.View, *testgame.Action) {
		return func(_ *testgame.View, action *testgame.Action) {
			action.Add = 1
			seating.Metric("depth", 2)
			seating.Metric("depth", 4)
			seating.Metric("no name", 1)
		}
	})
	result, err := arena.Run(t.Context(), duel(arena.Inline(bot), patient))
	if err != nil {
		t.Fatal(err)
	}
	if own := result.Traits[0].Metrics; len(own) != 1 || own["depth"] != 3 || len(result.Traits[1].Metrics) > 0 {
		t.Errorf("got %+v", result.Traits)
	}
}
