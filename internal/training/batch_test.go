package training

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/program"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
)

type setup struct {
	game    rules.Ruleset
	preset  string
	players int
	options map[string]any
}

var (
	respawning  = setup{snake.Game, "classic", 4, map[string]any{"width": 11, "height": 11, "respawn": true, "respawn_delay": 0}}
	battlesnake = setup{snake.Game, "battlesnake", 4, nil}
	setups      = []setup{
		battlesnake,
		{snake.Game, "party", 3, map[string]any{"max_ticks": 40}},
		{snake.Game, "battlesnake", 2, map[string]any{"ruleset": "royale", "shrink_every": 2}},
		{snake.Game, "battlesnake", 2, map[string]any{"ruleset": "wrapped", "width": 7, "height": 7, "obstacles": 10}},
		{tron.Game, "codingame", 3, nil},
		{tron.Game, "teams", 4, nil},
		{brawl.Game, "classic", 3, map[string]any{"max_ticks": 60}},
	}
)

func open(t testing.TB, s setup, options Options) (b *Batch, memory []byte) {
	t.Helper()
	variant, err := s.game.Configure(rules.Settings{Preset: s.preset, Players: s.players, Options: s.options})
	if err == nil {
		options.Variant, options.Bots, options.Threads = variant, s.game.Info().Bots, max(options.Threads, 1)
		b, err = NewBatch(options, func(size int) ([]byte, error) {
			memory = make([]byte, size)
			return memory, nil
		})
	}
	if err == nil {
		err = b.Reset(7)
	}
	if err != nil {
		t.Fatal(err)
	}
	return b, memory
}

func stepAtRandom(t testing.TB, b *Batch, random *rand.Rand) {
	t.Helper()
	for env := range b.actions {
		b.actions[env] = random.Int64N(int64(b.maskSize))
	}
	if err := b.Step(); err != nil {
		t.Fatal(err)
	}
}

