package contest_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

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
