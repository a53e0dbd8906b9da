package workers

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// ServerOptions set up a [Server].
type ServerOptions struct {
	// Listen is a host and a port, as for [net.Listen].
	Listen string
	// Host is this machine as workers reach it. It defaults to that of Listen, or the host name.
	Host string
	// Dir is for JetStream's files. It is emptied at the start and removed at the end.
	Dir string
	// Key is what the workers' secret is made from, so the same key gives the same URL.
	Key []byte
	// TLS, if set, is demanded of workers.
	TLS *tls.Config
}

// Server is a NATS server in this process, which lets workers do what they need and no more.
type Server struct {
	// WorkerURL is for [Link.URL] on workers, and holds their secret.
	WorkerURL string
	// Link is the coordinator's. Its password is drawn at the start and never leaves the process.
	Link Link

	server *server.Server
	dir    string
}

// Embed starts a server, which must be closed.
func Embed(options ServerOptions) (*Server, error) {
	address, err := net.ResolveTCPAddr("tcp", options.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w; give an address such as :4222", err)
	}
	if len(options.Key) == 0 || options.Dir == "" {
		return nil, errors.New("a server for workers needs a Key and a Dir")
	}
	if err := errors.Join(os.RemoveAll(options.Dir), os.Mkdir(options.Dir, 0o700)); err != nil {
		return nil, err
	}
	mac := hmac.New(sha256.New, options.Key)
	mac.Write([]byte("workers"))
	secret, password := hex.EncodeToString(mac.Sum(nil)[:16]), rand.Text()
	s := &Server{dir: options.Dir}
	if s.server, err = server.NewServer(options.forNATS(address, secret, password)); err != nil {
		return nil, err
	}
	if err := s.start(); err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot listen for workers: %w", err)
	}
	s.Link.Options = []nats.Option{nats.InProcessServer(s.server), nats.UserInfo("coordinator", password)}
	s.WorkerURL = options.workerURL(s.server.Addr().(*net.TCPAddr), secret)
	return s, nil
}

func (o ServerOptions) forNATS(address *net.TCPAddr, secret, password string) *server.Options {
	publish, subscribe := Permissions(DefaultName)
	// The files are hidden, so that they are no part of the version of a bot beside the database.
	options := &server.Options{
		Port: address.Port, JetStream: true, StoreDir: filepath.Join(o.Dir, ".nats"), NoSigs: true,
		TLSConfig: o.TLS, TLSTimeout: askWait.Seconds(), AuthTimeout: 2 * askWait.Seconds(), PingInterval: 2 * askWait,
		Users: []*server.User{
			{Username: "coordinator", Password: password},
			{Username: "worker", Password: secret, Permissions: &server.Permissions{
				Publish: &server.SubjectPermission{Allow: publish}, Subscribe: &server.SubjectPermission{Allow: subscribe},
			}},
		},
	}
	if address.IP != nil {
		options.Host = address.IP.String()
	}
	if address.Port == 0 {
		options.Port = server.RANDOM_PORT
	}
	return options
}

func (o ServerOptions) workerURL(bound *net.TCPAddr, secret string) string {
	host := o.Host
	if host == "" {
		host, _, _ = net.SplitHostPort(o.Listen)
		if name, err := os.Hostname(); err == nil && bound.IP.IsUnspecified() {
			host = name
		}
	}
	address := url.URL{Scheme: "nats", User: url.UserPassword("worker", secret), Host: net.JoinHostPort(host, strconv.Itoa(bound.Port))}
	if o.TLS != nil {
		address.Scheme = "tls"
	}
	return address.String()
}

func (s *Server) start() error {
	log := new(fatalLog)
	s.server.SetLogger(log, false, false)
	s.server.Start()
	for log.failure.Load() == nil {
		if s.server.ReadyForConnections(100 * time.Millisecond) {
			return nil
		}
	}
	return *log.failure.Load()
}

// Close stops the server. Workers wait for it to come back.
func (s *Server) Close() {
	s.server.Shutdown()
	s.server.WaitForShutdown()
	_ = os.RemoveAll(s.dir)
}

// fatalLog keeps why a server could not start, which it tells only its log.
type fatalLog struct{ failure atomic.Pointer[error] }

func (l *fatalLog) Fatalf(format string, args ...any) {
	l.failure.CompareAndSwap(nil, new(fmt.Errorf(format, args...)))
}

func (*fatalLog) Noticef(string, ...any) {}
func (*fatalLog) Warnf(string, ...any)   {}
func (*fatalLog) Errorf(string, ...any)  {}
func (*fatalLog) Debugf(string, ...any)  {}
func (*fatalLog) Tracef(string, ...any)  {}
