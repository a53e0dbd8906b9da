package layout_test

import (
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"regexp"

	"github.com/botarena/botarena/internal/web/layout"
)

// Links start with .Root, so that they hold wherever the site is mounted.
func ExampleSite_Render() {
	content := template.Must(template.New("").Parse(`<p><a href="{{.Root}}leaderboards">{{.Data}}</a></p>`))
	answer := httptest.NewRecorder()
	layout.New().Render(answer, httptest.NewRequest(http.MethodGet, "/news/today", nil), layout.Page{Title: "News", Content: content, Data: "Ada & Co won"})
	fmt.Println(regexp.MustCompile(`<p>.*</p>`).FindString(answer.Body.String()))
	// Output: <p><a href="../leaderboards">Ada &amp; Co won</a></p>
}
