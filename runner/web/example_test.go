package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/web"
)

func Example() {
	site, err := web.New(web.Options{Options: room.Options{Games: builtin.Games(), URL: "https://example.org/arena/"}})
	if err != nil {
		panic(err)
	}
	defer site.Stop()
	mux := http.NewServeMux()
	mux.Handle("/arena/", http.StripPrefix("/arena", site))

	answer := httptest.NewRecorder()
	mux.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/arena/", nil))
	fmt.Println(answer.Code, answer.Header().Get("Content-Type"))
	// Output: 200 text/html; charset=utf-8
}
