package workers

import (
	"bytes"
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/segmentio/encoding/json"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// cluster is a server and a coordinator, with one log for them and their workers.
type cluster struct {
	*testing.T
	*Coordinator
	server *Server

	mutex sync.Mutex
	lines bytes.Buffer
}

func newCluster(t *testing.T, lease time.Duration) *cluster {
	f := &cluster{T: t}
	var err error
	if f.server, err = Embed(ServerOptions{Listen: "127.0.0.1:0", Dir: filepath.Join(t.TempDir(), "queue"), Key: []byte("key")}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.server.Close)
	f.server.Link.Log = slog.New(slog.NewTextHandler(f, nil))
	if f.Coordinator, err = Coordinate(t.Context(), CoordinatorOptions{Link: f.server.Link, Lease: lease}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if f.Close(); t.Failed() {
			t.Log(f.logged())
		}
	})
	return f
}

func (f *cluster) Write(line []byte) (int, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.lines.Write(line)
}

func (f *cluster) logged() string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.lines.String()
}

func (f *cluster) awaitLog(text string) {
	f.Helper()
	testenv.Await(f, text, func() bool { return strings.Contains(f.logged(), text) })
}

func (f *cluster) link() Link { return Link{URL: f.server.WorkerURL, Log: f.log} }

// hire starts a worker, and returns what stops it and gives its error.
func (f *cluster) hire(game rules.Ruleset, cache string) (stop func() error) {
	ctx, cancel := context.WithCancel(f.Context())
	ended := make(chan error, 1)
	options := WorkerOptions{Link: f.link(), Games: []rules.Ruleset{game}, Cache: cache, Concurrency: 2}
	go func() { ended <- Work(ctx, options) }()
	stop = sync.OnceValue(func() error {
		cancel()
		return <-ended
	})
	f.Cleanup(func() { _ = stop() })
	return stop
}

// puppet returns a worker with one slot, that does only what a test makes it.
func (f *cluster) puppet() *worker {
	ctx, stop := context.WithCancelCause(f.Context())
	w, err := newWorker(WorkerOptions{Games: []rules.Ruleset{testgame.Game}, Cache: f.TempDir(), Concurrency: 1})
	if err != nil {
		f.Fatal(err)
	}
	w.id, w.stop = "puppet", stop
	f.Cleanup(w.runtime.Close)
	if w.connection, err = f.link().connect(w.identify); err != nil {
		f.Fatal(err)
	}
	f.Cleanup(w.conn.Close)
	go w.sendHeartbeats(ctx)
	return w
}

// grab has a puppet take the next job.
func (f *cluster) grab(w *worker) (j *job, message jetstream.Msg) {
	f.Helper()
	testenv.Await(f, "a job", func() bool {
		queue, err := w.js.Consumer(f.Context(), w.queue(), consumerName)
		if err == nil {
			message, err = next(f.Context(), queue)
		}
		return err == nil && json.Unmarshal(message.Data(), &j) == nil
	})
	return j, message
}

// play has a puppet play a job, and returns the report that it has yet to make.
func (f *cluster) play(w *worker, j *job, message jetstream.Msg) *report {
	news := w.attempt(f.Context(), j, message)
	news.Job, news.Worker = j.ID, w.id
	return &news
}

func cup(t *testing.T, games int, bots ...config.Bot) config.Tournament {
	if bots == nil {
		bots = []config.Bot{{Name: "a", Builtin: "dice"}, {Name: "b", Builtin: "dice"}}
	}
	return config.Tournament{
		Name: "cup", Seed: new(int64(7)), Dir: t.TempDir(), Game: config.Game{Rules: testgame.Game},
		Format: format.Config{Games: games}, Limits: config.Limits{Move: time.Minute, Start: time.Minute}, Bots: bots,
	}
}

// start runs a tournament, and returns what waits for its matches, without their times.
func start(t *testing.T, tournament config.Tournament, options runner.Options) (wait func() []leaderboard.Match) {
	options.Database = filepath.Join(t.TempDir(), "test.db")
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	ended := make(chan error, 1)
	go func() {
		defer cancel()
		standings, err := runner.Run(ctx, tournament, options)
		if standings != nil {
			err = nil
		}
		ended <- err
	}()
	return func() []leaderboard.Match {
		t.Helper()
		if err := <-ended; err != nil {
			t.Fatal(err)
		}
		return stored(t, options.Database)
	}
}

func (f *cluster) start(tournament config.Tournament) (wait func() []leaderboard.Match) {
	return start(f.T, tournament, runner.Options{Workers: f.Coordinator, OnlyWorkers: true})
}

func stored(t *testing.T, database string) (matches []leaderboard.Match) {
	ledger, err := leaderboard.OpenExisting(t.Context(), database)
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	tournament, err := ledger.Tournament(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	for match, err := range ledger.Matches(t.Context(), tournament, leaderboard.Filter{WithReplay: true}) {
		if err != nil {
			t.Fatal(err)
		}
		for i := range match.Seats {
			match.Seats[i].Think, match.Seats[i].Slowest = 0, 0
		}
		match.Journal = nil
		matches = append(matches, match)
	}
	return matches
}
