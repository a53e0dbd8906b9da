package contest_test

import (
	"bytes"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/internal/web/ops"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/progress"
)

func TestABotsWordsStayOnTheirLineOfTheOrganisersLog(t *testing.T) {
	t.Parallel()
	const words = "\x1b[2J\u202e\r\nforged line"
	var plain, structured bytes.Buffer
	printer := progress.New(&plain, runner.DefaultDatabase)
	watch := ops.NewMonitor(nil, nil, slog.New(slog.NewTextHandler(&structured, nil))).Watch(printer.Notify)
	var token string
	_, err := runner.Run(t.Context(), config.Tournament{
		Name: "cup", Game: config.Game{Rules: testgame.Game, Players: 2}, Format: format.Config{Games: 2},
		Limits: config.Limits{Move: time.Minute, Start: time.Minute, Connect: time.Minute}, Bots: []config.Bot{{Name: "rude", Connect: true}, {Builtin: "one"}},
	}, runner.Options{Database: filepath.Join(t.TempDir(), "db"), Listen: "127.0.0.1:0", Notify: func(event runner.Event) {
		watch(event)
		if invited, ok := event.(runner.Invited); ok {
			token = filepath.Base(invited.URL)
			go crashTwice(t, invited.URL, words)
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	for _, log := range []string{plain.String(), structured.String()} {
		if !strings.Contains(log, "forged line") || strings.Contains(log, "\nforged") || strings.ContainsAny(log, "\x1b\u202e\r") {
			t.Errorf("the log is %q", log)
		}
	}
	assertAbsent(t, "the structured log", structured.Bytes(), token)
}

// crashTwice forfeits two matches, with a reason of its own.
func crashTwice(t *testing.T, address, reason string) {
	for range 2 {
		conn, err := socket.Dial(t.Context(), address, rules.JSON)
		if err != nil {
			t.Error(err)
			return
		}
		for message, err := conn.Read(); err == nil; message, err = conn.Read() {
			if bytes.Contains(message, []byte(`"start"`)) {
				_ = conn.Write([]byte(`{"type":"ready"}`))
			} else {
				conn.Shutdown(socket.CloseCrashed, reason)
			}
		}
		conn.Close()
	}
}
