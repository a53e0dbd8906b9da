package workers

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"
)

// An account may demand a size for each stream. Ours ask for a share of its storage, within these bounds.
const minStreamBytes, maxStreamBytes = 8 << 20, 4 << 30

// The server's codes for want of room, and for a cluster that has too few nodes up.
const (
	errAccountFull, errMemoryFull, errStorageFull jetstream.ErrorCode = 10002, 10028, 10047
	errNoPeers                                    jetstream.ErrorCode = 10005
)

// setUp makes whatever JetStream lacks, within the account's limits.
func (c *Coordinator) setUp(ctx context.Context, purge bool) error {
	ctx, cancel := context.WithTimeout(ctx, askWait)
	defer cancel()
	account, err := c.js.AccountInfo(ctx)
	if err != nil {
		return err
	}
	limits := account.Limits
	if tier, tiered := account.Tiers[fmt.Sprint("R", c.replicas)]; tiered {
		limits = tier.Limits
	}
	var size int64
	if limits.MaxBytesRequired {
		size = maxStreamBytes
		for _, bound := range []int64{limits.MaxStore / int64(4*c.replicas), limits.StoreMaxStreamBytes} {
			if bound > 0 {
				size = min(size, bound)
			}
		}
	}
	// One server keeps the queue in memory, which is faster, unless the account rations that.
	inMemory := c.conn.ConnectedClusterName() == "" && limits.MaxMemory < 0 && size == 0
	for {
		err := c.makeStreams(ctx, size, inMemory, purge)
		refusal, refused := errors.AsType[*jetstream.APIError](err)
		switch {
		case refused && inMemory && refusal.ErrorCode == errMemoryFull:
			inMemory = false
		case refused && size >= 2*minStreamBytes && (refusal.ErrorCode == errStorageFull || refusal.ErrorCode == errAccountFull):
			size /= 2
		default:
			return err
		}
	}
}

func (c *Coordinator) makeStreams(ctx context.Context, size int64, inMemory, purge bool) error {
	for _, store := range []jetstream.ObjectStoreConfig{{Bucket: c.files(), TTL: fileLife}, {Bucket: c.results(), TTL: resultLife}} {
		store.Replicas, store.MaxBytes = c.replicas, size
		if _, err := c.js.CreateOrUpdateObjectStore(ctx, store); err != nil {
			return err
		}
	}
	config := jetstream.StreamConfig{
		Name: c.queue(), Subjects: []string{c.jobs()}, Retention: jetstream.WorkQueuePolicy, Replicas: c.replicas, MaxBytes: cmp.Or(size, -1),
	}
	if inMemory {
		config.Storage = jetstream.MemoryStorage
	}
	queue, err := c.js.CreateOrUpdateStream(ctx, config)
	if err == nil && purge {
		err = queue.Purge(ctx)
	}
	if err != nil {
		return err
	}
	// Workers count the deliveries, since a job that JetStream gave up on would tell nobody.
	consumer := jetstream.ConsumerConfig{Durable: consumerName, AckWait: c.lease, MaxAckPending: -1, MaxWaiting: 1 << 16}
	if account, err := c.js.AccountInfo(ctx); err == nil && account.Limits.MaxAckPending > 0 {
		consumer.MaxAckPending = account.Limits.MaxAckPending
	}
	_, err = queue.CreateOrUpdateConsumer(ctx, consumer)
	return err
}

// isFinal says that the server has refused a request, and would do so again.
func isFinal(err error) bool {
	refusal, refused := errors.AsType[*jetstream.APIError](err)
	unavailable := refused && (refusal.ErrorCode == errNoPeers || refusal.Code == 503 && !errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount))
	return refused && !unavailable
}
