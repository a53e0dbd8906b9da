package socket

import (
	"crypto/sha256"
	"net/http"
	"path"
	"sync"
	"time"
)

// Gate is the http.Handler at which bots connect. The last part of the path is the bot's token.
type Gate struct {
	mu sync.Mutex
	// bots are found by the token's hash, so that the time of a look-up gives nothing away.
	bots map[[sha256.Size]byte]*Bot
}

// Expect admits a bot with the given token. A match waits for it until it has been
// absent for wait, counted from now or from when it last left. onChange, if set, is
// told when it comes and goes.
func (g *Gate) Expect(token string, wait time.Duration, onChange func(connected bool)) *Bot {
	bot := &Bot{
		gate: g, key: sha256.Sum256([]byte(token)), wait: wait, onChange: onChange,
		free: make(chan struct{}, 1), changed: make(chan struct{}), absentSince: time.Now(),
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.bots == nil {
		g.bots = map[[sha256.Size]byte]*Bot{}
	}
	g.bots[bot.key] = bot
	return bot
}

func (g *Gate) forget(bot *Bot) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.bots[bot.key] == bot {
		delete(g.bots, bot.key)
	}
}

func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	bot := g.bots[sha256.Sum256([]byte(path.Base(r.URL.Path)))]
	g.mu.Unlock()
	if bot == nil {
		http.Error(w, "no bot has this token; use the URL that botarena printed", http.StatusUnauthorized)
		return
	}
	if conn, err := Accept(w, r); err == nil {
		bot.attach(conn)
	}
}
