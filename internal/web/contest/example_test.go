package contest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/botarena/botarena/internal/web/contest"
	"github.com/botarena/botarena/internal/web/layout"
)

// The pages come before their contest, and hold visitors off until they are given it with Open.
func ExampleRegister() {
	routes := http.NewServeMux()
	contest.Register(routes, layout.New(), nil)

	answer := httptest.NewRecorder()
	routes.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/api/contest", nil))
	fmt.Print(answer.Code, answer.Body)
	// Output: 503 {"error":"The contest is starting","advice":"Try again in a moment."}
}
