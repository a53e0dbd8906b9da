package config_test

import (
	"strings"
	"testing"
)

func TestAWindowsPathThatTOMLWouldChangeIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, refused := range map[string]bool{
		`command = "sh bots\new.py"`:                  true,
		`command = ".\bot.exe"`:                       true,
		`command = "sh 'my bots\tron.py' -v"`:         true,
		`command = "sh \"my bots\tron.py\""`:          true,
		`command = ["sh", "my bots\run.py"]`:          true,
		`command = """sh bots\new.py"""`:              true,
		"command = 'sh'\n" + `build = "sh src\fast"`:  true,
		"command = 'sh'\n" + `dir = "my bots\ryan"`:   true,
		"command = 'sh'\n" + `files = ["nets\best"]`:  true,
		`command = "sh -c 'cd x\nmake all'"`:          false,
		`command = ["sh", "-c", "cd x\nmake"]`:        false,
		`command = ["sh", "--separator=\t"]`:          false,
		`command = ['sh', 'bots\new.py']`:             false,
		`command = ["sh", "bots\\new.py"]`:            false,
		"command = \"\"\"sh\nbot.py \\\n  fast\"\"\"": false,
	} {
		_, err := load(t, game+twoBots+"[[bot]]\nname = 'mine'\n"+line+"\n")
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "as a control character; use forward slashes") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
