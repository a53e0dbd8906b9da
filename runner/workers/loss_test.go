package workers

import (
	"errors"
	"io"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/botarena/botarena/internal/testgame"
)

func TestWhateverTheServerLosesIsMadeAgain(t *testing.T) {
	for name, lose := range map[string]func(*cluster) error{
		"the queue":    func(f *cluster) error { return f.js.DeleteStream(f.Context(), f.queue()) },
		"its consumer": func(f *cluster) error { return f.js.DeleteConsumer(f.Context(), f.queue(), consumerName) },
		"the files":    func(f *cluster) error { return f.js.DeleteObjectStore(f.Context(), f.files()) },
		"the jobs": func(f *cluster) error {
			queue, err := f.js.Stream(f.Context(), f.queue())
			if err != nil {
				return err
			}
			return queue.Purge(f.Context())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, tournament := newCluster(t, time.Second), cup(t, 4)
			idle, wait := f.puppet(), f.start(tournament)
			f.grab(idle)
			if err := lose(f); err != nil {
				t.Fatal(err)
			}
			f.hire(testgame.Game, t.TempDir())
			sameAsLocal(t, tournament, wait())
		})
	}
}

// The run has a deadline, which JetStream's client would wait out.
func TestAJobThatIsNeverAcknowledgedIsSentAgain(t *testing.T) {
	t.Parallel()
	f, tournament := newCluster(t, time.Hour), cup(t, 4)
	silent, err := f.conn.SubscribeSync(f.jobs())
	if err := errors.Join(err, f.js.DeleteStream(t.Context(), f.queue())); err != nil {
		t.Fatal(err)
	}
	f.hire(testgame.Game, t.TempDir())
	wait := f.start(tournament)
	_, err = silent.NextMsg(time.Minute)
	if err := errors.Join(err, f.setUp(t.Context(), false)); err != nil {
		t.Fatal(err)
	}
	sameAsLocal(t, tournament, wait())
}

func TestADownloadThatStopsComingIsGivenUp(t *testing.T) {
	f := newCluster(t, time.Hour)
	store, err := f.js.ObjectStore(t.Context(), f.files())
	if err != nil {
		t.Fatal(err)
	}
	info, err := store.PutBytes(t.Context(), "bot", make([]byte, 1<<20))
	if err != nil {
		t.Fatal(err)
	}
	read := func(patience time.Duration) (int64, error) {
		return io.Copy(io.Discard, download(t.Context(), store, "bot", patience))
	}
	if size, err := read(time.Minute); size != 1<<20 || err != nil {
		t.Fatalf("%d bytes of a whole file: %v", size, err)
	}

	stream, err := f.js.Stream(t.Context(), "OBJ_"+f.files())
	if err != nil {
		t.Fatal(err)
	}
	if err := stream.Purge(t.Context(), jetstream.WithPurgeSubject("$O."+f.files()+".C."+info.NUID)); err != nil {
		t.Fatal(err)
	}
	if _, err := read(200 * time.Millisecond); !errors.Is(err, errStalled) {
		t.Errorf("when no chunk comes: %v", err)
	}

	// A subscriber that never answers is what a node looks like as it dies.
	_, err = f.conn.Subscribe("$JS.API.DIRECT.GET.>", func(*nats.Msg) {})
	if err := errors.Join(err, f.js.DeleteObjectStore(t.Context(), f.files())); err != nil {
		t.Fatal(err)
	}
	if _, err := read(200 * time.Millisecond); !errors.Is(err, errStalled) {
		t.Errorf("when a request is lost: %v", err)
	}
}
