package contest_test

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"testing"
	"time"

	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/upload"
)

func TestABotThatHasLeftTheConfigKeepsItsName(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	s.stop()
	s.tournament.Bots = s.tournament.Bots[:1]
	s.start()
	s.expect(http.StatusConflict, "", s.joining(s.invitation()), "name", "two")
}

// hooked calls a function before it is first read.
type hooked struct {
	io.Reader
	first func()
}

func (h *hooked) Read(p []byte) (int, error) {
	if h.first != nil {
		h.first()
		h.first = nil
	}
	return h.Reader.Read(p)
}

// post submits a form. It calls accepted once the site has asked for the form, and before sending it.
func (s *served) post(token string, fill func(*multipart.Writer), accepted func()) (status int) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	fill(form)
	s.must(form.Close())
	r, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.URL()+"api/contest/submit", &hooked{&body, accepted})
	s.must(err)
	r.ContentLength = int64(body.Len())
	r.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {form.FormDataContentType()}, "Expect": {"100-continue"}}
	response, err := (&http.Transport{ExpectContinueTimeout: time.Minute, DisableKeepAlives: true}).RoundTrip(r)
	s.must(err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestARevocationStopsASubmissionThatIsArriving(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	status := s.post(s.join(s.invitation(), "ada"), func(form *multipart.Writer) { s.must(form.WriteField("connect", "true")) }, func() {
		if err := s.Revoke(t.Context(), "ada"); err != nil {
			t.Error(err)
		}
	})
	if stored, err := s.Ledger.CurrentSubmissions(t.Context()); status != http.StatusForbidden || len(stored) > 0 || err != nil {
		t.Errorf("status %d, stored %+v, %v", status, stored, err)
	}
}

func TestAFolderOfFarTooManyFilesIsRefusedAtOnce(t *testing.T) {
	s := serve(t, cup(config.Contest{Uploads: upload.Config{Limits: upload.Limits{Files: 2}}}))
	ada := s.join(s.invitation(), "ada")
	for _, folder := range []struct{ files, want int }{{21, http.StatusRequestEntityTooLarge}, {20, http.StatusOK}} {
		status := s.post(ada, func(form *multipart.Writer) {
			for i := range folder.files {
				_, err := form.CreateFormFile("file", fmt.Sprint("bot/.git/", i))
				s.must(err)
			}
		}, nil)
		if status != folder.want {
			t.Errorf("%d files: status %d, want %d", folder.files, status, folder.want)
		}
	}
}
