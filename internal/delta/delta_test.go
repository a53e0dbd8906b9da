package delta

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
)

// send passes texts through a stream to a reader that looks at those for which reads is true.
// It checks what the reader gets, and returns the messages.
func send(t testing.TB, texts [][]byte, reads func() bool) (messages [][]byte) {
	t.Helper()
	var stream Stream
	var position Position
	var decoder Decoder
	for i, text := range texts {
		stream.Push(text)
		if reads() {
			message := stream.AppendSince(nil, &position)
			messages = append(messages, message)
			got, err := decoder.Decode(message)
			if err != nil || !bytes.Equal(got, text) {
				t.Fatalf("text %d, after %q: %v\n got %q\nwant %q", i, texts[max(i-1, 0)], err, got, text)
			}
		}
	}
	return messages
}

func always() bool { return true }

var oddPieces = strings.Fields(`0 -0 00 1.0 1.50 .5 5. - -- 1-2 1e5 0.00001 -0.00001 0.000001 999999999.99999 -999999999.99999
	999999999 1000000000 18446744073709551616 0.30000000000000004 1.2.3 é "a" true null ................ {"x": [ ] } , :`)

// randomTexts are lists whose numbers drift, and whose pieces come, go and change.
func randomTexts(random *rand.Rand) (texts [][]byte) {
	type piece struct {
		key, odd          string
		value, step, unit int
	}
	var pieces []piece
	for range 30 {
		for range random.IntN(6) {
			at := random.IntN(len(pieces) + 1)
			p := piece{key: []string{",", `,"x":`, `},{"a long name for a key":`, ""}[random.IntN(4)]}
			p.value, p.step, p.unit = random.IntN(2000)-1000, random.IntN(7)-3, int(powersOfTen[random.IntN(len(powersOfTen))])
			if random.IntN(3) == 0 {
				p.odd = oddPieces[random.IntN(len(oddPieces))]
			}
			pieces = slices.Insert(slices.Delete(pieces, at, min(at+random.IntN(5)/3, len(pieces))), at, p)
		}
		var text []byte
		for i := range pieces {
			p := &pieces[i]
			p.step += random.IntN(9) / 8
			p.value += p.step
			text = append(append(text, p.key...), p.odd...)
			if p.odd == "" {
				text = fmt.Append(text, float64(p.value)/float64(p.unit))
			}
		}
		texts = append(texts, text)
	}
	return texts
}

func TestAReaderGetsEachTextExactlyWhateverItMisses(t *testing.T) {
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		send(t, randomTexts(random), func() bool { return random.Uint64N(1+seed%6) == 0 })
	}
	for _, a := range oddPieces {
		for _, b := range oddPieces {
			send(t, bytes.Fields(fmt.Appendf(nil, "[%s] [%s] [%[1]s] [%[2]s [%[1]s", a, b)), always)
		}
	}
}

func TestAPositionInAnotherStreamGetsNothingOfThePast(t *testing.T) {
	var first, second Stream
	var position Position
	first.Push([]byte("x"))
	first.AppendSince(nil, &position)
	second.Push([]byte("a secret"))
	second.Push([]byte("and then a text that everybody may see"))
	message := second.AppendSince(nil, &position)
	got, err := new(Decoder).Decode(message)
	if err != nil || string(got) != "and then a text that everybody may see" || bytes.Contains(message, []byte("secret")) {
		t.Errorf("%q gave %q, %v", message, got, err)
	}
}

func views(t testing.TB, game rules.Ruleset, settings rules.Settings) (texts [][]byte) {
	t.Helper()
	variant, err := game.Configure(settings)
	if err != nil {
		t.Fatal(err)
	}
	match := arena.Match{Variant: variant, Seed: 1, Watch: func(sim rules.Sim, _ []rules.Event) {
		texts = append(texts, sim.AppendView(nil, rules.Public, rules.JSON))
	}}
	for seat := range variant.Players {
		match.Players, match.BotSeeds = append(match.Players, arena.Inline(game.Info().Bots["greedy"])), append(match.BotSeeds, uint64(seat))
	}
	if _, err := arena.Run(t.Context(), match); err != nil {
		t.Fatal(err)
	}
	return texts
}

func board(side, ticks int) map[string]any {
	return map[string]any{"width": side, "height": side, "max_ticks": ticks}
}

