package workers

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/segmentio/encoding/json"

	"github.com/botarena/botarena/runner"
)

// WorkerOptions set up [Work].
type WorkerOptions struct {
	Link
	runner.OutpostOptions
	// Label is the worker's name on the coordinator's site. It defaults to the host name.
	Label string
}

// worker is one process's slots.
type worker struct {
	*connection
	outpost *runner.Outpost
	id      string
	label   string
	stop    context.CancelCauseFunc

	busy atomic.Int32
	// lastReason keeps the log from repeating why jobs are declined.
	lastReason atomic.Value
}

// Work plays a coordinator's matches until ctx ends, then hands back those in play and
// returns nil. Once it has connected, it outlasts any absence of the server or the coordinator.
func Work(ctx context.Context, options WorkerOptions) error {
	outpost, err := runner.NewOutpost(options.OutpostOptions)
	if err != nil {
		return err
	}
	defer outpost.Close()
	host, _ := os.Hostname()
	w := &worker{outpost: outpost, id: rand.Text(), label: cmp.Or(options.Label, host)}
	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	w.stop = stop
	if w.connection, err = options.connect(w.identify); err != nil {
		return err
	}
	defer w.conn.Close()

	var slots sync.WaitGroup
	for range outpost.Slots() {
		slots.Go(func() { w.serve(working) })
	}
	w.beat(working)
	slots.Wait()
	w.lastWord(w.heartbeats(), &heartbeat{Worker: w.id})
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(working)
}

func (w *worker) identify(n names) []nats.Option {
	return []nats.Option{
		nats.Name("botarena worker " + w.label), nats.CustomInboxPrefix(n.inbox() + "." + w.id),
		nats.ClosedHandler(func(conn *nats.Conn) { w.stop(describeRefusal(cmp.Or(conn.LastError(), nats.ErrConnectionClosed))) }),
	}
}

// beat tells the coordinator of this worker until ctx ends.
func (w *worker) beat(ctx context.Context) {
	state := ""
	for {
		reply, err := w.ask(ctx, askWait, w.heartbeats(), &heartbeat{Worker: w.id, Name: w.label, Slots: w.outpost.Slots(), Busy: int(w.busy.Load())})
		now, every := "waiting for the coordinator", retryAfter
		if err == nil {
			now, every = "working for the coordinator", reply.Lease/10
		}
		if now != state && ctx.Err() == nil {
			state = now
			w.log.Info(state, "slots", w.outpost.Slots())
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

// lastWord makes a request once, on the way out, and says whether it was heard.
func (w *worker) lastWord(subject string, request any) bool {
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
