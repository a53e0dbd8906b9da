package rulestest

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testgame/highcard"
	"github.com/botarena/botarena/rules"
)

const shortGolden = "testdata/short.golden"

func update[C, V, A any](t *testing.T, game *rules.Game[C, V, A]) {
	t.Helper()
	t.Setenv("UPDATE_GOLDEN", "1")
	wantGoldensPass(t, game)
	t.Setenv("UPDATE_GOLDEN", "")
}

func wantGoldensPass[C, V, A any](t *testing.T, game *rules.Game[C, V, A]) {
	t.Helper()
	if err := verdict(t, "golden", game); err != nil {
		t.Fatal(err)
	}
}

// freshGoldens moves to a folder with new goldens of high card, and returns the short one.
func freshGoldens(t *testing.T) string {
	t.Helper()
	t.Chdir(t.TempDir())
	update(t, highcard.Game)
	return readGolden(t, shortGolden)
}

func readGolden(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func writeGolden(t *testing.T, text string) {
	t.Helper()
	if err := os.WriteFile(shortGolden, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestChangedRulesFailTheGolden(t *testing.T) {
	freshGoldens(t)
	for want, changed := range map[string]fault{
		`"tricks":7`: {deal: func(s *faultyState, _ *highcard.Config) { s.Players[1].Tricks = 7 }},
		"checksum":   {step: func(_ *faultyState, _ []cardInput, env *rules.Env) { env.Rand.Uint64() }},
		"tick 3":     {resolve: func(_ *highcard.Config, spec *rules.Spec) { spec.MaxTicks = 3 }},
		"no longer loads": {
			resolve: func(_ *highcard.Config, spec *rules.Spec) { spec.MaxSeats = 3 }},
	} {
		wantError(t, verdict(t, "golden", changed.game()), want)
	}
}

func TestGoldenOutlivesBotsAndPresets(t *testing.T) {
	before := freshGoldens(t)
	game := *highcard.Game
	game.Bots = map[string]rules.Bot{"random": game.Bots["greedy"]}
	update(t, &game)
	if readGolden(t, shortGolden) != before {
		t.Error("an update with a new bot rewrote the golden")
	}

	game.Presets = []rules.Preset[highcard.Config]{{Name: "short", Config: highcard.Config{Cards: 6}}}
	wantGoldensPass(t, &game)
	update(t, &game)
	if !strings.Contains(readGolden(t, shortGolden), `config {"cards":6}`) {
		t.Error("an update did not take up the new preset")
	}
}

func TestGoldenWithWindowsLineEnds(t *testing.T) {
	writeGolden(t, strings.ReplaceAll(freshGoldens(t), "\n", "\r\n"))
	wantGoldensPass(t, highcard.Game)
}

func TestDamagedGolden(t *testing.T) {
	sound := freshGoldens(t)
	for want, text := range map[string]string{
		"there is no match in it": "",
		"illegal base64":          strings.Replace(sound, "inputs 0 ", "inputs 0 ?", 1),
		"cannot be read back":     strings.Replace(sound, "inputs 0 ", "inputs 0 AA ", 1),
		"before any match":        "inputs 0 AAA\n" + sound,
		"differs from line":       strings.Replace(sound, "rank 1", "rank 2", 1),
	} {
		writeGolden(t, text)
		wantError(t, verdict(t, "golden", highcard.Game), want)
		if update(t, highcard.Game); readGolden(t, shortGolden) != sound {
			t.Errorf("an update did not mend a golden with %q", want)
		}
	}
}

func TestLongMatchesAreCutToFit(t *testing.T) {
	t.Chdir(t.TempDir())
	game := echoGame[struct{ Power int32 }]()
	update(t, game)
	wantGoldensPass(t, game)
	text := readGolden(t, "testdata/default.golden")
	if len(text) > goldenBytes || len(text) < goldenBytes/3 || !strings.Contains(text, "over false") {
		t.Errorf("the golden has %d bytes, and should be cut short to fit %d", len(text), goldenBytes)
	}
}

func TestRunInAProcessOfItsOwn(t *testing.T) {
	// In a subtest, so that -run /golden passes over it on platforms that start no processes.
	t.Run("empty folder", func(t *testing.T) {
		program, err := os.Executable()
		if err != nil {
			t.Fatal(err)
		}
		t.Setenv("UPDATE_GOLDEN", "")
		command := exec.Command(program, "-test.run=TestHighCard/golden", "-test.v")
		command.Dir = t.TempDir()
		output, err := command.CombinedOutput()
		text := string(output)
		if err == nil || !strings.Contains(text, "short.golden is missing; run the test with UPDATE_GOLDEN=1") ||
			strings.Contains(text, "determinism") {
			t.Errorf("want the goldens alone to run, and fail; got %v:\n%s", err, text)
		}
	})
}
