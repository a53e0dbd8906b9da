// Package ops is what a site needs to be left running: a health check, Prometheus metrics,
// a structured log of its tournaments, the workers' page, TLS and trusted proxies.
package ops

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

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

	registry        *prometheus.Registry
	played, planned *prometheus.GaugeVec
	requests        *prometheus.CounterVec

	// halted says that an error has stopped a tournament.
	halted atomic.Bool
}

// NewMonitor returns a monitor. The ledger and the coordinator may each be nil.
func NewMonitor(ledger *leaderboard.Ledger, coordinator *workers.Coordinator, log *slog.Logger) *Monitor {
	m := &Monitor{ledger: ledger, coordinator: coordinator, log: log, registry: prometheus.NewRegistry()}
	byTournament := func(name, help string) *prometheus.GaugeVec {
		return prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, []string{"tournament"})
	}
	m.played = byTournament("botarena_matches_played", "Matches that are stored.")
	m.planned = byTournament("botarena_matches_planned", "Matches that the format expects to play.")
	m.requests = prometheus.NewCounterVec(prometheus.CounterOpts{Name: "botarena_http_requests_total", Help: "Requests that the site has answered."}, []string{"code"})
	m.registry.MustRegister(m.played, m.planned, m.requests, gauges{m},
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Metrics returns the handler for Prometheus, which belongs on an address of its own.
func (m *Monitor) Metrics() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Handler answers /healthz, and counts what next answers.
func (m *Monitor) Handler(next http.Handler) http.Handler {
	counted := promhttp.InstrumentHandlerCounter(m.requests, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/healthz" {
			counted.ServeHTTP(w, r)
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
	m.played.WithLabelValues(tournament).Set(float64(played))
	m.planned.WithLabelValues(tournament).Set(float64(planned))
}

// gauges collects what is read afresh for each scrape.
type gauges struct{ *Monitor }

// Describe lists no metrics, since they vary from server to server.
func (gauges) Describe(chan<- *prometheus.Desc) {}

func (g gauges) Collect(metrics chan<- prometheus.Metric) {
	gauge := func(name, help string, value int64) {
		metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc("botarena_"+name, help, nil, nil), prometheus.GaugeValue, float64(value))
	}
	var healthy int64
	if g.problem(context.Background()) == "" {
		healthy = 1
	}
	gauge("healthy", "1 if /healthz says ok.", healthy)
	if g.ledger != nil {
		if total, free, err := g.ledger.Size(context.Background()); err == nil {
			gauge("database_bytes", "The size of the database.", total)
			gauge("database_free_bytes", "Room within the database that new matches will take.", free)
		}
	}
	if g.coordinator == nil {
		return
	}
	status := g.coordinator.Status()
	gauge("workers", "Workers that are present.", int64(len(status.Workers)))
	gauge("worker_slots", "Matches that the workers can play at once.", int64(status.Slots))
	gauge("worker_slots_busy", "Matches that the workers are playing.", int64(status.Busy))
	gauge("jobs_queued", "Matches in the queue that wait for a slot.", int64(status.Queued))
	reports := prometheus.NewDesc("botarena_worker_reports_total", "What came of the matches that workers took.", []string{"outcome"}, nil)
	for outcome, count := range map[string]int64{
		"played": status.Played, "declined": status.Declined, "failed": status.Failed, "rejected": status.Rejected, "stale": status.Stale,
	} {
		metrics <- prometheus.MustNewConstMetric(reports, prometheus.CounterValue, float64(count), outcome)
	}
}
