package gazetteer

import (
	_ "embed"
	"net/netip"
	"strings"
	"sync"

	"golang.org/x/net/publicsuffix"
)

//go:embed tables/hosts.txt
var hostTable string

// These turn up in reports as references, as resolvers and as mail providers.
const citedHosts = "mitre.org nist.gov cisa.gov cve.org virustotal.com wikipedia.org w3.org gmail.com outlook.com hotmail.com yahoo.com " +
	"protonmail.com proton.me t.me wa.me windows.com googleapis.com 8.8.8.8 8.8.4.4 1.1.1.1 9.9.9.9"

var hosts = sync.OnceValue(func() map[string]string {
	kinds := make(map[string]string)
	for line := range strings.Lines(hostTable) {
		host, kind, _ := strings.Cut(strings.TrimSpace(line), " ")
		kinds[host] = kind
	}
	for host := range strings.FieldsSeq(citedHosts) {
		kinds[host] = "known"
	}
	return kinds
})

// Blockable reports whether a whole host, and a page on it, can be blocked without harming a well-known service or a
// private network.
func Blockable(host string) (whole, page bool) {
	host = strings.TrimPrefix(strings.ToLower(host), "www.")
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		public := address.IsGlobalUnicast() && !address.IsPrivate() && hosts()[host] == ""
		return public, public
	}
	if suffix, _ := publicsuffix.PublicSuffix(host); suffix == host {
		return false, true
	}
	for parent := host; parent != ""; _, parent, _ = strings.Cut(parent, ".") {
		switch hosts()[parent] {
		case "known":
			return false, false
		case "pages":
			return false, true
		case "subdomains":
			return parent != host, true
		}
	}
	return true, true
}
