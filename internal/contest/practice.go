package contest

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// Practice is an unrated match of an account's bot. Each account's latest is kept, in memory only.
type Practice struct {
	Bot, Opponent string
	// Seat and OpponentSeat are the first that each had.
	Seat, OpponentSeat int
	// Match is set once it has been played, and Failure if it could not be.
	Match   *replay.Replay
	Failure string
}

// Pending says that the match is waiting for its turn or being played.
func (p *Practice) Pending() bool { return p.Match == nil && p.Failure == "" }

// LatestPractice returns an account's latest practice match, or nil. It must not be changed.
func (c *Contest) LatestPractice(account leaderboard.Account) *Practice {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A removed account's ID may have been used again.
	if latest := c.practices[account.ID]; latest != nil && latest.Bot == account.Name {
		return latest
	}
	return nil
}

// StartPractice queues a match between an account's bot and any bot of the table.
func (c *Contest) StartPractice(ctx context.Context, account leaderboard.Account, opponent string) error {
	if err := c.mayEnter(ctx, account.Name); err != nil {
		return err
	} else if opponent == account.Name {
		return refusal.New(http.StatusBadRequest, "Choose another opponent.", "A bot cannot practise against itself")
	}
	own, err := c.listedBot(ctx, account.Name)
	if err != nil {
		return err
	}
	other, err := c.listedBot(ctx, opponent)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if latest := c.practices[account.ID]; latest != nil && latest.Pending() {
		return refusal.New(http.StatusConflict, "Wait for its result.", "Your last practice match is still being played")
	} else if c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	c.practices[account.ID] = &Practice{Bot: account.Name, Opponent: opponent}
	c.tasks.Go(func() {
		played := c.playPractice(own, other)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.practices[account.ID] = played
	})
	return nil
}

// listedBot returns the bot that plays under a name of the table.
func (c *Contest) listedBot(ctx context.Context, name string) (config.Bot, error) {
	current, err := c.Ledger.CurrentSubmissions(ctx)
	if err != nil {
		return config.Bot{}, err
	}
	v, entered := playingVersion(current, name)
	house := slices.IndexFunc(c.Plan.Bots, func(bot config.Bot) bool { return bot.Name == name })
	switch {
	case !entered && house < 0 || !stateOf(c.ladder.Tournament(), name).Listed():
		return config.Bot{}, refusal.New(http.StatusNotFound, "Both bots must be in the standings.", "%.50q has no version that plays", name)
	case !entered:
		return c.Plan.Bots[house], nil
	case v.Kind == bot.KindConnect && !c.Connected(v):
		return config.Bot{}, refusal.New(http.StatusConflict, "Try again later.", "%s is not connected", name)
	}
	return c.bot(v)
}

func (c *Contest) playPractice(own, other config.Bot) *Practice {
	p := &Practice{Bot: own.Name, Opponent: other.Name, Failure: "The server could not play it. Tell the organiser, whose log has the cause."}
	if err := c.practiceSlot.Acquire(c.ctx, 1); err != nil {
		return p
	}
	defer c.practiceSlot.Release(1)
	// A server that is down then loses the match, and its address stays out of the error.
	own.MayBeDown, other.MayBeDown = true, true
	single := c.singleMatch("practice", own, other)
	rand.Shuffle(len(single.Bots), func(a, b int) { single.Bots[a], single.Bots[b] = single.Bots[b], single.Bots[a] })
	p.Seat = slices.IndexFunc(single.Bots, func(spec config.Bot) bool { return spec.Name == own.Name })
	p.OpponentSeat = slices.IndexFunc(single.Bots, func(spec config.Bot) bool { return spec.Name == other.Name })
	match, err := c.playSingle(single)
	switch {
	case err == nil:
		p.Match, p.Failure = match, ""
	case errors.Is(err, bot.ErrAway):
		p.Failure = "One of the bots had disconnected."
	default:
		c.report("a practice match of "+own.Name, err)
	}
	return p
}
