package ops_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/botarena/botarena/internal/web/ops"
)

func ExampleProxies_Handler() {
	proxies, err := ops.ParseProxies([]string{"10.0.0.0/8"})
	if err != nil {
		panic(err)
	}
	site := proxies.Handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { fmt.Println(r.RemoteAddr) }))

	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.RemoteAddr = "10.0.0.1:4000"
	r.Header.Set("X-Forwarded-For", "203.0.113.9")
	site.ServeHTTP(httptest.NewRecorder(), r)
	// Output: 203.0.113.9:4000
}
