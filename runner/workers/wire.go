// Package workers plays a tournament's matches on other machines, over NATS JetStream. A
// [Coordinator] is the runner's [runner.Workers], [Work] is a worker, and [Embed] starts a
// server for both.
//
// Jobs wait in a work queue and files travel through object stores. Nothing there is
// precious: the ledger says what is left to play, so a coordinator starts with an empty queue.
package workers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"regexp"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/runner/bot"
)

const (
	// DefaultName starts the names of a coordinator's subjects and streams.
	DefaultName = "botarena"
	// DefaultLease is how long a worker may be silent before its jobs go to others.
	DefaultLease = 10 * time.Second

	// wireVersion is raised when an older worker would misread a job.
	wireVersion = 3
	// maxAttempts failures or lost deliveries make a match void.
	maxAttempts = 5
	// maxResult bounds the JSON of one played match.
	maxResult = 256 << 20
	// maxFile bounds a packed upload. Other files travel in pieces.
	maxFile = 1 << 30
	// maxSlots bounds the matches that one worker plays at once.
	maxSlots = 4096

	// askWait is how long a request may take, and transferWait a file.
	askWait      = 5 * time.Second
	transferWait = 10 * time.Minute
	// retryAfter is the pause after the server could not be reached.
	retryAfter = 250 * time.Millisecond

	consumerName = "workers"
)

// job is a message in the work queue.
type job struct {
	Version int `json:"version"`
	// ID is a hash of the order, so a result is good across a restart of the coordinator.
	ID    string        `json:"id"`
	Order order         `json:"order"`
	Lease time.Duration `json:"lease"`
	// Avoid lists the workers that are to leave the job to others.
	Avoid []string `json:"avoid,omitempty"`
}

// order is all that a worker is told of a match. Its seeds give away no others.
type order struct {
	bot.Setup
	// Game and Bots are the hashes of files that describe the game, and the bot in each seat.
	Game string   `json:"game"`
	Bots []string `json:"bots"`
	// Online says that a bot is reached over the network.
	Online bool `json:"online,omitempty"`
}

// gameDescription is what all of a tournament's matches share.
type gameDescription struct {
	Game    string       `json:"game"`
	Version int          `json:"version"`
	Config  string       `json:"config"`
	Players int          `json:"players"`
	Limits  arena.Limits `json:"limits"`
	// Variants is set if the tournament is spread over several.
	Variants []variantDescription `json:"variants,omitempty"`
	// Program is the manifest of a game that is a program, and Timeout its time for a reply.
	Program json.RawMessage `json:"program,omitempty"`
	Timeout time.Duration   `json:"timeout,omitempty"`
}

type variantDescription struct {
	Config  string `json:"config"`
	Players int    `json:"players"`
}

// verdict is what a worker made of a job.
type verdict string

const (
	played verdict = "played"
	// declined says that the worker lacks something. With failed, the cause may be in the job.
	declined verdict = "declined"
	failed   verdict = "failed"
	// lost says that too many workers have vanished while they had the job.
	lost verdict = "lost"
	// returned is a job that the worker has no objection to, and did not finish.
	returned verdict = "returned"
)

// report tells the coordinator how a job ended.
type report struct {
	Job     string        `json:"job"`
	Worker  string        `json:"worker"`
	Verdict verdict       `json:"verdict"`
	Reason  string        `json:"reason,omitempty"`
	Result  *arena.Result `json:"result,omitempty"`
	// Object names the object that holds a Result too large for a message.
	Object string `json:"object,omitempty"`
}

// heartbeat says that a worker is there. One with no slots is leaving.
type heartbeat struct {
	Worker string `json:"worker"`
	Name   string `json:"name"`
	Slots  int    `json:"slots"`
	Busy   int    `json:"busy"`
}

// want asks for one of a job's files to be put in the object store.
type want struct {
	Job  string `json:"job"`
	Hash string `json:"hash"`
}

// answer is the coordinator's reply to any request.
type answer struct {
	Error string `json:"error,omitempty"`
	// Dismissal is the reason why the worker must stop.
	Dismissal string `json:"dismissal,omitempty"`
	// Lease answers a heartbeat.
	Lease time.Duration `json:"lease,omitempty"`
}

// names keeps the coordinators that share a cluster apart.
type names string

