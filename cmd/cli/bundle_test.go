package cli

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/configs"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

var builtInName = regexp.MustCompile(`(?i)\b(tron|snake|brawl)\b`)

func TestTheHelpIsAboutTheProgramsOwnGames(t *testing.T) {
	// The protocols of other contests are for their own games.
	foreign := regexp.MustCompile(`.*(CodinGame|battlesnake).*`)
	for commands := []*cobra.Command{rootCommand(gameList{testgame.Claim})}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		cmd := commands[0]
		help := foreign.ReplaceAllString(cmd.Short+"\n"+cmd.Long+"\n"+cmd.UsageString(), "")
		if builtInName.MatchString(help) || strings.Contains(help, "{game") || strings.Contains(help, "{bot") {
			t.Errorf("%s:\n%s", cmd.CommandPath(), help)
		}
	}
}

func TestEveryExampleLoadsForAnyGame(t *testing.T) {
	testenv.Program(t, "python3")
	withBot := *testgame.Claim
	withBot.Bots = map[string]rules.Bot{"first": rules.BotFunc(func(v *testgame.ClaimView, a *testgame.ClaimAction) { *a = v.Legal[0] })}
	for _, games := range []gameList{{testgame.Claim}, {&withBot}, builtin.Games()[2:]} {
		for _, name := range configs.Names(games) {
			if name == "contest" && len(games[0].Info().Bots) == 0 {
				continue // its trial match needs a built-in bot, as its error says
			}
			t.Chdir(t.TempDir())
			if execute(t.Context(), games, []string{"init", name}, new(strings.Builder), t.Output()) != exitDone {
				t.Fatal("init", name)
			}
			tournament, err := games.loadConfig(name + ".toml")
			if text, _ := os.ReadFile(name + ".toml"); err != nil || tournament.Game.Rules != games[0] || strings.Contains(strings.ToLower(string(text)), " tron ") || strings.Contains(string(text), `"Tron`) {
				t.Errorf("%v\n%s", err, text)
			}
		}
	}
}

func TestAGameWithOnlyRulesAndADrawingGetsEveryCommand(t *testing.T) {
	testenv.Program(t, "python3")
	t.Chdir(t.TempDir())
	game := *testgame.Claim
	game.Assets.Drawing = "export default { bounds() {}, draw() {} };"
	step := func(status int, line, want string) {
		t.Helper()
		var out strings.Builder
		if got := execute(t.Context(), gameList{&game}, strings.Fields(line), &out, &out); got != status || !strings.Contains(out.String(), want) {
			t.Fatalf("%s: status %d:\n%s", line, got, &out)
		}
	}
	step(exitDone, "init", "Next: botarena run claim.toml")
	step(exitDone, "bot new claim", "The strategy is in bot.py")
	step(exitDone, "bot check --move 1m --start 1m -- python3 bot.py", "ok    sends valid actions")

	config, _ := os.ReadFile("spar.toml")
	patient := strings.NewReplacer(`"100ms"`, `"1m"`, `"5s"`, `"1m"`).Replace(string(config))
	const stubborn = "from arena import play\nplay(lambda view, match: {'cell': 1})"
	if os.WriteFile("spar.toml", []byte(patient), 0o666) != nil || os.WriteFile("stubborn.py", []byte(stubborn), 0o666) != nil {
		t.Fatal("cannot write")
	}
	step(exitFailed, "bot check --move 1m --start 1m -- python3 stubborn.py", "that cell is not free")
	step(exitDone, "run spar.toml", "20 matches")
	step(exitDone, "replay export --format html -o match.html", "")
	step(exitDone, "export --to site", "Exported")
	for _, name := range []string{"match.html", "site/replay.html"} {
		if page, _ := os.ReadFile(name); !strings.Contains(string(page), base64.StdEncoding.EncodeToString([]byte(game.Assets.Drawing))[:40]) {
			t.Errorf("%s lacks the drawing", name)
		}
	}
}

func TestAGameThatIsAProgramGetsAStarterAndACheck(t *testing.T) {
	testenv.Program(t, "python3")
	example, _ := filepath.Abs("../../examples/connect4/connect4.toml")
	t.Chdir(t.TempDir())
	for _, args := range [][]string{
		{"bot", "new", example},
		{"bot", "check", "spar.toml", "--move", "1m", "--start", "1m", "--", "python3", "bot.py"},
	} {
		var out strings.Builder
		if execute(t.Context(), builtin.Games(), args, &out, &out) != exitDone {
			t.Fatalf("%q:\n%s", args, &out)
		}
	}
}

func TestAdviceNamesTheProgramThatGivesIt(t *testing.T) {
	got := inOwnName("nim", "a newer botarena wrote it; \"botarena replay pin\" saves one:\n  botarena run cup.toml")
	if want := "a newer botarena wrote it; \"nim replay pin\" saves one:\n  nim run cup.toml"; got != want {
		t.Error(got)
	}
}
