package fetch

import (
	"fmt"
	"net/netip"
	"slices"
	"syscall"
)

var (
	sharedNetwork = netip.MustParsePrefix("100.64.0.0/10")
	globalIPv6    = netip.MustParsePrefix("2000::/3")
	nat64         = netip.MustParsePrefix("64:ff9b::/96")
	// special holds the ranges that IANA keeps from the public, beyond those that netip knows.
	special = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("192.0.0.0/24"), netip.MustParsePrefix("192.0.2.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("198.51.100.0/24"), netip.MustParsePrefix("203.0.113.0/24"),
		netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("2001::/23"), netip.MustParsePrefix("2001:db8::/32"),
		netip.MustParsePrefix("2002::/16"),
	}
)

// control runs on the resolved address of every connection, so neither DNS nor a redirect can get round it.
func (p Policy) control(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	if !p.allows(target.Addr()) {
		return fmt.Errorf("%s is %w", target.Addr(), ErrPrivate)
	}
	return nil
}

func (p Policy) allows(ip netip.Addr) bool {
	if ip = ip.Unmap().WithZone(""); nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	if ip.IsLoopback() || ip.IsPrivate() || sharedNetwork.Contains(ip) {
		return p.AllowPrivate
	}
	return ip.IsGlobalUnicast() && (ip.Is4() || globalIPv6.Contains(ip)) &&
		!slices.ContainsFunc(special, func(network netip.Prefix) bool { return network.Contains(ip) })
}
