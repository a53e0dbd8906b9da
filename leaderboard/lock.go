package leaderboard

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// ErrClaimed is wrapped by the error from [Ledger.Claim] when another runner has the tournament.
var ErrClaimed = errors.New("already being run")

// setupLock follows the database's path to name the lock held while creating or upgrading it.
const setupLock = "-setup.lock"

// Claim makes the caller the only runner of the tournaments with this name, until it
// calls release or its process ends. The lock is a small file beside the database.
func (l *Ledger) Claim(name string) (release func(), err error) {
	// The wait is for claimed, which takes the lock for a moment.
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	release, err = awaitLock(ctx, l.claimPath(name))
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("tournament %q is %w in %s; wait for that run or stop it", name, ErrClaimed, l.path)
	} else if err != nil {
		return nil, fmt.Errorf("claiming tournament %q: %w", name, err)
	}
	return release, nil
}

func (l *Ledger) claimPath(name string) string {
	digest := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s-%x.lock", l.path, digest[:8])
}

// claimed reports whether anyone holds the claim on a name. A killed process leaves the file behind, unlocked.
func (l *Ledger) claimed(name string) (bool, error) {
	lock := flock.New(l.claimPath(name), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	switch {
	case errors.Is(err, os.ErrNotExist):
		return false, nil
	case errors.Is(err, os.ErrPermission):
		// Another user's file cannot be tested, but a runner removes it when it stops.
		return true, nil
	}
	return !free, errors.Join(err, lock.Unlock())
}

// tryLock locks a file that exists only while it is held. It returns nil if another holds it.
func tryLock(path string) (release func(), err error) {
	for {
		lock := flock.New(path)
		locked, err := lock.TryLock()
		if !locked {
			return nil, err
		}
		held, err := lock.Stat()
		if err != nil {
			return nil, errors.Join(err, lock.Unlock())
		}
		// The last holder may have removed the file between our opening and locking it.
		if named, err := os.Stat(path); err == nil && os.SameFile(held, named) {
			return sync.OnceFunc(func() {
				// Windows will not remove an open file; one left behind is harmless.
				_ = os.Remove(path)
				_ = lock.Unlock()
			}), nil
		}
		if err := lock.Unlock(); err != nil {
			return nil, err
		}
	}
}

func awaitLock(ctx context.Context, path string) (release func(), err error) {
	for {
		release, err = tryLock(path)
		if release != nil || err != nil {
			return release, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(5 * time.Millisecond):
		}
	}
}
