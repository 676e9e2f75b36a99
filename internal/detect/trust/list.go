package trust

import (
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/text/indicator"
)

// nationalDigits is how many last digits a number has in common whether or not it is written with its country's code.
const nationalDigits = 9

// List holds accounts, domains, links, IP addresses and ranges, telephone numbers and wallets. Its zero value is empty.
type List struct {
	names, tails map[string]bool
	ranges       map[netip.Prefix]bool
	// lengths are those of the ranges' prefixes.
	lengths []int
}

// Add puts one entry on the list. Its form tells its kind, and it may be defanged.
func (l *List) Add(entry string) error {
	if l.names == nil {
		l.names, l.tails, l.ranges = map[string]bool{}, map[string]bool{}, map[netip.Prefix]bool{}
	}
	entry = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(entry), "*"), ".")
	plain := strings.ReplaceAll(entry, "[.]", ".")
	if address, err := netip.ParseAddr(plain); err == nil {
		plain = netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen()).String()
	}
	before, _, slashed := strings.Cut(plain, "/")
	if _, err := netip.ParseAddr(before); err == nil && slashed && strings.Trim(plain[len(before):], "/0123456789") == "" {
		prefix, err := netip.ParsePrefix(plain)
		if err != nil {
			return fmt.Errorf("%q is not an IP range", entry)
		}
		if l.ranges[prefix.Masked()] = true; !slices.Contains(l.lengths, prefix.Bits()) {
			l.lengths = append(l.lengths, prefix.Bits())
		}
		return nil
	}
	name := social.Account(plain)
	if found := indicator.Scan(entry); len(found) == 1 && found[0].Start == 0 && found[0].Host != "" && found[0].Kind != indicator.Email {
		if name = Page(found[0]); name == found[0].Host && found[0].Kind == indicator.URL {
			return l.Add(name)
		}
	}
	if name == "" || strings.ContainsAny(name, "*,;") {
		return fmt.Errorf("%q is not one account, domain, link, address, number or wallet", entry)
	}
	if l.names[name] = true; social.IsNumber(entry) {
		l.tails[tail(name)] = true
	}
	return nil
}

// AddFile adds a file's entries, one a line. A # starts a comment.
func (l *List) AddFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("list: %w", err)
	}
	defer file.Close()
	content, err := labelled.Unpack(path, file)
	if err != nil {
		return err
	}
	return labelled.Lines(path, content, func(_ int, line []byte) error {
		entry, _, _ := strings.Cut(" "+strings.ReplaceAll(string(line), "\t", " "), " #")
		if strings.TrimSpace(entry) == "" {
			return nil
		}
		return l.Add(entry)
	})
}

func tail(digits string) string { return digits[max(len(digits)-nationalDigits, 0):] }

// Page returns a link's host and path in lower case, without its scheme, port, query and closing slash.
func Page(found indicator.Indicator) string {
	rest := found.Value
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	if _, after, schemed := strings.Cut(rest, "://"); schemed {
		rest = after
	}
	if start := strings.IndexByte(rest, '/'); start >= 0 {
		return found.Host + strings.ToLower(strings.TrimRight(rest[start:], "/"))
	}
	return found.Host
}

func (l *List) isEmpty() bool { return l.names == nil }

// hasAccount takes an account as social.Account spells it. An address is also listed by its domain.
func (l *List) hasAccount(account string) bool {
	return l.names[account] || l.hasHost(HostOf(account))
}

// hasNumber also finds a telephone number that is written with or without its country's code.
func (l *List) hasNumber(account string) bool {
	return len(l.tails) > 0 && social.IsNumber(account) && l.tails[tail(account)]
}

func (l *List) hasHost(host string) bool {
	if len(l.ranges) > 0 {
		if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
			return slices.ContainsFunc(l.lengths, func(bits int) bool {
				prefix, err := address.Unmap().Prefix(bits)
				return err == nil && l.ranges[prefix]
			})
		}
	}
	return within(host, l.names)
}

func (l *List) hasIndicator(found indicator.Indicator) bool {
	switch found.Kind {
	case indicator.URL:
		return l.hasHost(found.Host) || l.names[Page(found)]
	case indicator.Domain, indicator.IP:
		return l.hasHost(found.Host)
	}
	account := social.Account(found.Value)
	return l.hasAccount(account) || found.Kind == indicator.Phone && l.hasNumber(account)
}

// longestHost is the limit of DNS. Reading no more of a host keeps the walk over its parents short.
const longestHost = 253

// within reports whether a host is one of the domains or lies under one.
func within(host string, domains map[string]bool) bool {
	for host = host[max(len(host)-longestHost, 0):]; strings.Contains(host, "."); _, host, _ = strings.Cut(host, ".") {
		if domains[host] {
			return true
		}
	}
	return false
}

// HostOf returns the domain of a mail address, or "" for another kind of account.
func HostOf(account string) string {
	if at := strings.LastIndexByte(account, '@'); at > 0 {
		return strings.TrimSuffix(account[at+1:], ".")
	}
	return ""
}
