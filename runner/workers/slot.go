package workers

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/segmentio/encoding/json"
)

// restAfter is a slot's pause after a job that it did not play, which lets others have a turn.
const restAfter = 100 * time.Millisecond

// take plays a job and reports it. The job stays in the queue until the coordinator has heard of it.
func (w *worker) take(ctx context.Context, message jetstream.Msg) {
	var j job
	// A message with headers is not the coordinator's: the server adds them when it forwards one for a worker.
	if len(message.Headers()) > 0 || json.Unmarshal(message.Data(), &j) != nil || j.Lease <= 0 {
		_ = message.Term()
		return
	}
	w.busy.Add(1)
	holding, release := context.WithCancel(ctx)
	go func() {
		for pause(holding, j.Lease/5) {
			_ = message.InProgress()
		}
	}()
	news := w.attempt(ctx, &j, message)
	news.Job, news.Worker, news.Reason = j.ID, w.id, clip(news.Reason, 2000)
	if w.deliver(ctx, &news) {
		_ = message.Ack() // if this is lost, the match is played again and counts once
	}
	release()
	w.busy.Add(-1)
	if news.Verdict == played {
		return
	}
	if news.Reason != "" && w.lastReason.Swap(news.Reason) != news.Reason {
		w.log.Warn(string(news.Verdict)+" a match", "match", j.Order.ID, "reason", news.Reason)
	}
	pause(ctx, restAfter)
}

func (w *worker) attempt(ctx context.Context, j *job, message jetstream.Msg) report {
	if j.Version != wireVersion {
		return report{Verdict: declined, Reason: "the coordinator is another version of botarena; use one version throughout"}
	}
	if metadata, err := message.Metadata(); err == nil && metadata.NumDelivered > maxAttempts {
		return report{Verdict: lost}
	}
	if slices.Contains(j.Avoid, w.id) {
		return report{Verdict: returned}
	}
	reconnects := w.conn.Stats().Reconnects
	result, err := w.play(ctx, j.Order, func(ctx context.Context, hash string) ([]byte, error) { return w.fetch(ctx, j, hash) })
	_, refused := errors.AsType[*declinedError](err)
	switch {
	case ctx.Err() != nil:
		// The signal that stops this worker may have reached its bots too.
		return report{Verdict: returned}
	case refused:
		return report{Verdict: declined, Reason: err.Error()}
	case err != nil:
		return report{Verdict: failed, Reason: err.Error()}
	case j.Order.Online && (w.conn.FlushTimeout(askWait) != nil || w.conn.Stats().Reconnects != reconnects):
		return report{Verdict: returned, Reason: "this machine lost its network, for which a bot at a URL must not pay"}
	}
	return report{Verdict: played, Result: &result}
}

// deliver reports until the coordinator has heard, or ctx ends.
func (w *worker) deliver(ctx context.Context, news *report) (heard bool) {
	sent, wait := news, askWait
	for ctx.Err() == nil {
		reply, err := w.ask(ctx, wait, w.reports(), sent)
		switch {
		case err == nil:
			return true
		case errors.Is(err, nats.ErrMaxPayload):
			sent, wait = w.storeResult(ctx, news), 12*askWait
		default:
			// An object is stored again only if the coordinator cannot read it, or retries would fill the store while it is away.
			if sent.Object == "" || reply.Error != "" {
				sent = news
			}
			pause(ctx, retryAfter)
		}
	}
	return w.askOnce(w.reports(), sent)
}

// storeResult returns a report whose result is in the object store, or else says why it is not.
func (w *worker) storeResult(ctx context.Context, news *report) *report {
	wrapped := &report{Job: news.Job, Worker: news.Worker, Verdict: played, Object: rand.Text()}
	data, _ := json.Marshal(news.Result) // it has just been encoded
	store, err := w.js.ObjectStore(ctx, w.results())
	if err == nil && len(data) > maxResult {
		err = fmt.Errorf("it is over %d MiB", maxResult>>20)
	}
	if err == nil {
		_, err = store.PutBytes(ctx, wrapped.Object, data)
	}
	if err != nil {
		wrapped.Verdict, wrapped.Object, wrapped.Reason = failed, "", "sending the result: "+err.Error()
	}
	return wrapped
}
