package ops

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the networks whose word on a visitor's address is taken.
type Proxies []netip.Prefix

// ParseProxies reads addresses and networks, such as 127.0.0.1 and 10.0.0.0/8.
func ParseProxies(texts []string) (proxies Proxies, err error) {
	for _, text := range texts {
		network, err := netip.ParsePrefix(text)
		if address, plain := netip.ParseAddr(text); plain == nil {
			network, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("a proxy is an address or a network, such as 127.0.0.1 or 10.0.0.0/8, not %q", text)
		}
		proxies = append(proxies, network)
	}
	return proxies, nil
}

func (p Proxies) trust(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(address.Unmap()) })
}

// Handler gives next the visitor's address as RemoteAddr: the last in X-Forwarded-For that
// is no proxy's. Whatever comes before that, the visitor may have written.
func (p Proxies) Handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		peer, _ := netip.ParseAddrPort(r.RemoteAddr)
		if visitor := peer.Addr(); p.trust(visitor) {
			for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
				before, err := netip.ParseAddr(strings.TrimSpace(hop))
				if err != nil || !p.trust(visitor) {
					break
				}
				visitor = before
			}
			r = r.WithContext(r.Context())
			r.RemoteAddr = netip.AddrPortFrom(visitor, peer.Port()).String()
		}
		next.ServeHTTP(w, r)
	})
}
