package workers

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/segmentio/encoding/json"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/runner"
)

func TestAMatchWhoseResultIsBeingCountedIsNotAlsoVoid(t *testing.T) {
	f := newFarm(t, time.Minute)
	w, ended := f.puppet(), make(chan error, 1)
	errand := &runner.Errand{}
	var awaited *flight
	errand.Verify = func(*arena.Result) (func(), error) {
		return func() {
			// The second of these gets in only once Play has taken the first.
			awaited.news <- report{Verdict: lost}
			awaited.news <- report{Verdict: lost}
		}, nil
	}
	<-f.Room()
	go func() { ended <- f.Play(t.Context(), errand) }()
	j, _ := f.grab(w)
	awaited = f.find(j.ID)
	f.receive(&report{Job: j.ID, Verdict: played})
	if err := <-ended; err != nil {
		t.Errorf("the match was counted, and then: %v", err)
	}
}

func TestALargeResultIsStoredOnceWhileTheCoordinatorIsAway(t *testing.T) {
	f := newFarm(t, time.Minute)
	w := f.puppet()
	f.Close()
	stand, err := f.server.Link.connect(func(names) []nats.Option { return nil })
	if err != nil {
		t.Fatal(err)
	}
	defer stand.conn.Close()
	// An empty reply is no answer, like the server's word that nobody listens.
	replies, parcels := []string{"", `{"error":"it has expired"}`, "{}"}, make(chan string, 3)
	_, err = stand.conn.Subscribe(stand.reports(), func(message *nats.Msg) {
		var news report
		_ = json.Unmarshal(message.Data, &news)
		reply := replies[len(parcels)]
		parcels <- news.Parcel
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
	if first, second, third := <-parcels, <-parcels, <-parcels; first == "" || second != first || third == first || third == "" {
		t.Errorf("the parcels were %q, %q and %q", first, second, third)
	}
}

func TestAMalformedURLIsRefusedWithoutItsSecret(t *testing.T) {
	for _, address := range []string{"nats://worker:hush@127.0.0.1:port", "nats://worker:hush/@127.0.0.1:1"} {
		err := Work(t.Context(), WorkerOptions{Link: Link{URL: address}, OutpostOptions: runner.OutpostOptions{Cache: t.TempDir()}})
		if err == nil || !strings.Contains(err.Error(), "malformed") || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: %v", address, err)
		}
	}
}
