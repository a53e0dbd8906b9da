package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules/builtin"
)

func TestCompareTakesAConfigsOptionsOnlyWhenAskedAndSaysSo(t *testing.T) {
	testenv.Program(t, "sh")
	t.Chdir(t.TempDir())
	// The config has no opponent, like one that is only for tune.
	const spar = `[game]
name = "tron"
width = 9
[[bot]]
name = "mine"
command = "sh bot.sh"
params = { x = { min = 1, max = 3 } }
`
	const script = `while read -r line; do case $line in
*'"type":"start"'*) echo '{"type":"ready"}' ;;
*'"type":"turn"'*) tick=${line#*'"tick":'}; echo "{\"tick\":${tick%%,*},\"action\":{\"dir\":\"up\"}}" ;;
esac; done`
	if os.WriteFile("spar.toml", []byte(spar), 0o666) != nil || os.WriteFile("bot.sh", []byte(script), 0o666) != nil {
		t.Fatal("cannot write the bot")
	}
	run := func(args ...string) string {
		var out strings.Builder
		execute(t.Context(), builtin.Games(), args, &out, &out)
		return out.String()
	}
	for _, c := range []struct{ bot, says, width string }{
		{"sh bot.sh", "spar.toml, but not its options or limits", `"width":25`},
		{"mine", "spar.toml, with its options and limits", `"width":9`},
	} {
		said := run("compare", "tron", c.bot, "random", "--budget", "2", "--move", "1m")
		if !strings.Contains(said, c.says) || !strings.Contains(said, "--opening 0") {
			t.Errorf("%s: %s", c.bot, said)
		}
		if played := run("play", "--from", "1", "--json"); !strings.Contains(played, c.width) {
			t.Errorf("%s: want %s in %s", c.bot, c.width, played)
		}
	}
}
