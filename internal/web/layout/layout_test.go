package layout_test

import (
	"errors"
	"html/template"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/internal/web/layout"
)

func get(handler http.Handler, path string, header ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	handler.ServeHTTP(w, r)
	return w
}

func TestPagesAndErrors(t *testing.T) {
	var log strings.Builder
	site := layout.New(layout.Link{Text: "Workers", Path: "workers"})
	site.Log = slog.New(slog.NewTextHandler(&log, nil))
	content := template.Must(template.New("").Parse(`<a href="{{.Root}}rooms">{{.Data.Name}}</a>`))
	page := func(data any) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			site.Render(w, r, layout.Page{Title: "<T>", Section: "Workers", Modules: []string{"m.js"}, Content: content, Data: data})
		}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/", site.NotFound)
	mux.Handle("/a/{b}/c", page(struct{ Name string }{"<b>"}))
	mux.Handle("/broken", page(1))
	mux.HandleFunc("/api/fails", func(w http.ResponseWriter, r *http.Request) { site.Fail(w, r, errors.New("secret path")) })

	for _, row := range []struct {
		path        string
		status      int
		has, hasNot string
	}{
		{"/a/x%2Fy/c", 200, `<a href="../../rooms">&lt;b&gt;</a>`, "<T>"},
		{"/a/x/c", 200, `<a href="../../workers" aria-current="page">`, `="/`},
		{"/a/x/c", 200, `<script type="module" src="../../m.js">`, "<script>"},
		{"/nothing", 404, `<a class="button" href="./leaderboards">`, `"error"`},
		{"/api/nothing", 404, `"advice":"Check the link`, "<html"},
		{"/broken", 500, "could not answer", "rooms"},
		{"/api/fails", 500, "could not answer", "secret"},
	} {
		got := get(http.StripPrefix("/in/here", mux), "/in/here"+row.path)
		if body := got.Body.String(); got.Code != row.status || !strings.Contains(body, row.has) || strings.Contains(body, row.hasNot) {
			t.Errorf("%s: want %d with %q and without %q, got %d:\n%s", row.path, row.status, row.has, row.hasNot, got.Code, body)
		}
		if policy := got.Header().Get("Content-Security-Policy"); !strings.HasPrefix(row.path, "/api/") && !strings.HasPrefix(policy, "default-src 'self';") {
			t.Errorf("%s has the policy %q", row.path, policy)
		}
	}
	if !strings.Contains(log.String(), "secret path") {
		t.Errorf("the log lacks the cause: %s", &log)
	}
}

func TestAnyNameSurvivesAnAddress(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/bots/{name}", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, layout.Name(r, "name")) })
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.OneOf(rapid.StringMatching(`[./~%?#\\ a]{1,4}`), rapid.String()).Draw(t, "name")
		address, err := (&url.URL{Path: "/"}).Parse("bots/" + layout.Segment(name))
		if err != nil {
			t.Fatal(err)
		}
		if got := get(mux, address.String()).Body.String(); got != name {
			t.Fatalf("%s gave %q", address, got)
		}
	})
}

func TestFilesAreTagged(t *testing.T) {
	mux := http.NewServeMux()
	layout.New().Register(mux)
	want, err := fs.ReadFile(layout.Files(), "assets/site.css")
	if err != nil {
		t.Fatal(err)
	}
	got := get(mux, "/assets/site.css")
	if got.Body.String() != string(want) || !strings.HasPrefix(got.Header().Get("Content-Type"), "text/css") {
		t.Errorf("got %d bytes, %v", got.Body.Len(), got.Header())
	}
	if again := get(mux, "/assets/site.css", "If-None-Match", got.Header().Get("ETag")); again.Code != http.StatusNotModified {
		t.Errorf("a current copy got status %d", again.Code)
	}
}
