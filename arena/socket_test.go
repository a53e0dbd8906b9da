package arena_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
)

func TestTheMessagesOfAMatch(t *testing.T) {
	url, next := expect(t, time.Minute)
	heard := make(chan [][]byte, 1)
	background(t, func(ctx context.Context) {
		heard <- playOver(ctx, url, rules.JSON, testbot.Script{Do: deeds{1: testbot.WrongTick}, AtEnd: testbot.Crash}, false)
	})
	play(t, duel(next(), patient))
	turn := func(tick int) string {
		return fmt.Sprintf(`{"type":"turn","tick":%d,"view":{"tick":%d,"padding":""}}`, tick, tick)
	}
	want := strings.Join([]string{
		`{"type":"start","match":"test","game":"sums","seat":0,"players":2,"config":{"ticks":5,"padding":0,"panic_on":0},"move_ms":60000,"bot_seed":5}`,
		turn(0), turn(1),
		`{"type":"miss","tick":1,"fault":"invalid","reason":"answered tick 2 when asked for tick 1; copy the tick from the turn","forfeit":false}`,
		turn(2), turn(3), turn(4),
		`{"type":"end","ranks":[1,2]}`,
	}, " ")
	if got := fmt.Sprintf("%s", <-heard); got != "["+want+"]" {
		t.Errorf("got  %s\nwant [%s]", got, want)
	}
}

func TestADroppedBotGetsItsTurnBack(t *testing.T) {
	testenv.WithSomeLimit(t, func(limit time.Duration) error {
		url, next := expect(t, time.Minute)
		background(t, func(ctx context.Context) {
			playOver(ctx, url, rules.JSON, testbot.Script{Do: deeds{2: testbot.Crash}}, false)
			// Away for longer than a move may take, and back in another encoding.
			time.Sleep(limit * 3 / 2)
			playOver(ctx, url, rules.Proto, testbot.Script{}, false)
		})
		result := play(t, duel(next(), orPatient(arena.Limits{Move: limit})))
		if record := result.Records[0]; faults(record) != "" || result.Standings[0].Score != 15 || record.Moves != 5 {
			return fmt.Errorf("score %d, record %+v", result.Standings[0].Score, record)
		}
		return nil
	})
}

func TestDroppingBuysLittleTime(t *testing.T) {
	for name, returns := range map[string]bool{"gone for good": false, "drops after each think": true} {
		t.Run(name, func(t *testing.T) {
			url, next := expect(t, time.Minute)
			background(t, func(ctx context.Context) {
				for again := true; again && ctx.Err() == nil; again = returns {
					playOver(ctx, url, rules.JSON, testbot.Script{Delay: 20 * time.Millisecond, Do: deeds{2: testbot.Crash}}, false)
				}
			})
			record := play(t, duel(next(), orPatient(arena.Limits{Reconnect: 200 * time.Millisecond}))).Records[0]
			if faults(record) != "2:crash!" || !strings.Contains(record.Faults[0].Reason, "lost its connection") {
				t.Errorf("%+v", record.Faults)
			}
		})
	}
}

func TestABotThatNeverComesIsANoShowUntilItDoes(t *testing.T) {
	url, next := expect(t, 50*time.Millisecond)
	for range 2 {
		record := play(t, duel(next(), patient)).Records[0]
		if faults(record) != "0:no-show!" || record.Faults[0].Reason != "did not connect within 50ms" {
			t.Fatalf("%+v", record.Faults)
		}
	}
	background(t, func(ctx context.Context) { playOver(ctx, url, rules.JSON, testbot.Script{}, false) })
	for tries := 0; faults(play(t, duel(next(), patient)).Records[0]) != ""; tries++ {
		time.Sleep(10 * time.Millisecond)
		if tries == 3000 {
			t.Fatal("it never got to play")
		}
	}
}

func TestANewConnectionTakesOverFromASilentOne(t *testing.T) {
	url, next := expect(t, time.Minute)
	background(t, func(ctx context.Context) {
		playOver(ctx, url, rules.JSON, testbot.Script{Do: deeds{2: testbot.Hang}}, false)
	})
	match := duel(next(), patient)
	match.Watch = func(sim rules.Sim, _ []rules.Event) {
		if sim.Tick() == 2 {
			background(t, func(ctx context.Context) { playOver(ctx, url, rules.JSON, testbot.Script{}, false) })
		}
	}
	if result := play(t, match); faults(result.Records[0]) != "" || result.Standings[0].Score != 15 {
		t.Errorf("%+v", result.Records[0])
	}
}

func TestOnlyTheTokenOpensTheGate(t *testing.T) {
	url, _ := expect(t, time.Minute)
	_, err := socket.Dial(t.Context(), url+"x", rules.JSON)
	if refused, ok := errors.AsType[*socket.RefusedError](err); !ok || !strings.Contains(refused.Reason, "no bot has this token") {
		t.Errorf("a wrong token: %v", err)
	}
	_, response, err := websocket.DefaultDialer.Dial(url, http.Header{"Origin": {"https://example.com"}})
	if err == nil || response.StatusCode != http.StatusForbidden {
		t.Fatalf("a page of another origin: %v", err)
	}
	response.Body.Close()
}

func TestWhatEndsOneMatchDoesNotSpillIntoTheNext(t *testing.T) {
	for name, c := range map[string]struct {
		script  testbot.Script
		limits  func(time.Duration) arena.Limits
		matches int
		faults  string
	}{
		"a crash": {
			testbot.Script{Do: deeds{4: testbot.Crash}},
			func(time.Duration) arena.Limits { return patient }, 20, "4:crash!",
		},
		"a hang on the last turn": {
			testbot.Script{Do: deeds{4: testbot.Hang}},
			func(limit time.Duration) arena.Limits { return arena.Limits{Move: limit} }, 2, "4:timeout",
		},
		"a hang after the end": {
			testbot.Script{AtEnd: testbot.Hang},
			func(limit time.Duration) arena.Limits { return arena.Limits{Start: 2 * limit} }, 2, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testenv.WithSomeLimit(t, func(limit time.Duration) error {
				next := bridgedBot(t, c.script)
				for match := range c.matches {
					if record := play(t, duel(next(), orPatient(c.limits(limit)))).Records[0]; faults(record) != c.faults {
						if c.limits(limit) == patient {
							t.Fatalf("match %d: %+v", match, record.Faults)
						}
						return fmt.Errorf("match %d: %+v", match, record.Faults)
					}
				}
				return nil
			})
		})
	}
}
