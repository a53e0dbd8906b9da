package layout

import (
	"encoding/json"
	"html/template"
	"net/http"
	"strings"
)

var errorPage = template.Must(template.New("error").Parse(`<section class="empty problem">
<p class="status">{{.Data.Status}}</p>
<h1>{{.Data.Message}}</h1>
<p>{{.Data.Advice}}</p>
<p class="row">{{range .Data.Nav}}<a class="button" href="{{$.Root}}{{.Path}}">{{.Text}}</a>{{end}}</p>
</section>`))

// Problem is the body of every error under /api/.
type Problem struct {
	Message string `json:"error"`  // what went wrong
	Advice  string `json:"advice"` // what to do next
}

// JSON answers with v. Pass a pointer, so that fields with their own encoding get it.
func (s *Site) JSON(w http.ResponseWriter, r *http.Request, status int, v any) {
	body, err := json.Marshal(v)
	if err != nil {
		s.Fail(w, r, err)
		return
	}
	begin(w, "application/json", status)
	_, _ = w.Write(append(body, '\n')) // a visitor who has left needs no answer
}

// Error says what went wrong and what to do next: as a Problem under /api/, and as a page elsewhere.
func (s *Site) Error(w http.ResponseWriter, r *http.Request, status int, message, advice string) {
	w.Header().Del("ETag")
	problem := Problem{message, advice}
	if strings.HasPrefix(r.URL.Path, "/api/") {
		s.JSON(w, r, status, &problem)
		return
	}
	s.Render(w, r, Page{Title: message, Status: status, Content: errorPage, Data: struct {
		Problem
		Status int
		Nav    []Link
	}{problem, status, s.Nav}})
}

// Fail logs a failure of the server's own, and tells the visitor none of its details.
func (s *Site) Fail(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() == nil {
		s.Log.Error("a request failed", "route", r.Pattern, "error", err)
	}
	s.Error(w, r, http.StatusInternalServerError, "The server could not answer",
		"Try again in a moment. If it keeps happening, the server's log names the cause.")
}

// NotFound is the handler for addresses that no route matches.
func (s *Site) NotFound(w http.ResponseWriter, r *http.Request) {
	s.Error(w, r, http.StatusNotFound, "There is nothing at this address", "Check the link, or start again from the front page.")
}
