package cli

import (
	"context"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules/builtin"
)

func TestAContestFromTheCommandLine(t *testing.T) {
	t.Chdir(t.TempDir())
	botarena := func(status int, want string, args ...string) string {
		t.Helper()
		var out strings.Builder
		if got := execute(t.Context(), builtin.Games(), args, &out, &out); got != status || !strings.Contains(out.String(), want) {
			t.Fatalf("%v: exit status %d, want %d and %q:\n%s", args, got, status, want, &out)
		}
		return out.String()
	}
	log, err := os.Create("log")
	for name, text := range map[string]string{"teams.csv": "Team\r\nada\r\n", "bot.txt": "hello"} {
		if err != nil || os.WriteFile(name, []byte(text), 0o600) != nil {
			t.Fatal("cannot write the test's files")
		}
	}
	defer log.Close()
	botarena(exitDone, "", "init", "contest")
	botarena(exitUsage, "botarena serve", "run", "contest.toml")
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan int, 1)
	go func() {
		stopped <- execute(ctx, builtin.Games(), []string{"serve", "contest.toml", "--listen", "127.0.0.1:0"}, io.Discard, log)
	}()
	var page []string
	testenv.Await(t, "the admin's link", func() bool {
		said, _ := os.ReadFile("log")
		page = regexp.MustCompile(`(http://\S+/contest)/join/`).FindStringSubmatch(string(said))
		return page != nil
	})

	_, token, _ := strings.Cut(botarena(exitDone, "team,token\n", "admin", "roster", "teams.csv"), "ada,")
	botarena(exitFailed, "Version 1 is refused", "bot", "submit", page[1], "bot.txt", "--token", token)
	botarena(exitDone, "version 1: refused", "admin", "status")
	botarena(exitFailed, "if it is a contest, close it", "export", "--to", "site")
	botarena(exitDone, "/contest/bot/", "bot", "submit", page[1], "--connect", "--token", token)
	botarena(exitDone, "", "admin", "revoke", "ada")
	botarena(exitFailed, "not signed in", "bot", "submit", page[1], "--connect", "--token", token)
	botarena(exitFailed, "its bots are greedy, random", "admin", "disable", "gredy")
	botarena(exitDone, "", "admin", "disqualify", "greedy")
	if table := botarena(exitDone, "random", "standings"); strings.Contains(table, "greedy") {
		t.Errorf("a running server has not heeded the ruling:\n%s", table)
	}
	cancel()
	if status := <-stopped; status != exitDone {
		t.Errorf("serve: exit status %d", status)
	}
	botarena(exitDone, "", "admin", "enable", "greedy")
	botarena(exitDone, "greedy", "standings")
	botarena(exitDone, "contest is open", "admin", "status")
}
