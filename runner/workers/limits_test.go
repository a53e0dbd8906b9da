package workers

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
)

// limited returns a link to a server whose one account has these JetStream limits.
func limited(t *testing.T, limits string) Link {
	path := filepath.Join(t.TempDir(), "nats.conf")
	text := fmt.Sprintf("listen: 127.0.0.1:-1\njetstream { store_dir: %q }\naccounts { a { users: [{user: u, password: p}], jetstream: {%s} } }", t.TempDir(), limits)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	options, err := server.ProcessConfigFile(path)
	if err != nil {
		t.Fatal(err)
	}
	options.NoSigs, options.NoLog = true, true
	s, err := server.NewServer(options)
	if err != nil {
		t.Fatal(err)
	}
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server did not start")
	}
	return Link{URL: "nats://u:p@" + s.Addr().String(), Log: slog.New(slog.DiscardHandler)}
}

func TestAnAccountWithLimitsIsPlayedWithin(t *testing.T) {
	for _, limits := range []string{
		"max_mem: 0, max_file: 1G",
		"max_bytes_required: true",
		"max_bytes_required: true, max_mem: 0, max_file: 100M, disk_max_stream_bytes: 10M, max_ack_pending: 100",
	} {
		t.Run(limits, func(t *testing.T) {
			t.Parallel()
			link, tournament := limited(t, limits), cup(t, 4)
			coordinator, err := Coordinate(t.Context(), CoordinatorOptions{Link: link})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(coordinator.Close)
			ended := make(chan error)
			go func() {
				ended <- Work(t.Context(), WorkerOptions{Link: link, Games: []rules.Ruleset{testgame.Game}, Cache: t.TempDir()})
			}()
			t.Cleanup(func() { <-ended })
			sameAsLocal(t, tournament, start(t, tournament, runner.Options{Workers: coordinator, OnlyWorkers: true})())
		})
	}
}

func TestAnAccountThatIsTooSmallIsRefusedInTheServersWords(t *testing.T) {
	for limits, want := range map[string]string{"max_streams: 1": "maximum number of streams", "max_mem: 1M, max_file: 0": "insufficient storage"} {
		_, err := Coordinate(t.Context(), CoordinatorOptions{Link: limited(t, limits)})
		if err == nil || !strings.Contains(err.Error(), "NATS refused") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", limits, err)
		}
	}
}
