package battlesnake

import (
	"errors"
	"net/netip"
	"slices"
	"syscall"
)

// errNotPublic is the refusal of an address that a stranger's URL may not lead to.
var errNotPublic = errors.New("its address is not a public one")

// globalIPv6 leaves out the forms that embed an IPv4 address, such as NAT64's.
var globalIPv6 = netip.MustParsePrefix("2000::/3")

// reserved are the special ranges that netip takes for global unicast.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),        // this network
	netip.MustParsePrefix("100.64.0.0/10"),    // shared by a carrier, and by some clouds
	netip.MustParsePrefix("168.63.129.16/32"), // Azure's host
	netip.MustParsePrefix("192.0.0.0/24"),     // protocol assignments
	netip.MustParsePrefix("192.0.2.0/24"),     // documentation
	netip.MustParsePrefix("192.88.99.0/24"),   // 6to4 relays
	netip.MustParsePrefix("198.18.0.0/15"),    // benchmarks
	netip.MustParsePrefix("198.51.100.0/24"),  // documentation
	netip.MustParsePrefix("203.0.113.0/24"),   // documentation
	netip.MustParsePrefix("240.0.0.0/4"),      // unassigned
	netip.MustParsePrefix("2001::/23"),        // protocol assignments, Teredo among them
	netip.MustParsePrefix("2001:db8::/32"),    // documentation
	netip.MustParsePrefix("2002::/16"),        // 6to4
	netip.MustParsePrefix("3fff::/20"),        // documentation
}

// isPublic says whether an address is on the open internet: not loopback, private,
// link-local, multicast or reserved.
func isPublic(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if !address.IsGlobalUnicast() || address.IsPrivate() || address.Is6() && !globalIPv6.Contains(address) {
		return false
	}
	return !slices.ContainsFunc(reserved, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

// refuseNonPublic is a dialer's Control. It sees the address that is about to be
// connected to, so a name that resolves anew gains nothing.
func refuseNonPublic(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !isPublic(to.Addr()) {
		return errNotPublic
	}
	return nil
}
