// Package ops is what a site needs to be left running: a health check, Prometheus metrics,
// a structured log of its tournaments, the workers' page, TLS and trusted proxies.
package ops

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/workers"
)

// checkWait is how long the database has to answer a health check.
const checkWait = 5 * time.Second

// Monitor watches one server. It is safe for concurrent use.
type Monitor struct {
	ledger      *leaderboard.Ledger
	coordinator *workers.Coordinator
	log         *slog.Logger

	mu sync.Mutex
	// played and planned are by tournament, and requests by status.
	played, planned map[string]int64
	requests        map[int]int64

	// halted says that an error has stopped a tournament.
	halted atomic.Bool
}

// NewMonitor returns a monitor. The ledger and the coordinator may each be nil.
func NewMonitor(ledger *leaderboard.Ledger, coordinator *workers.Coordinator, log *slog.Logger) *Monitor {
	return &Monitor{
		ledger: ledger, coordinator: coordinator, log: log,
		played: map[string]int64{}, planned: map[string]int64{}, requests: map[int]int64{},
	}
}

// Handler answers /healthz, and counts what next answers.
func (m *Monitor) Handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/healthz" {
			m.count(next, w, r)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		if problem := m.problem(r.Context()); problem != "" {
			http.Error(w, problem, http.StatusServiceUnavailable)
		} else {
			fmt.Fprintln(w, "ok")
		}
	})
}

// problem says what is wrong, in words that anyone may read, or returns "".
func (m *Monitor) problem(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, checkWait)
	defer cancel()
	var unreadable error
	if m.ledger != nil {
		unreadable = m.ledger.Ping(ctx)
	}
	switch {
	case errors.Is(unreadable, leaderboard.ErrDisplaced):
		return "the database was removed, moved or replaced; see the log"
	case m.halted.Load():
		return "an error has stopped a tournament; see the log"
	case unreadable != nil:
		return "the database cannot be read"
	case m.coordinator != nil && !m.coordinator.Status().Connected:
		return "NATS is out of reach"
	}
	return ""
}

// Watch returns a [runner.Options].Notify for one tournament, which passes its events on to
// next, if that is not nil. No invitation's URL is logged.
func (m *Monitor) Watch(next func(runner.Event)) func(runner.Event) {
	name := ""
	return func(event runner.Event) {
		switch e := event.(type) {
		case runner.Began:
			name = e.Tournament.Name
			m.advance(name, e.Tournament.Played, e.Tournament.Planned)
			m.log.Info("a tournament began", "tournament", name, "run", e.Tournament.Ref(), "played", e.Tournament.Played, "planned", e.Tournament.Planned)
		case runner.Stored:
			m.advance(name, e.Played, e.Planned)
		case runner.Presence:
			m.log.Info("a bot came or went", "tournament", name, "bot", e.Bot, "connected", e.Connected)
		case runner.Faulted:
			m.log.Warn("a bot had its first fault of a kind", "tournament", name, "match", e.Match, "bot", e.Bot, "fault", e.Fault.Kind, "reason", e.Fault.Reason)
		case runner.Voided:
			m.log.Error("a match is void", "tournament", name, "match", e.Match, "error", e.Cause)
		case runner.Halted:
			m.log.Error("an error stopped a tournament", "tournament", e.Tournament, "error", e.Cause)
			m.halted.Store(true)
		}
		if next != nil {
			next(event)
		}
	}
}

func (m *Monitor) advance(tournament string, played, planned int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.played[tournament], m.planned[tournament] = played, planned
}
