package ops

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestOnlyAProxySaysWhoTheVisitorIs(t *testing.T) {
	proxies, err := ParseProxies([]string{"127.0.0.1", "10.0.0.0/8"})
	if _, refused := ParseProxies([]string{"localhost"}); err != nil || refused == nil {
		t.Fatal(err, refused)
	}
	for _, c := range []struct {
		peer      string
		forwarded []string
		want      string
	}{
		{"192.0.2.1:5", []string{"192.0.2.9"}, "192.0.2.1:5"},
		{"127.0.0.1:5", nil, "127.0.0.1:5"},
		{"127.0.0.1:5", []string{"192.0.2.9, 192.0.2.1"}, "192.0.2.1:5"},
		{"127.0.0.1:5", []string{"192.0.2.9", "2001:db8::1, 10.1.1.1"}, "[2001:db8::1]:5"},
		{"[::ffff:127.0.0.1]:5", []string{"192.0.2.9, nonsense, 10.1.1.1"}, "10.1.1.1:5"},
	} {
		request, got := httptest.NewRequest(http.MethodGet, "/", nil), ""
		request.RemoteAddr, request.Header["X-Forwarded-For"] = c.peer, c.forwarded
		proxies.Handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { got = r.RemoteAddr })).ServeHTTP(nil, request)
		if got != c.want {
			t.Errorf("%s with %q is %s, not %s", c.peer, c.forwarded, got, c.want)
		}
	}
}
