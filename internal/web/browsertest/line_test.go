package browsertest

import (
	"context"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// line is a way to a site over loopback that has a delay, and can be cut.
type line struct {
	url    string
	oneWay time.Duration

	mu sync.Mutex
	// Connections last until up is done.
	up      context.Context
	takeOut context.CancelFunc
	// stalled makes the line swallow all that it is sent, and close nothing.
	stalled atomic.Bool
}

func newLine(t testing.TB, s *site, roundTrip time.Duration) *line {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	target := s.server.Listener.Addr().String()
	l := &line{url: strings.Replace(s.url, target, listener.Addr().String(), 1), oneWay: roundTrip / 2}
	l.mend()
	t.Cleanup(func() {
		listener.Close()
		l.cut()
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			l.connect(near, target)
		}
	}()
	return l
}

func (l *line) cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.takeOut()
}

func (l *line) mend() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.up, l.takeOut = context.WithCancel(context.Background())
}

func (l *line) connect(near net.Conn, target string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	far, err := new(net.Dialer).DialContext(l.up, "tcp", target)
	if err != nil {
		near.Close()
		return
	}
	context.AfterFunc(l.up, func() {
		near.Close()
		far.Close()
	})
	go l.carry(far, near)
	go l.carry(near, far)
}

func (l *line) carry(to, from net.Conn) {
	type packet struct {
		due  time.Time
		data []byte
	}
	inFlight := make(chan packet, 1024)
	defer close(inFlight)
	go func() {
		defer to.Close()
		for p := range inFlight {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // the other direction notices a closed connection
		}
	}()
	for lost := false; ; {
		data := make([]byte, 16<<10)
		n, err := from.Read(data)
		if err != nil {
			return
		}
		if lost = lost || l.stalled.Load(); !lost {
			inFlight <- packet{time.Now().Add(l.oneWay), data[:n]}
		}
	}
}
