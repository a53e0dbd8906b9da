package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/runner/workers"
)

func workerCommand(games gameList) *cobra.Command {
	var options workers.WorkerOptions
	var cluster natsFlags
	var logs logFormat
	cmd := &cobra.Command{
		Use:   "worker URL",
		Short: "Play matches for a tournament on another machine",
		Long: `Play matches for "botarena run" or "botarena serve", until interrupted.

URL is what --workers printed there, or the cluster that --nats names. As @FILE it is read
from a file, which keeps its secret out of the list of processes.

The coordinator's command bots run here as they do there: with no sandbox, as this user.`,
		Example: "  botarena worker nats://worker:SECRET@arena.example.org:4222",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if err := checkCounts(cmd, 1, "concurrency", "cores"); err != nil {
				return err
			}
			if options.Link, err = cluster.link(args[0], logs.start(cmd)); err != nil {
				return err
			}
			if options.Cache == "" {
				dir, err := os.UserCacheDir()
				if err != nil {
					return usagef("%v; name a folder with --cache", err)
				}
				options.Cache = filepath.Join(dir, "botarena", "worker")
			}
			options.Games, options.Engine = games, wasi.Main()
			return workers.Work(cmd.Context(), options)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&options.Concurrency, "concurrency", 0, "matches played at once (default: as many as --cores)")
	flags.IntVar(&options.Cores, "cores", 0, "bots that may think at once (default: this machine's cores)")
	flags.StringVar(&options.Cache, "cache", "", "the `folder` for bots' files (default: botarena/worker in the user's cache)")
	flags.StringVar(&options.Label, "name", "", "the `name` that the site shows (default: the host name)")
	cluster.register(cmd)
	logs.register(cmd)
	return cmd
}

// maxConcurrency bounds --concurrency and --cores.
const maxConcurrency = 4096

func checkCounts(cmd *cobra.Command, least int, names ...string) error {
	for _, name := range names {
		if value, _ := cmd.Flags().GetInt(name); cmd.Flags().Changed(name) && (value < least || value > maxConcurrency) {
			return usagef("--%s must be from %d to %d, not %d", name, least, maxConcurrency, value)
		}
	}
	return nil
}

// natsFlags are how a coordinator or a worker gets into a NATS cluster.
type natsFlags struct {
	name, credentials, seed, authority, certificate, key string
}

func (f *natsFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.name, "nats-name", workers.DefaultName, "the `name` that sets a coordinator and its workers apart on a shared cluster")
	flags.StringVar(&f.credentials, "nats-creds", "", "a NATS credentials `file`")
	flags.StringVar(&f.seed, "nats-nkey", "", "an NKey seed `file`")
	flags.StringVar(&f.authority, "nats-ca", "", "a PEM `file` of authorities to trust for NATS")
	flags.StringVar(&f.certificate, "nats-cert", "", "a PEM `file` with a client certificate for NATS")
	flags.StringVar(&f.key, "nats-key", "", "a PEM `file` with that certificate's key")
	cmd.MarkFlagsRequiredTogether("nats-cert", "nats-key")
}

func (f *natsFlags) link(address string, log *logger) (workers.Link, error) {
	link := workers.Link{URL: address, Name: f.name, Log: log.Logger}
	if file, ok := strings.CutPrefix(address, "@"); ok {
		text, err := os.ReadFile(file)
		if err != nil {
			return link, usageError{err}
		}
		link.URL = strings.TrimSpace(string(text))
	}
	if !strings.Contains(link.URL, "://") || strings.HasPrefix(link.URL, "http") {
		return link, usagef("the address of NATS must be a URL that starts with nats:// or tls://")
	}
	if f.credentials != "" {
		link.Options = append(link.Options, nats.UserCredentials(f.credentials))
	}
	if f.authority != "" {
		link.Options = append(link.Options, nats.RootCAs(f.authority))
	}
	if f.certificate != "" {
		link.Options = append(link.Options, nats.ClientCert(f.certificate, f.key))
	}
	if f.seed != "" {
		option, err := nats.NkeyOptionFromSeed(f.seed)
		if err != nil {
			return link, usagef("--nats-nkey: %v", err)
		}
		link.Options = append(link.Options, option)
	}
	return link, nil
}
