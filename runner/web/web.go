// Package web is the site: the lobby, rooms, live matches, replays and leaderboards, as
// one http.Handler. Every link in it is relative, so it can be mounted under any path:
//
//	mux.Handle("/arena/", http.StripPrefix("/arena", site))
package web

import (
	"net/http"

	"github.com/klauspost/compress/gzhttp"

	"github.com/botarena/botarena/internal/web/board"
	"github.com/botarena/botarena/internal/web/contest"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/web/viewer"
)

// Options set up a [Site].
type Options struct {
	// Options has the games, the site's URL and the limits of rooms.
	room.Options
	// Ledger holds the results to show. Without one there are only rooms.
	Ledger *leaderboard.Ledger
	// WithContest adds a contest's pages, which answer once [Site.Contest] has been opened.
	WithContest bool
	// Drawings replace the games' own drawings, by game. Each is the text of a JavaScript module.
	Drawings map[string]string
	// Hosts are the names that the site answers to over loopback, as it must behind a
	// proxy on the same machine. Addresses, localhost and the host of URL need no entry.
	Hosts []string
	// Origins, such as "https://example.org", are other sites whose pages may use this one's API and sockets.
	Origins []string
	// Extend, if set, adds routes and entries of the navigation. A route that needs longer
	// than Timing.Request for a body sets its own read deadline.
	Extend func(*http.ServeMux, *layout.Site)
}

// Site is the handler. It is also a runner.Host, and must be stopped.
type Site struct {
	*room.Hub
	http.Handler
	// Contest is nil unless the site was made WithContest.
	Contest *contest.Pages
}

// New returns a site. The error is about Origins or URL.
func New(options Options) (*Site, error) {
	routes, pages := http.NewServeMux(), layout.New()
	guarded, err := newGuard(compressed(routes), pages, options)
	if err != nil {
		return nil, err
	}
	hub := room.NewHub(options.Options)
	hub.Ledger = options.Ledger
	hub.Register(routes)
	pages.Register(routes)
	site := &Site{Hub: hub, Handler: guarded}
	viewer.Register(routes, viewer.Options{
		Site: pages, Ledger: options.Ledger, Games: options.Games, Drawings: options.Drawings,
		WithContest: options.WithContest,
		// A contest's logs stay private when its database is served without it.
		MayReadLog: func(r *http.Request, t *leaderboard.Tournament, bot string) bool {
			private, err := options.Ledger.HidesLogs(r.Context(), t)
			return err == nil && (!private || site.Contest != nil && site.Contest.MayReadLog(r, bot))
		},
	})
	if options.Ledger != nil {
		board.Register(routes, pages, options.Ledger, hub)
	} else {
		pages.Nav = pages.Nav[:1]
	}
	if options.WithContest {
		site.Contest = contest.Register(routes, pages, options.Drawings)
	}
	if options.Extend != nil {
		options.Extend(routes, pages)
	}
	routes.HandleFunc("GET /", pages.NotFound)
	return site, nil
}

// compressed leaves out sockets, and the answers to forms, which may hold a secret beside a visitor's text.
func compressed(next http.Handler) http.Handler {
	packing := gzhttp.GzipHandler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && r.Header.Get("Upgrade") == "" {
			packing.ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}
