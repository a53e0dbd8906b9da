package arena_test

import (
	"encoding/json"
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
)

func alone(player arena.Player, options map[string]any, limits arena.Limits) arena.Match {
	return arena.Match{Variant: testgame.Variant(1, options), Players: []arena.Player{player}, BotSeeds: []uint64{0}, Limits: limits}
}

func TestAnIllegalMoveIsAFaultWithTheGamesReason(t *testing.T) {
	for name, player := range map[string]arena.Player{"inline": arena.Inline(testgame.Always(3)), "clocked": thinks(0)} {
		match := alone(player, map[string]any{"highest": 2}, arena.Limits{Move: time.Minute, Strikes: 3})
		result := play(t, match)
		record := result.Records[0]
		if got := faults(record); got != "0:invalid 1:invalid 2:invalid!" || result.Standings[0].Score != 0 {
			t.Fatalf("%s: faults %q, standings %v", name, got, result.Standings)
		}
		if fault := record.Faults[0]; fault.Reason != "illegal move: 3 is more than 2" || fault.Reply != `{"add":3}` {
			t.Errorf("%s: %+v", name, fault)
		}
		if err := replay.New(match, nil, result).Verify(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// banker is a connection whose bot thinks for set times, and notes the spare time that it is told.
type banker struct {
	thinks  []time.Duration
	told    []int64
	replies chan []byte
	closed  chan struct{}
}

func (b *banker) Read() ([]byte, error) {
	select {
	case reply := <-b.replies:
		return reply, nil
	case <-b.closed:
		return nil, io.EOF
	}
}

func (b *banker) Close() error { return nil }

func (b *banker) Write(message []byte) error {
	var got struct {
		Type string
		Tick int
		Bank *int64 `json:"bank_ms"`
	}
	err := json.Unmarshal(message, &got)
	switch got.Type {
	case "start":
		b.replies <- []byte(`{"type":"ready"}`)
	case "turn":
		b.told = append(b.told, *got.Bank)
		reply, _ := json.Marshal(map[string]any{"tick": got.Tick, "action": testgame.Action{Add: 1}})
		time.AfterFunc(b.thinks[got.Tick], func() { b.replies <- reply })
	case "end":
		close(b.closed)
	}
	return err
}

func TestTheBankPaysForSlowAnswersUntilItIsEmpty(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const ms = time.Millisecond
		bot := &banker{thinks: []time.Duration{400 * ms, 50 * ms, 700 * ms, 201 * ms, 101 * ms, 99 * ms}, replies: make(chan []byte, 8), closed: make(chan struct{})}
		limits := arena.Limits{Start: time.Second, Move: 100 * ms, Bank: time.Second}
		record := play(t, alone(arena.NewStream(bot, rules.JSON), map[string]any{"ticks": 6}, limits)).Records[0]
		if want := []int64{1000, 700, 700, 100, 0, 0}; !slices.Equal(bot.told, want) || faults(record) != "3:timeout 4:timeout" {
			t.Errorf("it was told %v, want %v; faults %q", bot.told, want, faults(record))
		}
	})
}

func TestAPersonMayTryAgainOnTheSameClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var refusals []string
		var clocks []time.Duration
		person := &arena.Person{Refused: func(reason string) { refusals = append(refusals, reason) }}
		match := alone(person, map[string]any{"highest": 2, "ticks": 3}, arena.Limits{Bank: 10 * time.Second})
		match.Pace.Turn = 5 * time.Second
		match.Wait = func(_ int, until time.Time) {
			if !until.IsZero() {
				clocks = append(clocks, time.Until(until))
			}
		}
		go func() {
			time.Sleep(4 * time.Second)
			add(person, 0, 9)
			time.Sleep(4 * time.Second)
			// The second is a double click, and must not be the next move.
			add(person, 0, 2, 2)
			time.Sleep(13 * time.Second)
			add(person, 2, 1)
		}()
		began := time.Now()
		result := play(t, match)
		if !slices.Contains(refusals, "illegal move: 9 is more than 2") || faults(result.Records[0]) != "1:timeout" || result.Standings[0].Score != 3 {
			t.Errorf("refused %q; %+v", refusals, result)
		}
		if want := []time.Duration{15 * time.Second, 12 * time.Second, 5 * time.Second}; !slices.Equal(clocks, want) || time.Since(began) != 21*time.Second {
			t.Errorf("the clocks were %v, want %v; it took %v", clocks, want, time.Since(began))
		}
	})
}

func TestChanceDuringPlayTellsMatchesApart(t *testing.T) {
	for luck, want := range map[string]int{"": 1, testgame.InPlay: 20, testgame.OwnGenerator: 20} {
		distinct := map[uint64]bool{}
		for seed := range uint64(40) {
			match := alone(arena.Inline(testgame.Always(1)), map[string]any{"luck": luck}, arena.Limits{})
			match.Seed = seed / 2
			result := play(t, match)
			distinct[result.Fingerprint] = true
			if again := match.Fingerprint(&result); again != result.Fingerprint {
				t.Fatalf("luck %q: the fingerprint is %x, and %x when checked", luck, result.Fingerprint, again)
			}
		}
		if len(distinct) != want {
			t.Errorf("luck %q: 20 seeds gave %d fingerprints, want %d", luck, len(distinct), want)
		}
	}
}

func TestAMatchWithoutChanceKeepsItsReleasedFingerprint(t *testing.T) {
	variant, err := tron.Game.Configure(rules.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	straight := arena.Inline(rules.BotFunc(func(*tron.View, *tron.Action) {}))
	result := play(t, arena.Match{Variant: variant, Seed: 1, Players: []arena.Player{straight, straight}, BotSeeds: []uint64{0, 0}})
	if want := uint64(0xe72379d5c293f243); result.Fingerprint != want {
		t.Errorf("got %#x, want %#x", result.Fingerprint, want)
	}
}
