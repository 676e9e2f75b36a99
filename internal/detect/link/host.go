package link

import (
	"net/netip"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/wary/wary/internal/text/indicator"
)

// trait is a set of facts about a host.
type trait uint16

const (
	known      trait = 1 << iota // a well-known organisation's domain
	listed                       // a real organisation's, though that proves little about a page on it
	platform                     // anyone can post there
	subdomains                   // anyone can have a subdomain there
	files                        // anyone can publish a file or a form there
	shortener
	messenger
	tracker // a mailing service's or a mail filter's redirector
	freeMail
	cheap    // under a top-level domain that throwaway sites favour
	reserved // for examples and tests (RFC 2606)
	address  // an IP address
	local    // reachable only from inside a network
)

// maxHost is the longest name that DNS can carry.
const maxHost = 253

// host is what the tables know of a host.
type host struct {
	// name is in Unicode, and site is its registrable part.
	name, site string
	// owned is the part of name that an unknown owner chose, without the suffix. It is empty for any other host.
	owned  string
	traits trait
	brand  *brand
}

func (h host) is(anyOf trait) bool { return h.traits&anyOf != 0 }

// isEstablished is true for a real organisation's domain that is no mere conduit.
func (h host) isEstablished() bool {
	return h.is(known|listed|platform) && !h.is(subdomains|files|shortener|messenger)
}

// isOwnSite is true when only a well-known organisation can publish on the host.
func (h host) isOwnSite() bool {
	return h.is(known) && h.isEstablished() && !h.is(platform|tracker|freeMail)
}

// String returns the name defanged, for a sentence.
func (h host) String() string {
	const longest = 80
	if len(h.name) > longest {
		return "…" + indicator.DefangValue(strings.ToValidUTF8(h.name[len(h.name)-longest:], ""))
	}
	return indicator.DefangValue(h.name)
}

func lookUp(name string) host {
	name = name[max(0, len(name)-maxHost):]
	h := host{name: name, site: name}
	if isNumeric(name) || strings.Contains(name, ":") {
		h.traits = address
		if ip, err := netip.ParseAddr(name); err == nil && (!ip.IsGlobalUnicast() || ip.IsPrivate()) || len(name) < len("1.1.1.1") {
			h.traits = local
		}
		return h
	}
	if strings.Contains(name, "xn--") {
		if unicode, err := idna.Punycode.ToUnicode(name); err == nil {
			h.name = unicode
		}
	}
	suffix, icann := publicsuffix.PublicSuffix(h.name)
	if !icann && strings.Contains(suffix, ".") && suffix != strings.TrimPrefix(h.name, "www.") {
		h.traits = subdomains // The list's private section names services that hand out subdomains.
	}
	t := hosts()
	for rest, more := h.name, true; more; _, rest, more = strings.Cut(rest, ".") {
		entry := t[rest]
		if entry.traits&subdomains != 0 && rest == strings.TrimPrefix(h.name, "www.") {
			entry.traits = entry.traits&^subdomains | platform // The service's own site.
		} else if entry.traits&subdomains != 0 && len(rest) > len(suffix) {
			suffix = rest
		}
		h.traits |= entry.traits
		if h.brand == nil {
			h.brand = entry.brand
		}
	}
	front, ok := strings.CutSuffix(h.name, "."+suffix)
	if !ok {
		if !strings.Contains(h.name, ".") {
			h.traits |= local
		}
		return h
	}
	label := front[strings.LastIndexByte(front, '.')+1:]
	h.site = label + "." + suffix
	if b := brands().byWord[label]; h.traits == 0 && b != nil && isNational(suffix) && len(label) > 2 {
		h.brand, h.traits = b, listed // Brands hold their name in most countries, and no list has them all.
	}
	if h.is(subdomains) || !h.is(known|listed|platform|files|shortener|messenger|tracker|freeMail|local) {
		h.owned = strings.TrimPrefix(front, "www.")
	}
	return h
}

// isNational tells a country's suffix, unless it is widely sold abroad or is a near miss of "com".
func isNational(suffix string) bool {
	country := suffix[strings.LastIndexByte(suffix, '.')+1:]
	switch country {
	case "co", "om", "me", "io", "ai", "gg", "ly", "to", "tv", "us", "ru", "cn", "vc", "im", "la", "st", "sh":
		return false
	}
	return len(country) == 2
}

// isNumeric tells a host that a browser reads as IPv4: its last label is a decimal or hexadecimal number.
func isNumeric(name string) bool {
	last := name[strings.LastIndexByte(name, '.')+1:]
	if hex, ok := strings.CutPrefix(last, "0x"); ok {
		return strings.Trim(hex, "0123456789abcdef") == ""
	}
	return last != "" && strings.TrimLeft(last, "0123456789") == ""
}

func isASCII(s string) bool { return utf8.RuneCountInString(s) == len(s) }

// looksLikeTracker tells the subdomains that senders point at their mailing service.
func looksLikeTracker(h host) bool {
	if h.name == h.site || h.is(subdomains|cheap) {
		return false
	}
	first, _, _ := strings.Cut(h.name, ".")
	switch strings.TrimRight(first, "0123456789") {
	case "click", "clicks", "clk", "link", "links", "lnk", "ablink", "elink", "track", "tracking", "trk", "t", "r", "e", "l", "em",
		"email", "mail", "go", "url", "news", "newsletter", "info", "view", "redirect":
		return true
	}
	return false
}
