package runner

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/botarena/botarena/arena/socket"
	"github.com/botarena/botarena/runner/config"
)

// DefaultListen is where bots connect unless another address is given.
const DefaultListen = "127.0.0.1:7070"

// invite starts to listen for the bots that connect to us, if there are any.
func (r *roster) invite(secret []byte) ([]Invited, error) {
	if !slices.ContainsFunc(r.plan.Bots, func(bot config.Bot) bool { return bot.Connect }) {
		return nil, nil
	}
	listener, err := net.Listen("tcp", cmp.Or(r.options.Listen, DefaultListen))
	if err != nil && r.options.Listen == "" {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, err
	}
	var gate socket.Gate
	var invitations []Invited
	for i, bot := range r.plan.Bots {
		if !bot.Connect {
			continue
		}
		token, wait := token(secret, r.plan.Name, bot.Name), r.plan.Limits.Connect
		r.remote[i] = gate.Expect(token, wait, func(connected bool) {
			r.options.Notify(Presence{Bot: bot.Name, Connected: connected})
		})
		invitations = append(invitations, Invited{Bot: bot.Name, Wait: wait, URL: fmt.Sprintf("ws://%s/bot/%s", reachableAt(listener), token)})
	}
	routes := http.NewServeMux()
	routes.Handle("GET /bot/{token}", &gate)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) })
	r.stopListening = func() {
		_ = server.Close()
		serving.Wait()
	}
	return invitations, nil
}

// reachableAt returns the listener's address, with this machine's name in place of "any".
func reachableAt(listener net.Listener) string {
	address := listener.Addr().(*net.TCPAddr)
	if host, err := os.Hostname(); err == nil && address.IP.IsUnspecified() {
		return net.JoinHostPort(host, fmt.Sprint(address.Port))
	}
	return address.String()
}

func (r *roster) dismissRemote(finished bool) {
	if r.stopListening == nil {
		return
	}
	r.stopListening()
	code, reason := socket.CloseStopping, "the tournament was stopped"
	if finished {
		code, reason = socket.CloseFinished, "the tournament is over"
	}
	var leaving sync.WaitGroup
	for _, bot := range r.remote {
		if bot != nil {
			leaving.Go(func() { bot.Dismiss(code, reason) })
		}
	}
	leaving.Wait()
}