func (n names) jobs() string       { return string(n) + ".jobs" }
func (n names) reports() string    { return string(n) + ".report" }
func (n names) heartbeats() string { return string(n) + ".heartbeat" }
func (n names) wants() string      { return string(n) + ".want" }
func (n names) inbox() string      { return string(n) + ".inbox" }
func (n names) queue() string      { return string(n) + "-jobs" }
func (n names) files() string      { return string(n) + "-files" }
func (n names) results() string    { return string(n) + "-results" }

// Permissions returns the subjects that the workers of a coordinator with this name
// must be allowed, and they need no others.
func Permissions(name string) (publish, subscribe []string) {
	n := names(name)
	files, results := "OBJ_"+n.files(), "OBJ_"+n.results()
	return []string{
		n.reports(), n.heartbeats(), n.wants(),
		"$JS.API.CONSUMER.INFO." + n.queue() + "." + consumerName,
		"$JS.API.CONSUMER.MSG.NEXT." + n.queue() + "." + consumerName,
		"$JS.ACK." + n.queue() + ".>", "$JS.ACK.*.*." + n.queue() + ".>",
		"$JS.API.STREAM.INFO." + files, "$JS.API.DIRECT.GET." + files + ".>",
		"$JS.API.CONSUMER.CREATE." + files + ".>", "$JS.API.CONSUMER.DELETE." + files + ".*",
		"$JS.FC." + files + ".>", "$JS.FC.*.*." + files + ".>",
		"$JS.API.STREAM.INFO." + results, "$JS.API.DIRECT.GET." + results + ".>", "$O." + n.results() + ".>",
	}, []string{n.inbox() + ".>"}
}

// Link says how to reach a NATS server or cluster.
type Link struct {
	// URL may list several, with commas, and may hold a user and password or a token.
	URL string
	// Options add credentials and TLS.
	Options []nats.Option
	// Name defaults to [DefaultName]. A coordinator and its workers have the same.
	Name string
	// Log defaults to [slog.Default].
	Log *slog.Logger
}

var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,40}$`)

// connection is a link that has been made, and is made again whenever it breaks.
type connection struct {
	names
	conn *nats.Conn
	js   jetstream.JetStream
	log  *slog.Logger
}

func (l Link) connect(extra func(names) []nats.Option) (*connection, error) {
	c := &connection{names: names(cmp.Or(l.Name, DefaultName)), log: cmp.Or(l.Log, slog.Default())}
	if !validName.MatchString(string(c.names)) {
		return nil, fmt.Errorf("the name %q on NATS must be up to 40 letters, digits, - and _", l.Name)
	}
	options := append([]nats.Option{
		nats.MaxReconnects(-1), nats.ReconnectWait(retryAfter), nats.PingInterval(askWait), nats.NoCallbacksAfterClientClose(),
		// What could not be sent is asked again, so nothing need pile up meanwhile.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { c.log.Warn("lost the connection to NATS", "error", err) }),
		nats.ReconnectHandler(func(*nats.Conn) { c.log.Info("connected to NATS again") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			c.log.Warn("NATS reported an error", "error", err)
		}),
	}, append(extra(c.names), l.Options...)...)
	var err error
	if c.conn, err = nats.Connect(l.URL, options...); err != nil {
		return nil, describeRefusal(err)
	}
	if c.js, err = jetstream.New(c.conn); err != nil {
		c.conn.Close()
		return nil, err
	}
	return c, nil
}

func describeRefusal(err error) error {
	if errors.Is(err, nats.ErrAuthorization) {
		return errors.New("NATS refused the secret; give the whole URL that the coordinator printed, or the cluster's credentials")
	}
	if _, malformed := errors.AsType[*url.Error](err); malformed {
		// The error quotes the URL, and with it the secret.
		return errors.New("the URL for NATS is malformed; it must be like nats://user:password@host:4222, with any of /?#% in the password escaped")
	}
	return fmt.Errorf("cannot connect to NATS: %w; check the URL, and that the server is running", err)
}

// noDeadline ends with a caller's context, but hides its deadline. An election or a dying node
// loses requests without a word. JetStream's client gives up on one after a few seconds only if
// its context has no deadline, and otherwise waits out the whole deadline.
type noDeadline struct{ context.Context }

func (noDeadline) Deadline() (time.Time, bool) { return time.Time{}, false }

// pause returns false if ctx ends first.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// clip bounds text that comes from another machine.
func clip(text string, runes int) string { return fmt.Sprintf("%.*s", runes, text) }
