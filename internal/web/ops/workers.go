package ops

import (
	_ "embed"
	"html/template"
	"net/http"

	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/runner/workers"
)

//go:embed workers.html
var workersText string

var workersPage = template.Must(template.New("workers").Parse(workersText))

// RegisterWorkers adds /workers and /api/workers to a site, and the page to its navigation.
func RegisterWorkers(routes *http.ServeMux, pages *layout.Site, coordinator *workers.Coordinator) {
	const section = "Workers"
	pages.Nav = append(pages.Nav, layout.Link{Text: section, Path: "workers"})
	routes.HandleFunc("GET /workers", func(w http.ResponseWriter, r *http.Request) {
		pages.Render(w, r, layout.Page{Title: section, Section: section, Content: workersPage, Data: coordinator.Status()})
	})
	routes.HandleFunc("GET /api/workers", func(w http.ResponseWriter, r *http.Request) {
		pages.JSON(w, r, http.StatusOK, new(coordinator.Status()))
	})
}
