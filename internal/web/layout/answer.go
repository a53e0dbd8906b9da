package layout

import (
	"encoding/json"
	"errors"
	"html/template"
	"mime"
	"net/http"
	"strings"

	"github.com/botarena/botarena/internal/refusal"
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

// Handle answers with serve's error, if it returns one.
func (s *Site) Handle(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := serve(w, r); err != nil {
			s.Fail(w, r, err)
		}
	}
}

// Fail answers with an error: as a Problem under /api/, and as a page elsewhere. Only a
// refusal is shown. Any other error is the server's own, and goes to the log.
func (s *Site) Fail(w http.ResponseWriter, r *http.Request, err error) {
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok {
		if r.Context().Err() == nil {
			s.Log.Error("a request failed", "route", r.Pattern, "error", err)
		}
		refused = &refusal.Error{
			Status: http.StatusInternalServerError, Message: "The server could not answer",
			Advice: "Try again in a moment. If it keeps happening, the server's log names the cause.",
		}
	}
	w.Header().Del("ETag")
	problem, status := Problem{refused.Message, refused.Advice}, refused.Status
	if strings.HasPrefix(r.URL.Path, "/api/") {
		s.JSON(w, r, status, &problem)
		return
	}
	s.Render(w, r, Page{Title: problem.Message, Status: status, Content: errorPage, Data: struct {
		Problem
		Status int
		Nav    []Link
	}{problem, status, s.Nav}})
}

// NotFound is the handler for addresses that no route matches.
func (s *Site) NotFound(w http.ResponseWriter, r *http.Request) {
	s.Fail(w, r, refusal.New(http.StatusNotFound, "Check the link, or start again from the front page.", "There is nothing at this address"))
}

// Redirect sends a visitor on to a relative link. http.Redirect would make it absolute, which
// is wrong for a site that is mounted under a path.
func Redirect(w http.ResponseWriter, link string, status int) {
	w.Header().Set("Location", link)
	w.WriteHeader(status)
}

// Attach begins an answer that a browser saves as a file.
func Attach(w http.ResponseWriter, name, contentType string) {
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	begin(w, contentType, http.StatusOK)
}

// Download answers with a file to save.
func Download(w http.ResponseWriter, name string, data []byte) {
	Attach(w, name, "application/octet-stream")
	_, _ = w.Write(data) // a visitor who has left needs no answer
}
