package runner

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// neverReady is a host whose person has come, and never says that they are ready.
type neverReady struct{ Host }

func (neverReady) Stage(ctx context.Context, _ *config.Plan, _ []int, _ *arena.Match) (func(*arena.Result), error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestAChallengerWhoNeverGetsReadyIsAwayAfterThreeMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		_, err := readyTimeout{neverReady{}}.Stage(t.Context(), nil, nil, nil)
		if waited := time.Since(began); !errors.Is(err, bot.ErrAway) || waited != 3*time.Minute {
			t.Errorf("after %v: %v", waited, err)
		}
	})
}
