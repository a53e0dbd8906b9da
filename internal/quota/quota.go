// Package quota bounds what visitors take up, in all and from one address.
package quota

import (
	"net/http"
	"net/netip"
	"sync"

	"github.com/botarena/botarena/internal/refusal"
)

// Quota bounds how many there are of something, and lets one address have half.
type Quota struct {
	// What is the plural of the thing counted.
	What  string
	Limit int

	mu    sync.Mutex
	total int
	held  map[netip.Prefix]int
}

// Take counts one against the sender of a request, until release is first called.
func (q *Quota) Take(r *http.Request) (release func(), err error) {
	from, share := Network(r), (q.Limit+1)/2
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.total >= q.Limit:
		return nil, refusal.New(http.StatusServiceUnavailable, "", "the server has its limit of %d %s; try again later", q.Limit, q.What)
	case q.held[from] >= share:
		return nil, refusal.New(http.StatusTooManyRequests, "", "your address has its limit of %d %s; leave some and try again", share, q.What)
	case q.held == nil:
		q.held = map[netip.Prefix]int{}
	}
	q.total++
	q.held[from]++
	return sync.OnceFunc(func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.total--
		q.held[from]--
		if q.held[from] == 0 {
			delete(q.held, from)
		}
	}), nil
}

// Network returns what a request's sender counts as in limits: an IPv4 address whole, and
// of an IPv6 address the part that its owner cannot choose.
func Network(r *http.Request) netip.Prefix {
	parsed, _ := netip.ParseAddrPort(r.RemoteAddr)
	address := parsed.Addr().Unmap()
	prefix, _ := address.Prefix(min(address.BitLen(), 64))
	return prefix
}
