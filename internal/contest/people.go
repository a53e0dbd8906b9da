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
	"github.com/botarena/botarena/runner/bot"
)

// maxPeople is how many people's matches may be open at once, beside the ladder's own.
const maxPeople = 8

// ratedMatch is a person's match against the ladder's bots, until it has a result.
type ratedMatch struct {
	// line is the person's name in the table, and room the path from the site's root to the match.
	line, room string
	// ticket is a credential that only the server holds. Only an admin can end it, so
	// nobody escapes a loss by signing out.
	ticket string
	cancel context.CancelFunc
}

// Play opens a rated match for an account's owner, and returns the path from the site's root
// to its room. Until that match has been played, it returns the same room.
func (c *Contest) Play(ctx context.Context, account leaderboard.Account) (room string, err error) {
	if c.Rules.BotsOnly || c.options.Host == nil {
		return "", refusal.New(http.StatusConflict, "Rooms in the lobby are open to all.", "Only bots play in this contest")
	}
	// The lock keeps the ladder from ending between this check and the match's opening.
	c.mu.Lock()
	defer c.mu.Unlock()
	if open, ok := c.ratedMatches[account.ID]; ok || c.ctx.Err() != nil {
		return open.room, c.ctx.Err()
	}
	if err := c.requireOpen(ctx); err != nil {
		return "", err
	}
	if len(c.ratedMatches) >= maxPeople {
		return "", refusal.New(http.StatusTooManyRequests, "Try again later.", "%d people are playing already", maxPeople)
	}
	tickets, err := c.Ledger.Issue(ctx, leaderboard.Credential{Kind: leaderboard.Ticket, Account: account.ID})
	if err != nil {
		return "", err
	}
	line := account.Name + leaderboard.InPerson
	challenge, err := c.ladder.Challenge(line)
	if errors.Is(err, runner.ErrNoMatch) {
		return "", refusal.New(http.StatusConflict, "Try again later.", "There is %v", err)
	} else if err != nil {
		return "", err
	}
	playing, cancel := context.WithCancel(c.ctx)
	room = challenge.URL[strings.LastIndex(challenge.URL, "rooms/"):]
	c.ratedMatches[account.ID] = ratedMatch{line, room, tickets[0], cancel}
	c.tasks.Go(func() {
		defer cancel()
		err := challenge.Play(playing)
		if playing.Err() == nil && !errors.Is(err, bot.ErrAway) && !errors.Is(err, runner.ErrStopped) {
			c.report("a match with "+account.Name, err)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.ratedMatches, account.ID)
	})
	return room, nil
}

// syncRatedMatches calls off the matches of people whom an admin has stopped, which closes their rooms.
func (c *Contest) syncRatedMatches() error {
	c.mu.Lock()
	matches := maps.Clone(c.ratedMatches)
	c.mu.Unlock()
	for _, open := range matches {
		_, err := c.Ledger.Credential(c.ctx, leaderboard.Ticket, open.ticket)
		if errors.Is(err, leaderboard.ErrNotFound) || stateOf(c.ladder.Tournament(), open.line) != leaderboard.Active {
			open.cancel()
		} else if err != nil {
			return err
		}
	}
	return nil
}
