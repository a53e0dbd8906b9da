package contest

import (
	"context"
	"errors"
	"time"

	"github.com/botarena/botarena/leaderboard"
)

// occupy marks an account as busy, and reports whether it was free.
func (c *Contest) occupy(account int64) bool {
	c.judging.Lock()
	defer c.judging.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	was := c.busy[account]
	c.busy[account] = true
	return !was
}

// release frees an account. When no check is running, which might build the same artifact,
// it also removes the unused ones from the cache.
func (c *Contest) release(account int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.busy, account)
	if len(c.busy) > 0 {
		return
	}
	for hash, from := range c.unused {
		if !hasCome(from) {
			continue
		}
		delete(c.unused, hash)
		_, err := c.Ledger.Artifact(context.WithoutCancel(c.ctx), hash)
		if errors.Is(err, leaderboard.ErrNotFound) {
			c.report("removing an unused bot", c.store.Remove(hash))
		}
	}
}

// discard has artifacts removed from the cache after a delay.
func (c *Contest) discard(delay time.Duration, hashes ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, hash := range hashes {
		c.unused[hash] = time.Now().Add(max(delay, time.Until(c.unused[hash])))
	}
}

// spawn starts a task that [Contest.Wait] waits for, unless the contest has stopped.
func (c *Contest) spawn(task func()) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return false
	}
	c.tasks.Go(task)
	return true
}

// report logs the server's own failure in a background task.
func (c *Contest) report(doing string, err error) {
	if err != nil && c.ctx.Err() == nil {
		c.options.Log.Error(doing+" failed", "error", err)
	}
}
