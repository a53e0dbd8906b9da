package workers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/segmentio/encoding/json"

	"github.com/botarena/botarena/arena"
)

// errStalled ends a download that has stopped coming.
var errStalled = errors.New("the object store stopped answering")

// fetch reads one of a job's files, having asked for it if the object store lacks it.
func (w *worker) fetch(ctx context.Context, j *job, hash string) (data []byte, err error) {
	store, err := w.js.ObjectStore(ctx, w.files())
	if err == nil && !hasFresh(ctx, store, hash) {
		err = w.request(ctx, &want{Job: j.ID, Hash: hash})
	}
	if err == nil {
		object := download(ctx, store, hash, j.Lease)
		defer object.Close()
		data, err = io.ReadAll(io.LimitReader(object, maxFile+1))
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errFetching, err)
	} else if len(data) > maxFile {
		return nil, fmt.Errorf("a packed upload is over the limit of %d MiB", maxFile>>20)
	}
	return data, nil
}

// request waits for a file to be stored, for as long as the coordinator is too busy with it to answer.
func (w *worker) request(ctx context.Context, wanted *want) error {
	for began := time.Now(); ; {
		_, err := w.ask(ctx, askWait, w.wants(), wanted)
		if !errors.Is(err, context.DeadlineExceeded) || time.Since(began) > transferWait {
			return err
		}
	}
}

// supplyFile puts a file in the object store, if it belongs to the tournament of an awaited job.
func (c *Coordinator) supplyFile(wanted *want) answer {
	f := c.find(wanted.Job)
	if f == nil {
		return answer{Error: "the job is no longer awaited"}
	}
	if _, err, _ := c.storing.Do(wanted.Hash, func() (any, error) { return nil, c.store(f, wanted.Hash) }); err != nil {
		return answer{Error: err.Error()}
	}
	return answer{}
}

func (c *Coordinator) store(f *attempt, hash string) error {
	store, err := c.js.ObjectStore(c.life, c.files())
	// Writing it again would pull it from under a worker that is reading it.
	if err != nil || hasFresh(c.life, store, hash) {
		return err
	}
	data, err := f.files.read(c.life, hash)
	if err != nil {
		if !errors.Is(err, errNoSuchFile) {
			offer(f.broken, err)
		}
		return err
	}
	if _, err = store.PutBytes(c.life, hash, data); isFinal(err) {
		// The account's room is used up. Whatever is still needed will be asked for again.
		if stream, streamErr := c.js.Stream(c.life, "OBJ_"+c.files()); streamErr == nil && stream.Purge(c.life) == nil {
			_, err = store.PutBytes(c.life, hash, data)
		}
	}
	return err
}

// hasFresh says that a file is there, and that no part of it will expire while it is read.
func hasFresh(ctx context.Context, store jetstream.ObjectStore, hash string) bool {
	info, err := store.GetInfo(ctx, hash)
	return err == nil && time.Since(info.ModTime) < fileLife/2
}

// readResult reads a large result. One that makes no sense is nil.
func (c *Coordinator) readResult(name string) (result *arena.Result, err error) {
	store, err := c.js.ObjectStore(c.life, c.results())
	if err != nil {
		return nil, err
	}
	object := download(c.life, store, name, c.lease)
	defer object.Close()
	data, err := io.ReadAll(io.LimitReader(object, maxResult))
	if err != nil {
		return nil, err
	}
	_ = store.Delete(c.life, name) // it expires anyway
	if json.Unmarshal(data, &result) != nil {
		result = nil
	}
	return result, nil
}

// download reads an object, and fails once nothing has come for as long as patience. It goes
// through a pipe because not even Close interrupts the object store's own Read.
// A lost request counts as a stall, since the client would wait out the deadline.
func download(ctx context.Context, store jetstream.ObjectStore, name string, patience time.Duration) io.ReadCloser {
	ctx, cancel := context.WithTimeout(ctx, transferWait)
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(errStalled) })
	go func() {
		defer cancel()
		stall := time.AfterFunc(patience, cancel)
		defer stall.Stop()
		object, err := store.Get(ctx, name)
		if err == nil {
			_, err = io.Copy(watched{writer, stall, patience}, object)
			_ = object.Close()
		}
		if ctx.Err() == nil {
			writer.CloseWithError(err)
		}
	}()
	return reader
}

// watched holds off a timer for as long as data comes. A slow reader is no stall.
type watched struct {
	to       io.Writer
	stall    *time.Timer
	patience time.Duration
}

func (w watched) Write(data []byte) (int, error) {
	w.stall.Stop()
	defer w.stall.Reset(w.patience)
	return w.to.Write(data)
}
