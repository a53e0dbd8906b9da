package contest

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/leaderboard"
)

// guest is a version that connects to us. It is a [config.Guest].
type guest struct {
	*socket.Bot
	version            leaderboard.Submission
	connected, waiting atomic.Bool
}

func (g *guest) Present() bool { return g.connected.Load() }

// key is a guest's name at the gate, which only [Contest.Connect] can reach.
func key(submission int64) string { return strconv.FormatInt(submission, 10) }

// guest returns a version's guest, which it lets in if need be.
func (c *Contest) guest(v leaderboard.Submission) *guest {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.guests[v.ID] == nil {
		g := &guest{version: v}
		g.Bot = c.gate.Expect(key(v.ID), 0, func(connected bool) {
			g.connected.Store(connected)
			c.comings.Store(true)
		})
		c.guests[v.ID] = g
	}
	return c.guests[v.ID]
}

// expect lets a version connect. One that is waiting then has its trial.
func (c *Contest) expect(v leaderboard.Submission) {
	c.guest(v).waiting.Store(v.Status == leaderboard.StatusWaiting)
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
	return c.guests[v.ID] != nil && c.guests[v.ID].Present()
}

// reviewGuests sends away the guests whose tokens have ended, and tries those that have come for their trial.
func (c *Contest) reviewGuests() error {
	guests := c.listGuests()
	if len(guests) == 0 {
		return nil
	}
	current, err := c.Ledger.CurrentSubmissions(c.ctx)
	if err != nil {
		return err
	}
	var ended []*guest
	for _, g := range guests {
		if !slices.ContainsFunc(current, func(v leaderboard.Submission) bool { return v.ID == g.version.ID && v.Connectable }) {
			ended = append(ended, g)
		} else if g.waiting.Load() && g.Present() {
			c.tryGuest(g)
		}
	}
	c.dismiss(ended, socket.CloseFinished, "this version was refused, replaced or revoked; the contest's page says which")
	return nil
}

func (c *Contest) tryGuest(g *guest) {
	account := g.version.Account
	if !c.occupy(account) {
		c.comings.Store(true)
		return
	}
	// A newer version may have come since the guests were read.
	v, err := c.Ledger.Submission(c.ctx, account, g.version.Number)
	g.waiting.Store(false)
	if err == nil && v.Status == leaderboard.StatusWaiting {
		v.Status = leaderboard.StatusChecking
		if refused, ok := errors.AsType[*refusal.Error](c.mayEnter(c.ctx, leaderboard.Account{Name: v.Bot})); ok {
			v.Status, v.Verdict = leaderboard.StatusRefused, refused.Error()
			c.comings.Store(true)
		}
		err = c.Ledger.Judge(c.ctx, &v, nil)
		if err == nil && v.Status == leaderboard.StatusChecking && c.spawn(func() { c.check(v) }) {
			return
		}
	}
	c.report("trying "+g.version.Bot, err)
	c.release(account)
}

func (c *Contest) listGuests() (guests []*guest) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, g := range c.guests {
		guests = append(guests, g)
	}
	return guests
}

func (c *Contest) dismiss(guests []*guest, code int, reason string) {
	var leaving sync.WaitGroup
	defer leaving.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, g := range guests {
		delete(c.guests, g.version.ID)
		leaving.Go(func() {
			g.Dismiss(code, reason)
			g.connected.Store(false)
		})
	}
}
