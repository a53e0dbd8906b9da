package viewer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/playback"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// play has one bot play itself.
func play(t *testing.T, game rules.Ruleset, settings rules.Settings, bot string) *replay.Replay {
	t.Helper()
	match := arena.Match{ID: "cup@1/1", Variant: must(game.Configure(settings)), Seed: 1<<63 + 5}
	var names []string
	for seat := range match.Variant.Players {
		match.Players, match.BotSeeds = append(match.Players, arena.Inline(game.Info().Bots[bot])), append(match.BotSeeds, uint64(seat))
		names = append(names, fmt.Sprint(bot, seat))
	}
	return replay.New(match, names, must(arena.Run(t.Context(), match)))
}

// question is for testdata/rules.mjs: some frames of a replay, and then a prediction for seat 0.
type question struct {
	Replay  *replayData `json:"replay"`
	Ticks   []int       `json:"ticks"`
	View    string      `json:"view"`
	Actions string      `json:"actions"`
}

// ask returns a question about a match, and the answers of this program's rules.
func ask(t *testing.T, match *replay.Replay) (question, []string) {
	t.Helper()
	end := match.Ticks
	// Back and forth, so that seeking has to use its bookmarks.
	q := question{Replay: must(newReplayData(match)), Ticks: []int{0, end, end / 2, end - 1, 1, end * 3 / 4, end}}
	frameAt := func(tick int) playback.Frame {
		p := match.Play()
		if err := p.Seek(tick); err != nil {
			t.Fatal(err)
		}
		return must(p.Frame(match.Variant.Players))
	}
	var answers []string
	for _, tick := range q.Ticks {
		answers = append(answers, string(must(json.Marshal(frameAt(tick)))))
	}

	start := frameAt(2)
	q.View, q.Actions = string(start.View), fmt.Sprintf("[%s]", start.Actions[0])
	sim := match.Variant.New(0, rules.FirstSeats(match.Variant.Players))
	if err := sim.Restore(start.View, rules.JSON); err != nil {
		t.Fatal(err)
	}
	for seat := range sim.Acting().All() {
		sim.SetStatus(seat, rules.Missed)
	}
	if err := sim.SetAction(0, start.Actions[0], rules.JSON); err != nil {
		t.Fatal(err)
	}
	sim.Step()
	return q, append(answers, fmt.Sprintf("[%s]", sim.AppendView(nil, 0, rules.JSON)))
}

func TestTheBrowsersRulesAreUpToDate(t *testing.T) {
	variations := map[string][]rules.Settings{
		"tron":  {{Options: map[string]any{"wrap": true, "trails": "vanish"}, Players: 4}},
		"snake": {{Preset: "battlesnake", Options: map[string]any{"ruleset": "royale"}}, {Preset: "battlesnake", Options: map[string]any{"ruleset": "wrapped_constrictor"}}},
		"brawl": {{Options: map[string]any{"life": 300, "walls": []any{map[string]any{"min_x": -1, "min_y": -6, "max_x": 1, "max_y": 6}}}, Players: 4}},
	}
	var questions []question
	var want, got [][]string
	for _, game := range builtin.Games() {
		all := variations[game.Info().Name]
		for _, preset := range game.Info().Presets {
			all = append(all, rules.Settings{Preset: preset})
		}
		for _, settings := range all {
			q, answers := ask(t, play(t, game, settings, "greedy"))
			questions, want = append(questions, q), append(want, answers)
		}
	}

	node := exec.CommandContext(t.Context(), testenv.Program(t, "node"), "testdata/rules.mjs")
	node.Stdin, node.Stderr = bytes.NewReader(must(json.Marshal(questions))), os.Stderr
	if err := json.Unmarshal(must(node.Output()), &got); err != nil {
		t.Fatal(err)
	}
	for i, q := range questions {
		for j, answer := range want[i] {
			if got[i][j] != answer {
				t.Fatalf("rules.wasm.gz is stale; run go generate ./runner/web/viewer\n%s %s, answer %d:\n got %.500s\nwant %.500s",
					q.Replay.Game, q.Replay.Config, j, got[i][j], answer)
			}
		}
	}
}
