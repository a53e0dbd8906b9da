package web

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/runner/room"
)

// guard keeps the pages of other sites from acting for a visitor, and a request from arriving for ever.
type guard struct {
	next           http.Handler
	pages          *layout.Site
	hosts, origins []string
	protection     http.CrossOriginProtection
	bodyWait       time.Duration
}

func newGuard(next http.Handler, pages *layout.Site, options Options) (*guard, error) {
	root, err := url.Parse(options.URL)
	if err != nil || options.URL != "" && (root.Host == "" || root.Scheme != "http" && root.Scheme != "https") {
		return nil, fmt.Errorf("the site's URL must be like https://example.org/arena/, not %q", options.URL)
	}
	g := &guard{next: next, pages: pages, origins: options.Origins, hosts: []string{"localhost", hostName(root.Host)}}
	g.bodyWait = cmp.Or(options.Timing.Request, room.DefaultRequest)
	for _, host := range options.Hosts {
		g.hosts = append(g.hosts, hostName(host))
	}
	for _, origin := range options.Origins {
		if err := g.protection.AddTrustedOrigin(origin); err != nil {
			return nil, fmt.Errorf("%w; an origin is like https://example.org", err)
		}
	}
	return g, nil
}

func hostName(hostAndPort string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: hostAndPort}).Hostname(), "."))
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength != 0 {
		// A server that has no deadlines has its own way to end slow requests.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(g.bodyWait))
	}
	switch {
	case g.isRebound(r):
		g.pages.Fail(w, r, refusal.New(http.StatusForbidden, "Open it as localhost, or have its owner allow the name with --allow-host.", "This server does not answer to that name"))
	case g.protection.Check(r) != nil:
		g.pages.Fail(w, r, refusal.New(http.StatusForbidden, "Use this site's own pages, or have its owner allow the other with --allow-origin.", "Another site cannot do that here"))
	case slices.Contains(g.origins, r.Header.Get("Origin")):
		g.serveTrusted(w, r)
	default:
		// A socket's upgrade refuses any origin but our own.
		g.next.ServeHTTP(w, r)
	}
}

// isRebound detects DNS rebinding: a page whose own name has been pointed at this machine, which would
// make a server that only this machine can reach part of that page's origin.
func (g *guard) isRebound(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if !ok || !local.IP.IsLoopback() {
		return false
	}
	name := hostName(r.Host)
	_, err := netip.ParseAddr(name)
	return err != nil && !slices.Contains(g.hosts, name)
}

func (g *guard) serveTrusted(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
	w.Header().Add("Vary", "Origin")
	if r.Method == http.MethodOptions {
		w.Header().Set("Access-Control-Allow-Headers", "Content-Type")
		w.WriteHeader(http.StatusNoContent)
		return
	}
	if r.Header.Get("Upgrade") != "" {
		// An upgrade lets in a request that names no origin.
		r = r.Clone(r.Context())
		r.Header.Del("Origin")
	}
	g.next.ServeHTTP(w, r)
}
