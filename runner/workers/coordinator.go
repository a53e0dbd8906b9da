package workers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/segmentio/encoding/json"
	"golang.org/x/sync/singleflight"
)

const (
	// jobsPerSlot keeps one job waiting for each that is being played.
	jobsPerSlot = 2
	// These are how long the object stores keep a bot's file, and a large result.
	fileLife, resultLife = 24 * time.Hour, time.Hour
	// setupWait lets a cluster elect its leaders.
	setupWait = time.Minute
)

// CoordinatorOptions set up a [Coordinator].
type CoordinatorOptions struct {
	Link
	// Replicas of the queue and the files default to 3 on a cluster, and otherwise 1.
	Replicas int
	// Lease defaults to [DefaultLease].
	Lease time.Duration
}

// Coordinator hands matches to workers, for any number of tournaments at once.
type Coordinator struct {
	*connection
	replicas int
	lease    time.Duration

	life  context.Context
	stop  context.CancelFunc
	tasks sync.WaitGroup
	// room offers places in the queue, and changed is signalled when there may be more.
	room, changed chan struct{}
	storing       singleflight.Group

	mutex sync.Mutex
	// taken counts the places that have been given out.
	taken    int
	attempts map[string]*attempt
	workers  map[string]*workerState
	totals   Totals
}

// Coordinate connects, and sets up an empty queue. The coordinator must be closed.
func Coordinate(ctx context.Context, options CoordinatorOptions) (*Coordinator, error) {
	link, err := options.connect(func(names) []nats.Option { return []nats.Option{nats.Name("botarena coordinator")} })
	if err != nil {
		return nil, err
	}
	c := &Coordinator{
		connection: link, replicas: cmp.Or(options.Replicas, 1), lease: cmp.Or(options.Lease, DefaultLease),
		room: make(chan struct{}), changed: make(chan struct{}, 1), attempts: map[string]*attempt{}, workers: map[string]*workerState{},
	}
	if options.Replicas == 0 && c.conn.ConnectedClusterName() != "" {
		c.replicas = 3
	}
	c.life, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	if err := c.open(ctx); err != nil {
		c.Close()
		return nil, err
	}
	c.tasks.Go(c.offerRoom)
	c.tasks.Go(c.maintain)
	return c, nil
}

func (c *Coordinator) open(ctx context.Context) error {
	if _, err := c.conn.Request(c.heartbeats(), []byte("{}"), askWait); err == nil {
		return fmt.Errorf("another coordinator is using the name %q on this NATS cluster; stop it, or choose another with --nats-name", c.names)
	}
	for began, warned := time.Now(), false; ; warned = true {
		err := c.setUp(ctx, true)
		if err == nil {
			break
		}
		if errors.Is(err, jetstream.ErrJetStreamNotEnabled) && c.replicas == 1 || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
			return fmt.Errorf("cannot set up the queue: %w; the server needs JetStream, and this user the right to make streams", err)
		} else if isFinal(err) {
			return fmt.Errorf("NATS refused the queue or its files, with %d replicas: %w", c.replicas, err)
		}
		if !warned {
			c.log.Warn("waiting for NATS to set up the queue", "replicas", c.replicas, "error", err)
		}
		if time.Since(began) > setupWait || !pause(ctx, retryAfter) {
			return fmt.Errorf("cannot set up the queue with %d replicas: %w", c.replicas, err)
		}
	}
	return errors.Join(
		handle(c, c.heartbeats(), c.takeHeartbeat), handle(c, c.reports(), c.receive), handle(c, c.wants(), c.supplyFile),
		c.conn.Flush(),
	)
}

// handle answers the requests on a subject, each on its own goroutine. A slot waits for
// its answer, so there are about as many as slots.
func handle[T any](c *Coordinator, subject string, serve func(*T) answer) error {
	_, err := c.conn.Subscribe(subject, func(message *nats.Msg) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if c.life.Err() != nil {
			return
		}
		c.tasks.Go(func() {
			reply, request := answer{Error: "the coordinator cannot read the request; use one version of botarena throughout"}, new(T)
			if json.Unmarshal(message.Data, request) == nil {
				reply = serve(request)
			}
			data, _ := json.Marshal(&reply) // cannot fail for strings
			_ = message.Respond(data)       // a worker that hears nothing asks again
		})
	})
	return err
}

// Close disconnects, once the tournaments have stopped. Workers wait for the next coordinator.
func (c *Coordinator) Close() {
	c.mutex.Lock()
	c.stop()
	c.mutex.Unlock()
	c.tasks.Wait()
	c.conn.Close()
}

func (c *Coordinator) offerRoom() {
	for {
		var offer chan<- struct{}
		c.mutex.Lock()
		if c.taken < jobsPerSlot*c.slots() {
			offer = c.room
		}
		c.mutex.Unlock()
		select {
		case <-c.life.Done():
			return
		case <-c.changed:
		case offer <- struct{}{}:
			c.take(1)
		}
	}
}

func (c *Coordinator) take(places int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.taken += places
	offer(c.changed, struct{}{})
}

// offer sends without waiting.
func offer[T any](channel chan<- T, value T) {
	select {
	case channel <- value:
	default:
	}
}

// maintain forgets silent workers, and mends what the server has lost.
func (c *Coordinator) maintain() {
	for pause(c.life, c.lease/4) {
		c.forgetSilent()
		if err := c.audit(); err != nil && c.conn.IsConnected() && c.life.Err() == nil {
			c.log.Warn("the queue is out of reach", "error", err)
		}
	}
}

// audit recreates the streams that the server has lost, and resends the awaited jobs that are no longer in the queue.
func (c *Coordinator) audit() error {
	ctx, cancel := context.WithTimeout(c.life, askWait)
	defer cancel()
	// A consumer's counts lag behind its stream, so they say nothing of the newest jobs.
	settled := time.Now().Add(-c.lease / 2)
	queue, queueErr := c.js.Stream(ctx, c.queue())
	consumer, consumerErr := c.js.Consumer(ctx, c.queue(), consumerName)
	_, filesErr := c.js.ObjectStore(ctx, c.files())
	_, resultsErr := c.js.ObjectStore(ctx, c.results())
	err := cmp.Or(queueErr, consumerErr, filesErr, resultsErr)
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) {
		return c.setUp(ctx, false)
	} else if err != nil {
		return err
	}
	stored, served := queue.CachedInfo().State, consumer.CachedInfo()
	drained := stored.Msgs == 0 || served.NumPending == 0 && served.NumAckPending == 0
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, f := range c.attempts {
		gone := drained || f.sequence < stored.FirstSeq || f.sequence > stored.LastSeq || f.sequence <= served.AckFloor.Stream
		if gone && f.sequence != 0 && f.sent.Before(settled) {
			offer(f.news, report{Verdict: returned})
		}
	}
	return nil
}
