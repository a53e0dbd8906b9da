package training

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/rules/builtin"
)

// FuzzCommands sends any commands, with any actions in the shared memory. Each gets one line in
// answer, and only the learner is ever at fault.
func FuzzCommands(f *testing.F) {
	for i := range setups {
		f.Add(uint8(i), "reset -5\n"+strings.Repeat("step\n", 12)+"replay 0\nrestart\nreplay 99\nstep x\n\n", []byte{0, 1, 2, byte(i)})
	}
	f.Fuzz(func(t *testing.T, which uint8, commands string, actions []byte) {
		if len(commands) > 1000 {
			t.Skip()
		}
		b, _ := open(t, setups[int(which)%len(setups)], Options{Shaping: which > 127})
		for env := range min(len(actions), len(b.actions)) {
			b.actions[env] = int64(int8(actions[env]))
		}
		var answers strings.Builder
		if err := b.Serve(strings.NewReader(commands+"\n"), &answers); err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(answers.String(), "\n")
		if lines = lines[1 : len(lines)-1]; len(lines) != 1+strings.Count(commands, "\n") {
			t.Fatalf("%q got %q", commands, lines)
		}
		for _, line := range lines {
			var failed failure
			if line == "" || json.Unmarshal([]byte(line), &failed) == nil && failed.Input {
				continue
			}
			episode, err := replay.Read(strings.NewReader(line), builtin.Games())
			if err != nil || episode.Verify() != nil {
				t.Errorf("%q is no sound episode: %v", line, err)
			}
		}
	})
}

// unseekable is a file that keeps what is written last at its end.
type unseekable struct{ bytes.Buffer }

func (*unseekable) Seek(int64, int) (int64, error) { return 0, nil }

// FuzzEpisodes makes a dataset of a saved episode with any inputs. One that verifies must give
// whole records, and no other may crash it.
func FuzzEpisodes(f *testing.F) {
	var episodes []*replay.Replay
	for i, s := range setups {
		b, _ := open(f, s, Options{})
		for random := rand.New(rand.NewPCG(1, 2)); len(b.matches[0].last.choices) == 0; {
			stepAtRandom(f, b, random)
		}
		episode, err := b.Replay(0)
		if err != nil {
			f.Fatal(err)
		}
		episodes = append(episodes, episode)
		f.Add(uint8(i), episode.Inputs, uint8(0))
	}
	f.Fuzz(func(t *testing.T, which uint8, inputs []byte, opening uint8) {
		episode := *episodes[int(which)%len(episodes)]
		episode.Inputs, episode.Opening = inputs, int(opening)
		var file unseekable
		_, moves, err := WriteDataset(&file, func(yield func(*replay.Replay, error) bool) { yield(&episode, nil) }, "", "")
		if err != nil && (episode.Verify() == nil || strings.Contains(err.Error(), "runtime error")) {
			t.Fatal(err)
		}
		if records := int64(file.Len() - 2*headerSize); err == nil && records%(8*max(moves, 1)) != 0 {
			t.Errorf("%d moves take %d bytes", moves, records)
		}
	})
}
