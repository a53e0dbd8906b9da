package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules/builtin"
)

func TestFromNewBotToCheckAndFeed(t *testing.T) {
	testenv.Program(t, "python3")
	t.Chdir(t.TempDir())
	run := func(status int, want, line string) {
		t.Helper()
		var out strings.Builder
		if got := execute(t.Context(), builtin.Games(), strings.Fields(line), &out, &out); got != status || !strings.Contains("\n"+out.String(), want) {
			t.Fatalf("%s: exit status %d, want %d and %q in:\n%s", line, got, status, want, &out)
		}
	}
	edit := func(file string, oldNew ...string) {
		t.Helper()
		text, err := os.ReadFile(file)
		if err == nil {
			err = os.WriteFile(file, []byte(strings.NewReplacer(oldNew...).Replace(string(text))), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	run(exitUsage, "use one of: tron, snake, brawl", "bot new chess")
	run(exitDone, "botarena run spar.toml", "bot new brawl")
	run(exitFailed, "nothing was written", "bot new tron")
	run(exitUsage, `after "--"`, "bot check python3 bot.py")
	run(exitDone, "ok    ignores unknown", "bot check brawl --move 1m --start 1m -- python3 bot.py")
	run(exitFailed, "KeyError", "bot check --move 1m --start 1m -- python3 bot.py")

	// Its answers now depend on what only the database can tell feed.
	edit("bot.py", "aim=aim", `aim=aim + match["bot_seed"] % 999 / 100 + match["move_ms"] / 9000`)
	edit("spar.toml", "games = 20", "games = 2", `"100ms"`, `"50s"`, `"5s"`, `"1m"`, "[[bot]]\nbuiltin = \"random\"", "")
	run(exitDone, "mine", "run spar.toml")
	run(exitUsage, "one of: ", "replay feed 2 -- python3 bot.py")
	run(exitDone, "\n0 of ", "replay feed 2 --seat mine -- python3 bot.py")
	edit("bot.py", "    return Action(", "    print('changed')\n    aim += 1\n    return Action(")
	run(exitDone, "}\n    changed\ntick 1: was {", "replay feed --seat mine -- python3 bot.py")
}
