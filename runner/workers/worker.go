package workers

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/segmentio/encoding/json"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/store"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/upload"
)

// WorkerOptions set up [Work].
type WorkerOptions struct {
	Link
	// Games are those that it plays.
	Games []rules.Ruleset
	// Cache is the folder for bots' files, which several workers may share.
	Cache string
	// Cores and Concurrency are as in [runner.Options].
	Cores, Concurrency int
	// Engine runs WASI modules. Without one, their matches are declined.
	Engine upload.Engine
	// Label is the worker's name on the coordinator's site. It defaults to the host name.
	Label string
}

// worker is one process's slots.
type worker struct {
	*connection
	options WorkerOptions
	runtime *bot.Runtime
	games   cache[loadedGame]
	bots    cache[*bot.Bot]
	id      string
	stop    context.CancelCauseFunc

	busy atomic.Int32
	// lastReason keeps the log from repeating why jobs are declined.
	lastReason atomic.Value
}

// Work plays a coordinator's matches until ctx ends, then hands back those in play and
// returns nil. Once it has connected, it outlasts any absence of the server or the coordinator.
func Work(ctx context.Context, options WorkerOptions) error {
	w, err := newWorker(options)
	if err != nil {
		return err
	}
	defer w.runtime.Close()
	working, stop := context.WithCancelCause(noDeadline{ctx})
	defer stop(nil)
	w.stop = stop
	if w.connection, err = options.connect(w.identify); err != nil {
		return err
	}
	defer w.conn.Close()

	var slots sync.WaitGroup
	for range w.options.Concurrency {
		slots.Go(func() { w.serve(working) })
	}
	w.sendHeartbeats(working)
	slots.Wait()
	w.askOnce(w.heartbeats(), &heartbeat{Worker: w.id})
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(working)
}

func newWorker(options WorkerOptions) (*worker, error) {
	if _, err := store.OpenCache(options.Cache); err != nil || options.Cache == "" {
		return nil, fmt.Errorf("cannot use %q as the cache: %w", options.Cache, cmp.Or(err, errors.New("name a folder")))
	}
	host, _ := os.Hostname()
	options.Label, options.Cores = cmp.Or(options.Label, host), max(1, cmp.Or(options.Cores, runtime.GOMAXPROCS(0)))
	options.Concurrency = max(1, cmp.Or(options.Concurrency, options.Cores))
	const idlePerSlot = 6
	// The folder is hidden, so that a cache within a tournament's folder is no part of any bot.
	return &worker{options: options, id: rand.Text(), runtime: bot.NewRuntime(bot.RuntimeOptions{
		Cache: filepath.Join(options.Cache, ".bots"), Cores: arena.NewCores(options.Cores), Idle: idlePerSlot * options.Concurrency, Engine: options.Engine,
	})}, nil
}

func (w *worker) identify(n names) []nats.Option {
	return []nats.Option{
		nats.Name("botarena worker " + w.options.Label), nats.CustomInboxPrefix(n.inbox() + "." + w.id),
		nats.ClosedHandler(func(conn *nats.Conn) { w.stop(describeRefusal(cmp.Or(conn.LastError(), nats.ErrConnectionClosed))) }),
	}
}

// sendHeartbeats tells the coordinator of this worker until ctx ends.
func (w *worker) sendHeartbeats(ctx context.Context) {
	state := ""
	for {
		reply, err := w.ask(ctx, askWait, w.heartbeats(), &heartbeat{Worker: w.id, Name: w.options.Label, Slots: w.options.Concurrency, Busy: int(w.busy.Load())})
		now, every := "waiting for the coordinator", retryAfter
		if err == nil {
			now, every = "working for the coordinator", reply.Lease/10
		}
		if now != state && ctx.Err() == nil {
			state = now
			w.log.Info(state, "slots", w.options.Concurrency)
		}
		if !pause(ctx, every) {
			return
		}
	}
}

// ask makes a request of the coordinator.
func (w *worker) ask(ctx context.Context, wait time.Duration, subject string, request any) (reply answer, err error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	data, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	message, err := w.conn.RequestWithContext(ctx, subject, data)
	if err == nil {
		err = json.Unmarshal(message.Data, &reply)
	}
	if reply.Dismissal != "" {
		w.stop(errors.New("the coordinator dismissed this worker: " + reply.Dismissal))
	}
	if reply.Error != "" {
		err = errors.New(reply.Error)
	}
	return reply, err
}

// askOnce makes a request once, on the way out, and says whether it was heard.
func (w *worker) askOnce(subject string, request any) bool {
	_, err := w.ask(context.Background(), time.Second, subject, request)
	return err == nil
}

// serve is one slot, which asks for a job only when it has none.
func (w *worker) serve(ctx context.Context) {
	var queue jetstream.Consumer
	for ctx.Err() == nil {
		var message jetstream.Msg
		var err error
		if queue == nil {
			queue, err = w.js.Consumer(ctx, w.queue(), consumerName)
		}
		if err == nil {
			message, err = next(ctx, queue)
		}
		if err == nil {
			w.take(ctx, message)
		} else if !errors.Is(err, nats.ErrTimeout) {
			pause(ctx, retryAfter)
		}
	}
}

// next waits only briefly, so that the requests of a vanished worker swallow few jobs.
func next(ctx context.Context, queue jetstream.Consumer) (jetstream.Msg, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return queue.Next(jetstream.FetchContext(ctx))
}
