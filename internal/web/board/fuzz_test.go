package board

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// FuzzQueries asks for each page with any name and any query. The site must answer or
// refuse, and never fail, give a private seed or take a visitor's text for markup.
func FuzzQueries(f *testing.F) {
	pages := []string{
		"/leaderboards", "/games/1", "/games/*", "/games/1/crosstable", "/games/1/matches", "/tournaments/*", "/tournaments/cup", "/tournaments/cup/crosstable",
		"/tournaments/cup/bots/*", "/tournaments/cup/bots/*/history", "/tournaments/cup/matches",
		"/games/1/bots/*", "/tournaments/cup/bots/*/traits",
	}
	for page := range uint8(2 * len(pages)) {
		f.Add(page, "ann", "bot=ann&opponent=bob&result=win&fault=any&before=140737488355327&limit=1000&round=9&format=csv")
		f.Add(page, "bob", "bot=ann&version=00000000&opponent=bob&opponent_version=1&from=140737488355327&since=140737488355327")
		f.Add(page, "ann", "bot=ann&where=depth%3D2..4&by=seat&to=2")
		f.Add(page, "cup@99999999999999999999", "page=140737488355327&bot=<xss>")
	}
	s := newSite(f, nil)
	c := s.start("cup", "ann", "bob")
	c.store(c.next(0, 1), c.next(1, 0), c.next(0, 1))
	const private = "7770003"
	f.Fuzz(func(t *testing.T, page uint8, name, query string) {
		address := strings.Replace(pages[int(page/2)%len(pages)], "*", url.PathEscape(name), 1)
		if page%2 == 1 {
			address = "/api" + address
		}
		values, _ := url.ParseQuery(query)
		got := s.get(address + "?" + values.Encode())
		markup := page%2 == 0 && strings.Contains(got.body, "<xss")
		if got.status >= http.StatusInternalServerError || markup || strings.Contains(got.body, private) && !strings.Contains(name+query, private) {
			t.Errorf("%s got %d %s", address, got.status, got.body)
		}
	})
}
