package board

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

// The leaderboards can be served alone, from a database that another process writes.
func ExampleRegister() {
	dir := must(os.MkdirTemp("", "board"))
	defer os.RemoveAll(dir)
	ledger := must(leaderboard.Open(context.Background(), filepath.Join(dir, "botarena.db")))
	defer ledger.Close()

	routes, site := http.NewServeMux(), layout.New()
	site.Register(routes)
	Register(routes, site, ledger, nil)

	answer := httptest.NewRecorder()
	routes.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/api/leaderboards?format=csv", nil))
	fmt.Print(answer.Body)
	// Output: id,ref,name,run,pool,game,players,bots,planned,matches,finished,created
}
