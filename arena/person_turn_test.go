package arena_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
)

// dropAgainstABot has a person answer each turn after a while, and returns when each position was shown.
func dropAgainstABot(t *testing.T, person *arena.Person, think time.Duration) (shown []time.Duration, record arena.Record) {
	variant, err := testgame.Drop.Configure(rules.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		record = play(t, arena.Match{
			Variant: variant, Players: []arena.Player{person, arena.Inline(testgame.Drop.Bots["left"])}, BotSeeds: []uint64{0, 0},
			Pace: arena.Pace{Period: time.Second, Turn: time.Minute},
			Watch: func(sim rules.Sim, _ []rules.Event) {
				shown = append(shown, time.Since(began))
				if tick := sim.Tick(); tick%2 == 0 && think < time.Minute {
					time.AfterFunc(think, func() { person.Send(tick, tick, []byte(`{"pick":6}`), rules.JSON) })
				}
			},
		}).Records[0]
	})
	return shown, record
}

func TestAPersonsMoveShowsAtOnceAndABotsAfterAPause(t *testing.T) {
	const think = 900 * time.Millisecond
	shown, _ := dropAgainstABot(t, new(arena.Person), think)
	if want := []time.Duration{0, think, think + time.Second, 2*think + time.Second}; !slices.Equal(shown[:4], want) {
		t.Errorf("the positions were shown at %v, want %v", shown[:4], want)
	}
}

func TestAPersonWhoIsAwayKeepsTheirSeatUntilTheClockRunsOut(t *testing.T) {
	person := new(arena.Person)
	person.SetAway(true)
	shown, record := dropAgainstABot(t, person, time.Hour)
	if fault := record.Verdict(); !slices.Equal(shown, []time.Duration{0, time.Minute}) || !fault.Forfeit || fault.Kind != arena.Timeout {
		t.Errorf("the positions were shown at %v, and the verdict is %+v", shown, fault)
	}
}
