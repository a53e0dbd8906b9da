package workers

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/segmentio/encoding/json"

	"github.com/botarena/botarena/arena"
)

func TestAMatchWhoseResultIsBeingCountedIsNotAlsoVoid(t *testing.T) {
	f := newCluster(t, time.Minute)
	w, wait := f.puppet(), f.start(cup(t, 1))
	j, message := f.grab(w)
	awaited, news := f.find(j.ID), f.play(w, j, message)
	finish := awaited.finish
	awaited.finish = func(result arena.Result, err error) error {
		if err != nil {
			t.Errorf("the match was counted, and then: %v", err)
			return nil
		}
		// The second of these gets in only once the attempt has taken the first.
		awaited.news <- report{Verdict: lost}
		awaited.news <- report{Verdict: lost}
		return finish(result, nil)
	}
	f.receive(news)
	if matches := wait(); matches[0].Void != "" {
		t.Errorf("%+v", matches)
	}
}

func TestALargeResultIsStoredOnceWhileTheCoordinatorIsAway(t *testing.T) {
	f := newCluster(t, time.Minute)
	w := f.puppet()
	f.Close()
	stand, err := f.server.Link.connect(func(names) []nats.Option { return nil })
	if err != nil {
		t.Fatal(err)
	}
	defer stand.conn.Close()
	// An empty reply is no answer, like the server's word that nobody listens.
	replies, results := []string{"", `{"error":"it has expired"}`, "{}"}, make(chan string, 3)
	_, err = stand.conn.Subscribe(stand.reports(), func(message *nats.Msg) {
		var news report
		_ = json.Unmarshal(message.Data, &news)
		reply := replies[len(results)]
		results <- news.Object
		_ = message.Respond([]byte(reply))
	})
	if err != nil || stand.conn.Flush() != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	if !w.deliver(ctx, &report{Verdict: played, Result: &arena.Result{Inputs: make([]byte, 1<<20)}}) {
		t.Fatal("it was not heard")
	}
	if first, second, third := <-results, <-results, <-results; first == "" || second != first || third == first || third == "" {
		t.Errorf("the results were %q, %q and %q", first, second, third)
	}
}

func TestAMalformedURLIsRefusedWithoutItsSecret(t *testing.T) {
	for _, address := range []string{"nats://worker:hush@127.0.0.1:port", "nats://worker:hush/@127.0.0.1:1"} {
		err := Work(t.Context(), WorkerOptions{Link: Link{URL: address}, Cache: t.TempDir()})
		if err == nil || !strings.Contains(err.Error(), "malformed") || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: %v", address, err)
		}
	}
}
