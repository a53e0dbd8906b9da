package arena_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/rules/snake"
)

const beat = 40 * time.Millisecond

// playByHand calls press as each frame is shown, and returns the number that was played on each tick.
func playByHand(t *testing.T, ticks int, press func(tick int, person *arena.Person)) (played []int64, record arena.Record) {
	synctest.Test(t, func(t *testing.T) {
		person, total := new(arena.Person), int64(0)
		record = play(t, arena.Match{
			Variant: testgame.Variant(1, map[string]any{"ticks": ticks}), Players: []arena.Player{person}, BotSeeds: []uint64{0},
			Pace: arena.Pace{Period: beat, RealTime: true}, Limits: arena.Limits{Reconnect: 3 * beat},
			Watch: func(sim rules.Sim, _ []rules.Event) {
				if score := sim.Outcome()[0].Score; sim.Tick() > 0 {
					played, total = append(played, score-total), score
				}
				press(sim.Tick(), person)
			},
		}).Records[0]
	})
	return played, record
}

func add(person *arena.Person, tick int, numbers ...int) {
	for _, number := range numbers {
		person.Send(number, tick, fmt.Appendf(nil, `{"add":%d}`, number), rules.JSON)
	}
}

func TestAPersonsQuickInputsArePlayedOneATick(t *testing.T) {
	var acks []int
	played, record := playByHand(t, 9, func(tick int, person *arena.Person) {
		acks = append(acks, person.Played())
		add(person, tick, map[int][]int{0: {1, 2}, 1: {3, 4}, 4: {5, 6, 7, 8}}[tick]...)
		if tick == 8 {
			person.Send(9, tick, []byte("nonsense"), rules.JSON)
		}
	})
	if want := []int64{2, 3, 4, 0, 6, 7, 8, 0, 0}; !slices.Equal(played, want) {
		t.Errorf("played %v, want %v", played, want)
	}
	if want := []int{0, 2, 3, 4, 4, 6, 7, 8, 8, 9}; !slices.Equal(acks, want) {
		t.Errorf("acknowledged %v, want %v", acks, want)
	}
	if record.Misses > 0 || len(record.Faults) > 0 {
		t.Errorf("a person was faulted: %+v", record)
	}
}

func TestAHiccupLeavesNoLastingLag(t *testing.T) {
	played, _ := playByHand(t, 12, func(tick int, person *arena.Person) {
		switch tick {
		case 2, 3:
		case 4:
			add(person, tick, 2, 3, 4)
		default:
			add(person, tick, tick)
		}
	})
	if want := []int64{0, 1, 0, 0, 2, 3, 4, 5, 8, 9, 10, 11}; !slices.Equal(played, want) {
		t.Errorf("played %v, want %v", played, want)
	}
}

func TestLateInputsCountUntilTheyAreSecondsOld(t *testing.T) {
	played, _ := playByHand(t, 62, func(tick int, person *arena.Person) {
		if tick >= 60 {
			add(person, tick-map[int]int{60: 25, 61: 55}[tick], 1)
		}
	})
	if !slices.Equal(played[60:], []int64{1, 0}) {
		t.Errorf("inputs 1 s and 2.2 s old were played as %v", played[60:])
	}
}

func TestAPersonWhoStaysAwayForfeits(t *testing.T) {
	_, record := playByHand(t, 20, func(tick int, person *arena.Person) { person.SetAway(tick < 3 || tick >= 5) })
	if got := faults(record); got != "8:timeout!" {
		t.Errorf("the faults are %q", got)
	}
}

// unready is a player that never gets ready.
type unready struct{ *thinker }

func (unready) Start(ctx context.Context, _ *arena.Seat) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestAJoinerPlaysOnceReadyAndHoldsNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		changes := new(arena.Changes)
		result := play(t, arena.Match{
			Variant: testgame.Variant(4, map[string]any{"ticks": 10}), BotSeeds: make([]uint64, 4), Changes: changes,
			Players: []arena.Player{arena.Inline(testgame.Always(1)), arena.Inline(testgame.Always(100)), nil, nil},
			Pace:    arena.Pace{Period: beat, RealTime: true},
			Watch: func(sim rules.Sim, _ []rules.Event) {
				if sim.Tick() == 2 {
					changes.Join(1, arena.Inline(testgame.Always(1)))
					changes.Join(2, thinks(time.Millisecond))
					changes.Join(3, unready{thinks(0)})
				}
			},
		})
		// Tick 2 has the leaving, and tick 3 the joining.
		want := []rules.Standing{{Rank: 3, Score: 10}, {Rank: 1, Score: 206}, {Rank: 2, Score: 18}, {}}
		if !slices.Equal(result.Standings, want) {
			t.Errorf("the standings are %v, want %v", result.Standings, want)
		}
	})
}

func TestComingsAndGoingsReplay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		game, settings := rules.Ruleset(brawl.Game), rules.Settings{Players: 4, Options: map[string]any{"max_ticks": 30}}
		if rapid.Bool().Draw(t, "snake") {
			game, settings.Preset = snake.Game, "party"
		}
		variant, err := game.Configure(settings)
		if err != nil {
			t.Fatal(err)
		}
		bot, changes := arena.Inline(game.Info().Bots["random"]), new(arena.Changes)
		moves := rapid.SliceOfN(rapid.IntRange(0, 11), 31, 31).Draw(t, "moves")
		match := arena.Match{
			Variant: variant, Seed: rapid.Uint64().Draw(t, "seed"), Players: []arena.Player{nil, bot, nil, bot},
			BotSeeds: make([]uint64, 4), Changes: changes,
			Watch: func(sim rules.Sim, _ []rules.Event) {
				if move := moves[sim.Tick()]; move < 4 {
					changes.Leave(move)
				} else if move < 8 {
					changes.Join(move-4, bot)
				}
			},
		}
		result, err := arena.Run(context.Background(), match)
		if err != nil {
			t.Fatal(err)
		}
		var file bytes.Buffer
		if err := replay.New(match, make([]string, 4), result).Write(&file); err != nil {
			t.Fatal(err)
		}
		read, err := replay.Read(&file, builtin.Games())
		if err == nil {
			err = read.Verify()
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

func TestAgainstAPersonABotKeepsItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bot, person, began := thinks(0), new(arena.Person), time.Now()
		bot.think = func(tick int) time.Duration { return map[int]time.Duration{1: 450, 3: 501}[tick] * time.Millisecond }
		var ticks []int64
		match := duel(bot, arena.Limits{Move: 500 * time.Millisecond})
		match.Players[1], match.Pace = person, arena.Pace{Period: beat}
		match.Watch = func(sim rules.Sim, _ []rules.Event) {
			ticks = append(ticks, time.Since(began).Milliseconds())
			if sim.Tick() < 3 {
				add(person, sim.Tick(), 2)
			}
		}
		result := play(t, match)
		if got := faults(result.Records[0]); got != "3:timeout" || !slices.Equal(ticks, []int64{0, 40, 490, 530, 1030, 1070}) {
			t.Errorf("ticks at %v with faults %q", ticks, got)
		}
		if told := bot.seat.Start().MoveMS; told != 500 || result.Standings[1].Score != 6 || faults(result.Records[1]) != "" {
			t.Errorf("the bot was told of %d ms, and the person has %+v, %+v", told, result.Standings[1], result.Records[1])
		}
	})
}
