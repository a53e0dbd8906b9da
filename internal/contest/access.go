package contest

import (
	"context"
	"net/http"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/leaderboard"
)

// MayRead says whether an account may see a bot's code, versions and logs.
func MayRead(account leaderboard.Account, bot string) bool {
	return account.Admin || account.Name == bot
}

// requireOpen refuses anything new once submissions have closed.
func (c *Contest) requireOpen(ctx context.Context) error {
	status, err := c.Status(ctx)
	if err == nil && (status.Phase != Open || c.ladder == nil) {
		return refusal.New(http.StatusConflict, "The last version that was accepted stands.", "The contest has closed")
	}
	return err
}

// mayEnter refuses a bot that can take no new version now.
func (c *Contest) mayEnter(ctx context.Context, bot string) error {
	if err := c.requireOpen(ctx); err != nil {
		return err
	}
	return c.requireActive(bot)
}

// requireActive refuses a bot that an admin has stopped. A new version would replace its line and never play.
func (c *Contest) requireActive(bot string) error {
	if state := stateOf(c.ladder.Tournament(), bot); state != leaderboard.Active {
		return refusal.New(http.StatusForbidden, "Ask the organiser why.", "Your bot is %s", stateName(state))
	}
	return nil
}