func eachSetup(t *testing.T, test func(t *testing.T, s setup, opponent string)) {
	for i, s := range setups {
		for _, opponent := range []string{"", "random"} {
			t.Run(fmt.Sprint(i, s.preset, opponent), func(t *testing.T) { test(t, s, opponent) })
		}
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	eachSetup(t, func(t *testing.T, s setup, opponent string) {
		one, wanted := open(t, s, Options{Envs: 20 * s.players, Opponent: opponent, Shaping: true})
		three, got := open(t, s, Options{Envs: 20 * s.players, Opponent: opponent, Shaping: true, Threads: 3})
		for step := range uint64(100) {
			stepAtRandom(t, one, rand.New(rand.NewPCG(step, 0)))
			stepAtRandom(t, three, rand.New(rand.NewPCG(step, 0)))
			if !bytes.Equal(got, wanted) {
				t.Fatalf("the arrays differ after step %d", step)
			}
		}
	})
}

// A replay starts from the game's New, so this also holds Reset to that.
func TestAnEpisodeIsItsReplay(t *testing.T) {
	eachSetup(t, func(t *testing.T, s setup, opponent string) {
		for _, observation := range []string{"", "planes"} {
			if observation == "" || s.game != brawl.Game {
				checkEpisodes(t, s, Options{Opponent: opponent, Observation: observation, Shaping: true})
			}
		}
	})
}

func checkEpisodes(t *testing.T, s setup, options Options) {
	b, _ := open(t, s, options)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5 {
		var seen []byte
		var gained int64
		for b.terminated[0]+b.truncated[0] == 0 {
			if b.acting[0] == 1 {
				seen = append(seen, row(b.observations, 0, b.observationSize)...)
			}
			stepAtRandom(t, b, random)
			gained += b.gains[0]
		}
		var file bytes.Buffer
		match, err := b.Replay(0)
		if err == nil {
			_ = match.Write(&file)
			match, err = replay.Read(&file, builtin.Games())
		}
		if err == nil {
			err = match.Verify()
		}
		if err != nil {
			t.Fatal(err)
		}
		seat := int(b.seats[0])
		if standing := match.Standings[seat]; standing.Rank != int(b.ranks[0]) || standing.Score != b.scores[0] || standing.Score != gained {
			t.Errorf("the replay has %+v, but the learner had rank %d, score %d and gains of %d", standing, b.ranks[0], b.scores[0], gained)
		}
		var replayed []byte
		for p := match.Play(); !p.Ended(); _, _ = p.Step() {
			if p.Sim.Acting().Has(seat) {
				observation := bytes.Repeat([]byte{0xff}, b.observationSize)
				p.Sim.Encoder().Encode(b.observation, seat, observation)
				replayed = append(replayed, observation...)
			}
		}
		if !bytes.Equal(seen, replayed) {
			t.Error("the replay shows other observations than the learner had")
		}
		stepAtRandom(t, b, random)
	}
}

func TestTheMaskForetellsCrashes(t *testing.T) {
	// The other collisions depend on what others do. One with a body does too, if its snake leaves the board.
	walled := setup{snake.Game, "classic", 2, map[string]any{"obstacles": 20}}
	for s, kinds := range map[*setup][]string{&battlesnake: {"wall", "self"}, &walled: {"wall"}, &setups[5]: {"wall", "trail"}} {
		b, _ := open(t, *s, Options{Envs: 64, Shaping: true})
		random, crashes := rand.New(rand.NewPCG(1, 2)), 0
		for range 300 {
			masks := slices.Clone(b.masks)
			stepAtRandom(t, b, random)
			for env, action := range b.actions {
				mask := row(masks, env, b.maskSize)
				for kind, count := range row(b.suffered, env, len(b.Variant.Training.Events)) {
					if count > 0 && slices.Contains(kinds, b.Variant.Training.Events[kind]) {
						crashes++
						if mask[action] == 1 && slices.Contains(mask, 0) {
							t.Fatalf("%s: the mask %v allowed the fatal action %d", s.preset, mask, action)
						}
					}
				}
			}
		}
		if crashes < 100 {
			t.Errorf("%s: only %d crashes were seen", s.preset, crashes)
		}
	}
}

func TestTheTickLimitTruncatesEachSeatInPlayWhateverItSees(t *testing.T) {
	replies := map[string]string{
		"describe": `{"name":"g","min_players":3,"max_ticks":1,"hidden":true,"training":{"shape":[1],"actions":[{}]}}`,
		"new":      `{"state":{},"acting":[0],"views":[{"observation":[1]},{"observation":[1]},{"observation":[1]}]}`,
		"step":     `{"state":{},"acting":[0],"views":[{"observation":[0]},{"observation":[0]},{"observation":[]}]}`,
	}
	game, err := program.New(func(message []byte, read func([]byte) error) error {
		return read([]byte(replies[strings.Split(string(message), `"`)[3]]))
	}, "v1")
	if err != nil {
		t.Fatal(err)
	}
	b, _ := open(t, setup{game: game}, Options{})
	if err := b.Step(); err != nil || fmt.Sprintf("%d %d %d", b.truncated, b.terminated, slices.Max(b.observations)) != "[1 1 0] [0 0 1] 0" {
		t.Errorf("truncated %v, terminated %v, observations %v: %v", b.truncated, b.terminated, b.observations, err)
	}

	// Both snakes run into the top wall, and are waiting to respawn.
	b, _ = open(t, setup{snake.Game, "party", 2, map[string]any{"max_ticks": 30, "respawn_delay": 100}}, Options{})
	for !b.matches[0].ended {
		_ = b.Step()
	}
	if got := fmt.Sprintf("%d %d", b.truncated, slices.Max(b.observations)); got != "[1 1] 0" {
		t.Errorf("truncated and the greatest observation are %s", got)
	}
}

func TestEachNumberedActionHasItsOwnNumber(t *testing.T) {
	for _, s := range []setup{battlesnake, {tron.Game, "google2010", 2, nil}, setups[6]} {
		b, _ := open(t, s, Options{})
		sim := b.matches[0].sim
		for number, action := range b.Variant.Training.Actions {
			if err := sim.SetAction(0, action, rules.JSON); err != nil || sim.Choice(0) != number {
				t.Errorf("%s is action %d, but reads as %d (%v)", action, number, sim.Choice(0), err)
			}
		}
	}
}

func TestRewardsComeFromRanks(t *testing.T) {
	for _, c := range []struct {
		teams  rules.Teams
		ranks  []int
		wanted []float32
	}{
		{0, []int{2, 1}, []float32{-1, 1}},
		{0, []int{1, 1}, []float32{0, 0}},
		{0, []int{1, 2, 2}, []float32{1, -0.5, -0.5}},
		{2, []int{2, 1, 2, 1}, []float32{-1, 1, -1, 1}},
		{0, []int{1}, []float32{0}},
	} {
		variant, standings := &rules.Variant{Players: len(c.ranks), Spec: rules.Spec{Teams: c.teams}}, make([]rules.Standing, len(c.ranks))
		for seat, rank := range c.ranks {
			standings[seat].Rank = rank
		}
		for seat, wanted := range c.wanted {
			if got := reward(variant, standings, seat); got != wanted {
				t.Errorf("ranks %v: seat %d gets %v, want %v", c.ranks, seat, got, wanted)
			}
		}
	}
}

func BenchmarkStep(b *testing.B) {
	for name, s := range map[string]setup{"respawning": respawning, "battlesnake": battlesnake, "tron": {game: tron.Game}, "brawl": {game: brawl.Game}} {
		b.Run(name, func(b *testing.B) {
			batch, _ := open(b, s, Options{Envs: 4096})
			actions, played := make([]int64, 2*batch.Envs), 0
			for i := range actions {
				actions[i] = rand.Int64N(int64(batch.maskSize))
			}
			for b.Loop() {
				copy(batch.actions, actions[rand.IntN(batch.Envs):])
				played += bytes.Count(batch.acting, []byte{1})
				_ = batch.Step()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(played), "ns/move")
		})
	}
}
