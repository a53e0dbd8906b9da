package ops

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	// Prometheus's own client would add a twentieth to a first build.
	"github.com/VictoriaMetrics/metrics"
)

// Metrics returns the handler for Prometheus, which belongs on an address of its own.
func (m *Monitor) Metrics() http.Handler {
	metrics.ExposeMetadata(true)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		m.writeMetrics(r.Context(), w)
		metrics.WriteProcessMetrics(w)
		metrics.WriteFDMetrics(w)
	})
}

func (m *Monitor) writeMetrics(ctx context.Context, w io.Writer) {
	gauge := func(name string, value int64) { metrics.WriteGaugeUint64(w, "botarena_"+name, uint64(value)) }
	var healthy int64
	if m.problem(ctx) == "" {
		healthy = 1
	}
	gauge("healthy", healthy)

	m.mu.Lock()
	played, planned, requests := maps.Clone(m.played), maps.Clone(m.planned), maps.Clone(m.requests)
	m.mu.Unlock()
	writeFamily(w, "botarena_matches_played", "gauge", "tournament", played)
	writeFamily(w, "botarena_matches_planned", "gauge", "tournament", planned)
	writeFamily(w, "botarena_http_requests_total", "counter", "code", requests)

	if m.ledger != nil {
		total, free, err := m.ledger.Size(ctx)
		if err == nil {
			gauge("database_bytes", total)
			gauge("database_free_bytes", free)
		}
	}
	if m.coordinator != nil {
		status := m.coordinator.Status()
		gauge("workers", int64(len(status.Workers)))
		gauge("worker_slots", int64(status.Slots))
		gauge("worker_slots_busy", int64(status.Busy))
		gauge("jobs_queued", int64(status.Queued))
		writeFamily(w, "botarena_worker_reports_total", "counter", "outcome", map[string]int64{
			"played": status.Played, "declined": status.Declined, "failed": status.Failed, "rejected": status.Rejected, "stale": status.Stale,
		})
	}
}

var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// writeFamily writes a metric that has one label.
func writeFamily[K cmp.Ordered](w io.Writer, name, kind, label string, values map[K]int64) {
	metrics.WriteMetadataIfNeeded(w, name, kind)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(w, "%s{%s=\"%s\"} %d\n", name, label, labelEscaper.Replace(fmt.Sprint(key)), values[key])
	}
}

// count serves a request, and counts it by its status.
func (m *Monitor) count(next http.Handler, w http.ResponseWriter, r *http.Request) {
	noted := &statusWriter{w, http.StatusOK}
	next.ServeHTTP(noted, r)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests[noted.status]++
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap lets a handler set deadlines and take over the connection.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
