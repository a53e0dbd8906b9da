package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/web/ops"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/workers"
)

// serviceFlags are the options of a command that plays tournaments and may run for long.
type serviceFlags struct {
	cmd                           *cobra.Command
	concurrency, replicas         int
	lease                         time.Duration
	workers, salt, nats           string
	metrics, certificate, keyFile string
	cluster                       natsFlags
	logs                          logFormat
}

func (f *serviceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.concurrency, "concurrency", 0, "matches played here at once; 0 leaves all to the workers (default: one for each core; under a referee, a core for each bot)")
	flags.StringVar(&f.workers, "workers", "", "let workers join at this `address`, such as :4222")
	flags.StringVar(&f.salt, "workers-salt", "", "any `word`; changing it changes the workers' secret")
	flags.DurationVar(&f.lease, "workers-lease", workers.DefaultLease, "how long a worker may be silent before its matches go to others")
	flags.StringVar(&f.nats, "nats", "", "reach workers through the NATS cluster at this `URL`, or @FILE")
	flags.IntVar(&f.replicas, "nats-replicas", 0, "copies of the queue (default: 3 on a cluster, or else 1)")
	flags.StringVar(&f.metrics, "metrics", "", "serve /metrics for Prometheus at this `address`, such as 127.0.0.1:9464")
	flags.StringVar(&f.certificate, "tls-cert", "", "serve the site and the workers over TLS, with the certificate in this PEM `file`")
	flags.StringVar(&f.keyFile, "tls-key", "", "a PEM `file` with that certificate's key")
	f.cluster.register(cmd)
	f.logs.register(cmd)
}

func (f *serviceFlags) onlyWorkers() bool {
	return f.cmd.Flags().Changed("concurrency") && f.concurrency == 0
}

func (f *serviceFlags) check() error {
	switch {
	case f.workers != "" && f.nats != "":
		return usagef("--workers starts a NATS server and --nats uses another; give one of them")
	case f.workers != "" && f.cluster != natsFlags{name: workers.DefaultName}:
		return usagef("the --nats-* flags go with --nats, not --workers")
	case (f.certificate == "") != (f.keyFile == ""):
		return usagef("--tls-cert and --tls-key go together")
	case f.workers == "" && f.nats == "":
		return checkCounts(f.cmd, 1, "concurrency")
	case f.lease < time.Second || f.lease > time.Hour:
		return usagef("--workers-lease must be from 1s to 1h, not %v", f.lease)
	case f.replicas < 0 || f.replicas > 5:
		return usagef("--nats-replicas must be from 1 to 5, not %d", f.replicas)
	}
	return checkCounts(f.cmd, 0, "concurrency")
}

// services are the log, the database, the workers and the metrics of a command. Without flags, there is only a log.
type services struct {
	flags       *serviceFlags
	log         *logger
	tls         *tls.Config
	ledger      *leaderboard.Ledger
	coordinator *workers.Coordinator
	monitor     *ops.Monitor
	// closers are called last first.
	closers []func()
}

// open opens the database, unless that is "". siteURL, if set, has the name that workers are to dial.
func (f *serviceFlags) open(ctx context.Context, database, siteURL string) (*services, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	s := &services{flags: f, log: f.logs.start(f.cmd)}
	if err := s.start(ctx, database, siteURL); err != nil {
		s.shutDown()
		return nil, err
	}
	return s, nil
}

func (s *services) start(ctx context.Context, database, siteURL string) (err error) {
	f := s.flags
	if f.certificate != "" {
		if s.tls, err = ops.TLS(f.certificate, f.keyFile, s.log.Logger); err != nil {
			return usageError{err}
		}
	}
	if database != "" {
		if s.ledger, err = leaderboard.Open(ctx, database); err != nil {
			return err
		}
		s.closers = append(s.closers, func() { _ = s.ledger.Close() })
		go func() {
			if err := s.ledger.Watch(); err != nil {
				s.log.Error("the database is gone", "error", err)
			}
		}()
	}
	if f.workers != "" || f.nats != "" {
		if err := s.coordinate(ctx, database, siteURL); err != nil {
			return err
		}
	}
	events := slog.New(slog.DiscardHandler)
	if s.log.structured {
		events = s.log.Logger
	}
	s.monitor = ops.NewMonitor(s.ledger, s.coordinator, events)
	if f.metrics != "" {
		return s.serveMetrics()
	}
	return nil
}

func (s *services) coordinate(ctx context.Context, database, siteURL string) (err error) {
	f := s.flags
	options := workers.CoordinatorOptions{Replicas: f.replicas, Lease: f.lease}
	invitation := "Workers join with \"" + programName() + " worker\" and the cluster's URL."
	if f.nats != "" {
		options.Link, err = f.cluster.link(f.nats, s.log)
	} else if server, failure := s.embed(ctx, database, siteURL); failure != nil {
		err = failure
	} else {
		options.Link, invitation = server.Link, "To add a machine, run there:\n  "+programName()+" worker "+server.WorkerURL
	}
	if err != nil {
		return err
	}
	options.Log = s.log.Logger
	if s.coordinator, err = workers.Coordinate(ctx, options); err != nil {
		return err
	}
	s.closers = append(s.closers, s.coordinator.Close)
	fmt.Fprintln(f.cmd.ErrOrStderr(), invitation)
	return nil
}

func (s *services) embed(ctx context.Context, database, siteURL string) (*workers.Server, error) {
	// No tournament has a slash in its name.
	release, err := s.ledger.Claim("/workers")
	if errors.Is(err, leaderboard.ErrClaimed) {
		return nil, fmt.Errorf("another botarena has workers for %s; stop it, or give one \"botarena serve\" all the configs", database)
	} else if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, release)
	key, err := s.ledger.Secret(ctx)
	if err != nil {
		return nil, err
	}
	options := workers.ServerOptions{Listen: s.flags.workers, Dir: database + "-queue", Key: append(key, s.flags.salt...), TLS: s.tls}
	if site, err := url.Parse(siteURL); err == nil && s.tls != nil {
		// It is the name on the certificate.
		options.Host = site.Hostname()
	}
	server, err := workers.Embed(options)
	if err == nil {
		s.closers = append(s.closers, server.Close)
	}
	return server, err
}

func (s *services) serveMetrics() error {
	listener, err := net.Listen("tcp", s.flags.metrics)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --metrics", err)
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", s.monitor.Metrics())
	routes.Handle("GET /healthz", s.monitor.Handler(http.NotFoundHandler()))
	server := s.newServer(routes)
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	s.closers = append(s.closers, func() { _ = server.Close() })
	fmt.Fprintf(s.flags.cmd.ErrOrStderr(), "Metrics are at http://%s/metrics\n", listener.Addr())
	return nil
}

func (s *services) newServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
}

func (s *services) shutDown() {
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}

// attach returns the options of one tournament, with the workers and the monitor.
func (s *services) attach(options runner.Options) runner.Options {
	options.Concurrency, options.OnlyWorkers = s.flags.concurrency, s.flags.onlyWorkers()
	if s.coordinator != nil {
		options.Workers = s.coordinator
	}
	tell := options.Notify
	options.Notify = s.monitor.Watch(func(event runner.Event) {
		// The monitor logs the rest.
		if _, invited := event.(runner.Invited); tell != nil && (invited || !s.log.structured) {
			tell(event)
		}
	})
	return options
}