func TestTheCostFollowsWhatChanged(t *testing.T) {
	for name, c := range map[string]struct {
		texts [][]byte
		most  int
	}{
		"small tron":  {views(t, tron.Game, rules.Settings{Players: 2, Options: map[string]any{"width": 25, "height": 25}}), 40},
		"large tron":  {views(t, tron.Game, rules.Settings{Players: 2, Options: map[string]any{"width": 100, "height": 100}}), 40},
		"long snakes": {views(t, snake.Game, rules.Settings{Preset: "battlesnake", Players: 4, Options: board(25, 1000)}), 100},
		"brawl":       {views(t, brawl.Game, rules.Settings{Players: 6}), 100},
	} {
		messages := send(t, c.texts, always)
		mean := len(slices.Concat(messages[1:]...)) / (len(messages) - 1)
		t.Logf("%s: %d bytes for a text of %d, %d texts", name, mean, len(slices.Concat(c.texts...))/len(c.texts), len(c.texts))
		if mean > c.most {
			t.Errorf("%s: a change takes %d bytes, want at most %d", name, mean, c.most)
		}
	}
}

func TestASlowReaderIsSentWhatItMissedAndNotTheBoard(t *testing.T) {
	texts, count := views(t, tron.Game, rules.Settings{Players: 2, Options: map[string]any{"width": 100, "height": 100}}), 0
	for _, message := range send(t, texts, func() bool { count++; return count%10 == 0 })[1:] {
		if len(message) > len(texts[0])/10 {
			t.Fatalf("ten changes took %d bytes", len(message))
		}
	}
}

func TestALongCutIsFound(t *testing.T) {
	var text []byte
	for i := range 5000 {
		text = fmt.Appendf(text, `{"id":%d},`, i*i)
	}
	if message := send(t, [][]byte{text, slices.Concat(text[:1000], text[30_000:])}, always)[1]; len(message) > 300 {
		t.Errorf("it took %d bytes", len(message))
	}
}

func TestTheBrowserDecodesAndRefusesAlike(t *testing.T) {
	series := [][][]byte{send(t, views(t, brawl.Game, rules.Settings{Players: 6}), always)}
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 1))
		messages := send(t, randomTexts(random), func() bool { return random.IntN(4) > 0 })
		for range seed % 4 {
			message := messages[random.IntN(len(messages))]
			message[random.IntN(len(message))] = byte(random.Uint32())
		}
		series = append(series, messages)
	}
	input, _ := json.Marshal(series)
	node := exec.CommandContext(t.Context(), testenv.Program(t, "node"), "testdata/decode.mjs")
	node.Stdin, node.Stderr = bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	var got [][][]byte
	if err != nil || json.Unmarshal(output, &got) != nil {
		t.Fatalf("%v: %.200s", err, output)
	}
	for i, messages := range series {
		var decoder Decoder
		for j, message := range messages {
			want, err := decoder.Decode(message)
			if !bytes.Equal(got[i][j], want) || (got[i][j] == nil) != (err != nil) {
				t.Fatalf("series %d, message %d: got %q, want %q, %v", i, j, got[i][j], want, err)
			} else if err != nil {
				break
			}
		}
	}
}

func FuzzStream(f *testing.F) {
	f.Add([]byte(`{"x":1.5,"y":[1,2]}|{"x":1.75,"y":[0,1,2]}|{"x":2,"y":[]}|{"x":-0.25}`), uint64(0))
	f.Fuzz(func(t *testing.T, texts []byte, missed uint64) {
		send(t, bytes.Split(texts, []byte("|")), func() bool { missed >>= 1; return missed&1 == 0 })
	})
}

func FuzzDecoder(f *testing.F) {
	f.Add(slices.Concat(send(f, randomTexts(rand.New(rand.NewPCG(1, 1)))[:6], always)...))
	f.Fuzz(func(t *testing.T, message []byte) {
		if text, _ := new(Decoder).Decode(message); len(text) > maxText {
			t.Errorf("a text of %d bytes", len(text))
		}
	})
}

func BenchmarkPush(b *testing.B) {
	texts := views(b, brawl.Game, rules.Settings{Players: 6})
	var stream Stream
	for i := 0; b.Loop(); i++ {
		stream.Push(texts[i%len(texts)])
	}
}
