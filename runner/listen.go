package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/runner/config"
)

// DefaultListen is where bots connect unless another address is given.
const DefaultListen = "127.0.0.1:7070"

// Listen listens at an address or, if that is empty, at [DefaultListen] or any free port.
// It also returns the address as others should dial it.
func Listen(address string) (listener net.Listener, reachableAt string, err error) {
	listener, err = net.Listen("tcp", cmp.Or(address, DefaultListen))
	if err != nil && address == "" {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, "", err
	}
	bound := listener.Addr().(*net.TCPAddr)
	if host, err := os.Hostname(); err == nil && bound.IP.IsUnspecified() {
		return listener, net.JoinHostPort(host, fmt.Sprint(bound.Port)), nil
	}
	return listener, bound.String(), nil
}

// botHost is the host of a run that was given none. It lets bots in, and shows nothing.
type botHost struct {
	address string
	gate    socket.Gate
	server  http.Server
	serving sync.WaitGroup
}

func listenForBots(address string) (Host, error) {
	listener, reachableAt, err := Listen(address)
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	h := &botHost{address: reachableAt, server: http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}}
	routes.Handle("GET /bot/{token}", &h.gate)
	h.serving.Go(func() { _ = h.server.Serve(listener) })
	return h, nil
}

func (*botHost) Open(*config.Plan) error { return nil }

func (h *botHost) Invite(invitation Invitation) (string, Guest, error) {
	if invitation.Bot.Human {
		return "", nil, errors.New("a person needs the site to play on; set Options.Host")
	}
	return "ws://" + h.address + "/bot/" + invitation.Token, h.gate.Expect(invitation.Token, invitation.Wait, invitation.OnChange), nil
}

func (*botHost) Stage(context.Context, *config.Plan, []int, *arena.Match) (func(*arena.Result), error) {
	return func(*arena.Result) {}, nil
}

func (h *botHost) Close(*config.Plan, bool) {
	_ = h.server.Close()
	h.serving.Wait()
}
