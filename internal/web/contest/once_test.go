package contest_test

import (
	"mime/multipart"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/botarena/botarena/runner/config"
)

var secretInPage = regexp.MustCompile(`[A-Z2-7]{26}</code>`)

// twice sends a form from two goroutines at once, and wants one answer.
func (s *served) twice(request func() *http.Request) answer {
	s.t.Helper()
	var answers [2]answer
	var sending sync.WaitGroup
	for i := range answers {
		sending.Go(func() { answers[i] = s.send(request()) })
	}
	sending.Wait()
	a, b := answers[0], answers[1]
	if a.status >= 400 || a.status != b.status || a.body != b.body || a.header.Get("Set-Cookie") != b.header.Get("Set-Cookie") || a.header.Get("Location") != b.header.Get("Location") {
		s.t.Fatalf("%s was answered in two ways:\n%.2000v\n%.2000v", request().URL, a, b)
	}
	return a
}

func (s *served) withFile(request, field, name, text string) *http.Request {
	return s.multipart(request, func(form *multipart.Writer) {
		s.must(form.WriteField("once", "key"))
		file, err := form.CreateFormFile(field, name)
		s.must(err)
		_, err = file.Write([]byte(text))
		s.must(err)
	})
}

func TestEveryFormIsSafeToSendTwice(t *testing.T) {
	s := serve(t, cup(config.Contest{OpenSignUp: true}))
	form := func(session, request string, fields ...string) func() *http.Request {
		return func() *http.Request { return withCookie(session, s.request(request, append(fields, "once", "key")...)) }
	}
	works := func(got answer, name string) {
		t.Helper()
		s.expect(http.StatusOK, strings.TrimSuffix(secretInPage.FindString(got.body), "</code>"), "GET api/contest/bots/"+name)
	}
	admin := s.session(s.twice(form("", "POST "+strings.TrimPrefix(s.AdminLink, s.URL()))))
	works(s.twice(form("", "POST "+strings.TrimPrefix(s.invitation(), s.URL()), "name", "bea")), "bea")
	works(s.twice(func() *http.Request {
		return withCookie(admin, s.withFile("POST contest/admin/roster", "roster", "a.csv", "Name\ncy\n"))
	}), "cy")
	s.twice(form(admin, "POST contest/admin/invite", "count", "2"))
	s.twice(form(admin, "POST contest/admin/remove", "name", "cy", "confirm", "yes"))

	signUp := form("", "POST contest/signup", "name", "ada")
	ada := s.session(s.twice(signUp))
	renewed := s.twice(form(ada, "POST contest/token", "confirm", "yes"))
	ada = s.session(renewed)
	// A reload sends the form again, with the cookie that its answer set.
	reload := form(ada, "POST contest/token", "confirm", "yes")
	if again := s.send(reload()); again.body != renewed.body {
		t.Errorf("a reload shows %s", again.body)
	}
	if stolen := s.send(form(admin, "POST contest/token", "confirm", "yes")()); secretInPage.MatchString(stolen.body) {
		t.Errorf("another visitor with the key got %s", stolen.body)
	}
	upload := func(text string) func() *http.Request {
		return func() *http.Request {
			return withCookie(ada, s.withFile("POST contest/submit", "file", "bot.txt", text))
		}
	}
	first := s.twice(upload("a")).header.Get("Location")
	s.await("another file with the same key to be another version", func() bool {
		return strings.HasSuffix(first, "/1") && strings.HasSuffix(s.send(upload("b")()).header.Get("Location"), "/2")
	})

	// The browser that signed up has been signed out since, as at a shared computer.
	if late := s.send(signUp()); late.status != http.StatusConflict || secretInPage.MatchString(late.body) {
		t.Errorf("got %v", late)
	}
	s.stop()
	s.start()
	if late := s.send(reload()); late.status != http.StatusConflict || !strings.Contains(late.body, "sent before") {
		t.Errorf("after a restart: %v", late)
	}
	works(renewed, "ada")
}

func TestARefusedFormIsShownAgainWithTheReason(t *testing.T) {
	s := serve(t, cup(config.Contest{OpenSignUp: true}))
	admin := s.signIn(s.join(s.AdminLink, ""))
	for _, c := range []struct {
		request *http.Request
		want    []string
	}{
		{s.request("POST contest/signin", "token", "wrong"), []string{"That token is wrong", `name="token"`}},
		{s.request("POST contest/signup", "name", "Admin"), []string{"is taken", `value="Admin"`}},
		{s.request("POST "+strings.TrimPrefix(s.invitation(), s.URL()), "name", "Admin"), []string{"is taken", "You are invited", `value="Admin"`}},
		{s.request("GET contest/join/used"), []string{"out of date", `name="token"`}},
		{s.request("GET contest/admin"), []string{"not signed in", `name="token"`}},
		{withCookie(admin, s.request("POST contest/admin/rename", "name", "admin", "to", "=1")), []string{"formula", `value="=1"`}},
	} {
		got := s.send(c.request)
		for _, want := range c.want {
			if got.status < 400 || !strings.Contains(got.body, want) {
				t.Errorf("%s got %d, without %q: %s", c.request.URL, got.status, want, got.body)
			}
		}
	}
}

func TestWhatIsHardToUndoIsAskedAboutFirst(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	admin, ada := s.join(s.AdminLink, ""), s.join(s.invitation(), "ada")
	before := s.expect(http.StatusOK, admin, "GET api/contest/admin")
	for _, path := range []string{"admin/remove", "admin/revoke", "admin/promote", "admin/disqualify", "admin/close", "admin/uninvite", "playoff/publish", "token"} {
		if page := s.expect(http.StatusOK, admin, "POST contest/"+path, "name", "ada"); !strings.Contains(page, "Are you sure?") {
			t.Errorf("%s gave %s", path, page)
		}
	}
	s.expect(http.StatusOK, ada, "GET api/contest/bots/ada")
	if after := s.expect(http.StatusOK, admin, "GET api/contest/admin"); after != before {
		t.Errorf("%s became %s", before, after)
	}
}
