package ops

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
)

func TestMetricsCountRequestsAndKeepNamesAsText(t *testing.T) {
	m := NewMonitor(nil, nil, slog.New(slog.DiscardHandler))
	m.advance("é \"cup\" \\\n", 3, 8)
	routes := http.NewServeMux()
	routes.HandleFunc("/socket", func(w http.ResponseWriter, _ *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		_, _ = conn.Write([]byte("HTTP/1.0 200 OK\r\n\r\n"))
		_ = conn.Close()
	})
	site := httptest.NewServer(m.Handler(routes))
	defer site.Close()
	for _, path := range []string{"/socket", "/healthz", "/nowhere", "/nowhere"} {
		response, err := http.Get(site.URL + path)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
	}
	scraped := httptest.NewRecorder()
	m.Metrics().ServeHTTP(scraped, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	wanted := []string{
		"botarena_healthy 1\n", `botarena_matches_played{tournament="é \"cup\" \\\n"} 3`, `botarena_matches_planned{tournament="é \"cup\" \\\n"} 8`,
		"# TYPE botarena_http_requests_total counter\n", `botarena_http_requests_total{code="404"} 2`, "go_goroutines ", "go_memstats_next_gc_bytes ",
	}
	if runtime.GOOS == "linux" {
		wanted = append(wanted, "process_cpu_seconds_total ", "process_resident_memory_bytes ", "process_open_fds ")
	}
	for _, line := range wanted {
		if !strings.Contains("\n"+scraped.Body.String(), "\n"+line) {
			t.Errorf("no line starts with %q in:\n%s", line, scraped.Body)
		}
	}
}
