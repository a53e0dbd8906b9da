package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/internal/web/ops"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/web"
)

// stopWait is how long the requests in progress have to end when the site stops.
const stopWait = 2 * time.Second

// siteFlags are the options of every command that opens the site.
type siteFlags struct {
	web.Options
	listen   string
	proxies  []string
	services serviceFlags
}

func (f *siteFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "", "the `address` of the site (default "+runner.DefaultListen+", or a free port)")
	flags.StringVar(&f.URL, "url", "", "the site's `URL` as others reach it, if that is through a proxy")
	flags.StringArrayVar(&f.Hosts, "allow-host", nil, "another `name` that the site answers to over loopback; may be repeated")
	flags.StringArrayVar(&f.Origins, "allow-origin", nil, "an `origin` whose pages may use the site's API; may be repeated")
	// Only a command that keeps results has workers and metrics.
	f.services.cmd = cmd
	if flags.Lookup("db") != nil {
		flags.StringArrayVar(&f.proxies, "trust-proxy", nil, "the `address` or network of a proxy whose X-Forwarded-For is believed; may be repeated")
		f.services.register(cmd)
	}
}

// hasGuests says whether a person or a connecting bot needs the site.
func hasGuests(tournament config.Tournament) bool {
	return slices.ContainsFunc(tournament.Bots, config.Bot.Invited)
}

// servedSite is the site on a port.
type servedSite struct {
	*web.Site
	*services
	url    string
	server *http.Server
	// failed gets the reason why the server has stopped.
	failed chan error
}

// open starts to serve. Without a database, the site has no results to show.
func (f *siteFlags) open(ctx context.Context, database string) (*servedSite, error) {
	if f.MaxRooms < 0 || f.MaxConnections < 0 {
		return nil, usagef("--max-rooms and --max-connections cannot be negative")
	}
	proxies, err := ops.ParseProxies(f.proxies)
	if err != nil {
		return nil, usageError{err}
	}
	listener, address, err := runner.Listen(f.listen)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	s := &servedSite{failed: make(chan error, 1)}
	if s.services, err = f.services.open(ctx, database, f.URL); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	scheme := "http://"
	if s.tls != nil {
		scheme, listener = "https://", tls.NewListener(listener, s.tls)
	}
	s.url = cmp.Or(f.URL, scheme+address+"/")
	f.URL, f.Ledger = s.url, s.ledger
	if s.coordinator != nil {
		f.Extend = func(routes *http.ServeMux, pages *layout.Site) { ops.RegisterWorkers(routes, pages, s.coordinator) }
	}
	if s.Site, err = web.New(f.Options); err != nil {
		s.shutDown()
		return nil, errors.Join(usageError{err}, listener.Close())
	}
	s.server = s.newServer(proxies.Handler(s.monitor.Handler(s.Site)))
	go func() { s.failed <- s.server.Serve(listener) }()
	return s, nil
}

// live returns the URL at which a tournament is shown while it runs.
func (s *servedSite) live(tournament config.Tournament) string {
	return strings.TrimSuffix(s.url, "/") + "/rooms/" + room.LiveID(tournament.Name)
}

func (s *servedSite) close() {
	s.Stop()
	ctx, cancel := context.WithTimeout(context.Background(), stopWait)
	defer cancel()
	_ = s.server.Shutdown(ctx)
	_ = s.server.Close()
	s.shutDown()
}

// hosting returns the options of a tournament that is played on this site.
func (s *servedSite) hosting(options runner.Options) runner.Options {
	options.Host = s
	return s.attach(options)
}
