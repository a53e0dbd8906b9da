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
	"github.com/botarena/botarena/arena/socket"
	"github.com/botarena/botarena/runner/config"
)

// DefaultListen is where bots connect unless another address is given.
const DefaultListen = "127.0.0.1:7070"

// personWait is the least time that a match waits for an absent person.
const personWait = 10 * time.Minute

// invite opens the run on its host, and lets in the bots that connect to us and the people.
func (r *roster) invite(secret []byte) (invitations []Invited, err error) {
	if r.options.Host != nil {
		if err := r.options.Host.Open(r.plan); err != nil {
			return nil, err
		}
	}
	for i, bot := range r.plan.Bots {
		if !bot.Connect && !bot.Human {
			continue
		}
		if r.options.Host == nil {
			if r.ownHost, err = listenForBots(r.options.Listen); err != nil {
				return nil, err
			}
			r.options.Host = r.ownHost
		}
		wait := r.plan.Limits.Connect
		if bot.Human {
			wait = max(wait, personWait)
		}
		url, guest, err := r.options.Host.Invite(Invitation{
			Plan: r.plan, Bot: bot, Token: token(secret, r.plan.Name, bot.Name), Wait: wait,
			OnChange: func(connected bool) { r.options.Notify(Presence{Bot: bot.Name, Connected: connected}) },
		})
		if err != nil {
			return nil, err
		}
		r.remote[i], invitations = guest, append(invitations, Invited{Bot: bot.Name, URL: url, Wait: wait})
	}
	return invitations, nil
}

// Farewell returns the WebSocket close code and the reason for those who were at a run that has ended.
func Farewell(finished bool) (code int, reason string) {
	if finished {
		return socket.CloseFinished, "the tournament is over"
	}
	return socket.CloseStopping, "the tournament was stopped"
}

func (r *roster) dismissRemote(finished bool) {
	code, reason := Farewell(finished)
	var leaving sync.WaitGroup
	for _, guest := range r.remote {
		if guest != nil {
			leaving.Go(func() { guest.Dismiss(code, reason) })
		}
	}
	leaving.Wait()
	if r.options.Host != nil {
		r.options.Host.Close(r.plan, finished)
	}
}

// botHost is the host of a run that was given none. It lets bots in, and shows nothing.
type botHost struct {
	address string
	gate    socket.Gate
	server  http.Server
	serving sync.WaitGroup
}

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

func listenForBots(address string) (*botHost, error) {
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
