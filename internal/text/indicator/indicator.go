// Package indicator finds links, domains, mail addresses, IP addresses, telephone numbers, wallets, hashes and CVE
// ids in text, defanged or not. It never touches the network.
package indicator

import "strings"

// Kind says what an indicator is.
type Kind uint8

// The kinds of indicator. A host without a scheme is a URL when it has a path, and otherwise a Domain or an IP.
const (
	URL Kind = iota + 1
	Domain
	Email
	IP
	Phone
	Wallet
	Hash
	CVE
)

var kindNames = [...]string{"none", "url", "domain", "email", "ip", "phone", "wallet", "hash", "cve"}

func (k Kind) String() string { return kindNames[k] }

// Indicator is one thing found. Start and End count bytes, end exclusive.
type Indicator struct {
	Kind       Kind
	Start, End int
	// Value is refanged and otherwise as written: a URL stays undecoded and gains no scheme.
	Value string
	// Host is where a browser or mailer would go, decoded and in lower case. URL, Domain, Email and IP have one.
	Host string
	// Mangled is true for a link that is spelt so that a chat program follows it and a filter does not see it.
	Mangled bool
}

// Scan returns the indicators of text in order. They never overlap, and the time is linear in the length of text.
func Scan(text string) []Indicator {
	s := scanner{text: text}
	var found []Indicator
	for at := 0; at < len(text); {
		var next Indicator
		end := wordEnd(text, at)
		if end > at {
			if isPlainWord(text, at, end) {
				at = end + 1
				continue
			}
			next = s.atWord(at, end)
		} else {
			next = s.atMark(at)
			end = at + runeSize(text, at)
		}
		if next.Kind != 0 {
			found = append(found, next)
			end = next.End
		}
		at = end
	}
	return found
}

// scanner holds what one pass has learnt so far.
type scanner struct {
	text string
	// namesEnd is the end of the last dotted name that was tried, so that none is read twice.
	namesEnd int
}

// isPlainWord tells a short word that a space and a lower-case word follow, which is most of any text.
func isPlainWord(text string, start, end int) bool {
	return end-start < len("CVE-2000-0000") && end+1 < len(text) && text[end] == ' ' && isLower(text[end+1]) &&
		isLetter(text[start])
}

func (s *scanner) atWord(start, end int) Indicator {
	if found := schemeURL(s.text, start, end); found.Kind != 0 {
		return found
	}
	if start >= s.namesEnd {
		if found := s.name(start, end); found.Kind != 0 {
			return found
		}
	}
	if found := token(s.text, start, end); found.Kind != 0 {
		return found
	}
	if found := ipv6(s.text, start, end); found.Kind != 0 {
		return found
	}
	if isDigit(s.text[start]) {
		return phone(s.text, start)
	}
	return Indicator{}
}

func (s *scanner) atMark(at int) Indicator {
	switch s.text[at] {
	case '<':
		return wrappedURL(s.text, at+1, '<', '>')
	case '(':
		if at > 0 && s.text[at-1] == ']' {
			return wrappedURL(s.text, at+1, '(', ')')
		}
		return phone(s.text, at)
	case '+':
		return phone(s.text, at)
	}
	return Indicator{}
}

// Defang rewrites the links, domains and addresses in text so that no terminal or mail program makes them clickable.
func Defang(text string) string {
	var out strings.Builder
	done := 0
	for _, found := range Scan(text) {
		if found.Host != "" {
			out.WriteString(text[done:found.Start])
			out.WriteString(DefangValue(found.Value))
			done = found.End
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

var defanger = strings.NewReplacer(".", "[.]", "http:", "hxxp:", "https:", "hxxps:", "ftp:", "fxp:", "ftps:", "fxps:")

// DefangValue defangs a string that is known to be a link, host or address, even one that Scan would pass over.
func DefangValue(value string) string { return defanger.Replace(value) }
