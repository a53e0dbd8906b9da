package contest

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/leaderboard"
)

// remoteBot is a version that runs on its author's machine and connects to us. It is a [config.Guest].
type remoteBot struct {
	*socket.Bot
	version            leaderboard.Submission
	connected, waiting atomic.Bool
}

func (bot *remoteBot) Present() bool { return bot.connected.Load() }

// key is a remote bot's name at the gate, which only [Contest.Connect] can reach.
func key(submission int64) string { return strconv.FormatInt(submission, 10) }

// remote returns a version's remote bot. The first call lets it connect.
func (c *Contest) remote(v leaderboard.Submission) *remoteBot {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.remotes[v.ID] == nil {
		bot := &remoteBot{version: v}
		bot.Bot = c.gate.Expect(key(v.ID), 0, func(connected bool) {
			bot.connected.Store(connected)
			c.remotesChanged.Store(true)
		})
		c.remotes[v.ID] = bot
	}
	return c.remotes[v.ID]
}

// expect lets a version connect. One that is waiting then has its trial.
func (c *Contest) expect(v leaderboard.Submission) {
	c.remote(v).waiting.Store(v.Status == leaderboard.StatusWaiting)
}

// Connect takes a bot's WebSocket. On an error, which is [leaderboard.ErrNotFound] for a wrong
// token, it has not answered.
func (c *Contest) Connect(w http.ResponseWriter, r *http.Request, token string) error {
	credential, err := c.Ledger.Credential(r.Context(), leaderboard.BotToken, token)
	if err != nil {
		return err
	}
	if err := c.refuseFinal(r.Context()); err != nil {
		return err
	}
	r = r.Clone(r.Context())
	r.URL.Path = key(credential.Submission)
	c.gate.ServeHTTP(w, r)
	return nil
}

// Connected says whether a version's bot is connected now.
func (c *Contest) Connected(v leaderboard.Submission) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.remotes[v.ID] != nil && c.remotes[v.ID].Present()
}

// syncRemotes disconnects the bots whose tokens have ended, and starts the trials of those that have just connected.
func (c *Contest) syncRemotes() error {
	remotes := c.listRemotes()
	if len(remotes) == 0 {
		return nil
	}
	current, err := c.Ledger.CurrentSubmissions(c.ctx)
	if err != nil {
		return err
	}
	var ended []*remoteBot
	for _, bot := range remotes {
		if !slices.ContainsFunc(current, func(v leaderboard.Submission) bool { return v.ID == bot.version.ID && v.Connectable }) {
			ended = append(ended, bot)
		} else if bot.waiting.Load() && bot.Present() {
			c.startTrial(bot)
		}
	}
	c.dismiss(ended, socket.CloseFinished, "this version was refused, replaced or revoked; the contest's page says which")
	return nil
}

func (c *Contest) startTrial(bot *remoteBot) {
	account := bot.version.Account
	free := c.occupy(account)
	if !free {
		c.remotesChanged.Store(true)
		return
	}
	// A newer version may have come since the remotes were read.
	v, err := c.Ledger.Submission(c.ctx, account, bot.version.Number)
	bot.waiting.Store(false)
	if err == nil && v.Status == leaderboard.StatusWaiting {
		v.Status = leaderboard.StatusChecking
		if refused, ok := errors.AsType[*refusal.Error](c.mayEnter(c.ctx, v.Bot)); ok {
			v.Status, v.Verdict = leaderboard.StatusRefused, refused.Error()
			c.remotesChanged.Store(true)
		}
		err = c.Ledger.Judge(c.ctx, &v, nil)
		if err == nil && v.Status == leaderboard.StatusChecking {
			c.startCheck(v)
			return
		}
	}
	c.report("trying "+bot.version.Bot, err)
	c.release(account)
}

func (c *Contest) listRemotes() []*remoteBot {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.remotes))
}

func (c *Contest) dismiss(remotes []*remoteBot, code int, reason string) {
	var leaving sync.WaitGroup
	defer leaving.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, bot := range remotes {
		delete(c.remotes, bot.version.ID)
		leaving.Go(func() {
			bot.Dismiss(code, reason)
			bot.connected.Store(false)
		})
	}
}
