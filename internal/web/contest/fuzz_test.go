package contest_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/runner/config"
)

// FuzzForms sends any body to the routes that read one. The site must take it or refuse it, and never fail.
func FuzzForms(f *testing.F) {
	routes := []string{"api/contest/signup", "contest/signin", "api/contest/submit", "api/contest/admin/roster", "contest/admin/link", "contest/admin/disable"}
	part := func(disposition, content string) string {
		return "--b\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + content + "\r\n"
	}
	for route := range uint8(len(routes)) {
		f.Add(route, false, "name=%3Cxss%3E&token=%zz")
		f.Add(route, false, "name=%3Cxss%3E")
		f.Add(route, true, part(`name="file"; filename="<xss>.csv"`, "team\n<xss>\n")+"--b--")
		f.Add(route, true, part(`name="name"`, "\xff")+part(`name="file"; filename="../a"`, "x")+part(`name="file"; filename="a/"`, "y")+"--b--")
	}
	s := &served{t: f, tournament: cup(config.Contest{OpenSignUp: true, SignUpsPerHour: 1e6, UploadsPerHour: 1000}), database: filepath.Join(f.TempDir(), "cup.db")}
	s.start()
	admin := s.join(s.AdminLink, "")
	f.Fuzz(func(t *testing.T, route uint8, multipart bool, body string) {
		r := httptest.NewRequest(http.MethodPost, "/"+routes[int(route)%len(routes)], strings.NewReader(body))
		r.Header.Set("Content-Type", map[bool]string{false: "application/x-www-form-urlencoded", true: "multipart/form-data; boundary=b"}[multipart])
		got := httptest.NewRecorder()
		s.site.ServeHTTP(got, bearing(admin, r))
		if markup := !strings.HasPrefix(r.URL.Path, "/api/") && strings.Contains(got.Body.String(), "<xss"); markup || got.Code >= http.StatusInternalServerError {
			t.Errorf("%s got %d %s", r.URL, got.Code, got.Body)
		}
	})
}

// FuzzRosters imports any file. It makes just the accounts that it names, or is refused and makes none.
func FuzzRosters(f *testing.F) {
	f.Add("\ufeffSpring entries\r\nName;Team Name\r\nAda;\"Rock; Paper\"\r\n;\r\nCy; Zoë \r\n")
	f.Add("Last name\tFirst name\rLee\tAnn\rRoe\t\r")
	f.Add("\xff\xfen\x00a\x00m\x00e\x00\n\x00=\x001\x00")
	s := &served{t: f, tournament: cup(config.Contest{}), database: filepath.Join(f.TempDir(), "cup.db")}
	s.start()
	accounts := func(t *testing.T) int {
		all, err := s.Ledger.Accounts(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return len(all)
	}
	f.Fuzz(func(t *testing.T, file string) {
		before := accounts(t)
		made, err := s.ImportRoster(t.Context(), strings.NewReader(file))
		if _, refused := errors.AsType[*refusal.Error](err); err != nil && !refused || accounts(t) != before+len(made.Tokens) {
			t.Fatalf("it gave %v and %v, and made %d accounts", made, err, accounts(t)-before)
		}
		for _, token := range made.Tokens {
			if token.Name == "" || display.Printable(token.Name) != token.Name {
				t.Errorf("an account is called %q", token.Name)
			}
		}
	})
}
