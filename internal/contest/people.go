package contest

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
)

// maxPeople is how many people's matches may be open at once, beside the ladder's own.
const maxPeople = 8

// sitting is a person's rated match, from the asking to the result.
type sitting struct {
	// room is the path from the site's root to where it is played.
	room string
	// ticket is a secret that we keep. Only a revocation ends it, so nobody escapes a
	// loss by signing out.
	ticket  string
	callOff context.CancelFunc
}

// Play finds opponents for an account's owner, and returns the path from the site's root to
// the room where the rated match waits. Until it has been played, that is the same room.
func (c *Contest) Play(ctx context.Context, account leaderboard.Account) (room string, err error) {
	if c.Rules.BotsOnly || c.options.Host == nil {
		return "", refusal.New(http.StatusConflict, "Rooms in the lobby are open to all.", "Only bots play in this contest")
	}
	if err := c.mayEnter(ctx, account); err != nil {
		return "", err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if open, ok := c.sittings[account.ID]; ok || c.ctx.Err() != nil {
		return open.room, c.ctx.Err()
	}
	if len(c.sittings) >= maxPeople {
		return "", refusal.New(http.StatusTooManyRequests, "Try again later.", "%d people are playing already", maxPeople)
	}
	tickets, err := c.Ledger.Issue(ctx, leaderboard.Credential{Kind: leaderboard.Ticket, Account: account.ID})
	if err != nil {
		return "", err
	}
	challenge, err := c.ladder.Challenge(account.Name + inPerson)
	if errors.Is(err, runner.ErrNoMatch) {
		return "", refusal.New(http.StatusConflict, "Try again later.", "There is %v", err)
	} else if err != nil {
		return "", err
	}
	playing, callOff := context.WithCancel(c.ctx)
	room = challenge.URL[strings.LastIndex(challenge.URL, "rooms/"):]
	c.sittings[account.ID] = sitting{room, tickets[0], callOff}
	c.tasks.Go(func() {
		defer callOff()
		if err := challenge.Play(playing); playing.Err() == nil && !errors.Is(err, runner.ErrAway) && !errors.Is(err, runner.ErrStopped) {
			c.report("a match with "+account.Name, err)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.sittings, account.ID)
	})
	return room, nil
}

// reviewSittings calls off the matches of those who have been revoked, which closes their rooms.
func (c *Contest) reviewSittings() error {
	c.mu.Lock()
	sittings := maps.Clone(c.sittings)
	c.mu.Unlock()
	for _, open := range sittings {
		if _, err := c.Ledger.Credential(c.ctx, leaderboard.Ticket, open.ticket); errors.Is(err, leaderboard.ErrNotFound) {
			open.callOff()
		} else if err != nil {
			return err
		}
	}
	return nil
}
