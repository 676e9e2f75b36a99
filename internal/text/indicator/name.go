package indicator

import (
	"net/netip"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// dotted is a run of words joined by dots.
type dotted struct {
	start, end int
	// last is where the last word starts, and beforeLast where the word before it ends.
	last, beforeLast int
	words            int
	// defanged is true when a dot is spelt otherwise than ".".
	defanged bool
}

// readDotted reads on from a word. It stops before a scheme, so that "see.https://" keeps its link.
func readDotted(text string, start, end int) dotted {
	d := dotted{start: start, end: end, last: start, words: 1}
	for {
		size := dotSize(text[d.end:])
		next := d.end + size
		if size == 0 {
			return d
		}
		nextEnd := wordEnd(text, next)
		if _, _, after := findScheme(text, next, nextEnd); nextEnd == next || after > 0 {
			return d
		}
		// An ideographic full stop after a whole host ends the sentence.
		if text[d.end] >= utf8.RuneSelf && d.words > 1 && endingOf(text[d.last:d.end]) == plainEnding {
			return d
		}
		if text[d.end:next] == "[." && byteAt(text, nextEnd) == ']' {
			nextEnd++
		}
		d.defanged = d.defanged || size > 1
		d.beforeLast, d.last, d.end = d.end, next, nextEnd
		d.words++
	}
}

// refangDots respells each dot of a dotted name.
func refangDots(name string) string {
	if all(name, func(c byte) bool { return isAlnum(c) || c == '.' || c == '-' }) {
		return name
	}
	var out strings.Builder
	for at := 0; at < len(name); {
		size := dotSize(name[at:])
		if size > 0 {
			out.WriteByte('.')
		} else if name[at] != ']' {
			out.WriteByte(name[at])
		}
		at += max(size, 1)
	}
	return out.String()
}

// foldHost maps a host as a browser does: wide and styled letters to plain ones, no invisible marks, lower case.
func foldHost(host string) string {
	if !all(host, func(c byte) bool { return c < utf8.RuneSelf }) {
		host = strings.Map(func(r rune) rune {
			switch {
			case isInvisible(r):
				return -1
			case r == '。':
				return '.'
			}
			return r
		}, norm.NFKC.String(host))
	}
	return strings.TrimRight(strings.ToLower(host), ".")
}

// name reads what starts with a word and has no scheme: a mail address, an IPv4 address, a domain or a link.
func (s *scanner) name(start, end int) Indicator {
	text := s.text
	d := readDotted(text, start, end)
	local := d.end
	for joins := byteAt(text, local); joins == '+' || joins == '\'' || joins == '='; joins = byteAt(text, local) {
		next := wordEnd(text, local+1)
		if next == local+1 || local-start > maxLocal {
			break
		}
		local = readDotted(text, local+1, next).end
	}
	s.namesEnd = d.end
	if found := email(text, start, local); found.Kind != 0 {
		return found
	}
	switch {
	case d.words == 1:
		return Indicator{}
	case d.words >= 4 && isDigit(text[start]) && isDigit(text[d.last]):
		return ipv4(text, d)
	}
	d, ok := asDomain(text, d)
	if !ok {
		return Indicator{}
	}
	value := refangDots(text[start:d.end])
	return withPath(text, Indicator{Kind: Domain, Start: start, End: d.end, Value: value, Host: foldHost(value)})
}

// maxLocal is the longest local part of a mail address (RFC 5321, 4.5.3.1.1).
const maxLocal = 64

func email(text string, start, localEnd int) Indicator {
	size := atSize(text[localEnd:])
	if size == 0 {
		return Indicator{}
	}
	hostStart := localEnd + size
	first := wordEnd(text, hostStart)
	if first == hostStart {
		return Indicator{}
	}
	d := dropNextSentence(text, readDotted(text, hostStart, first))
	// "Meet us AT example.com" names a site. A spaced sign makes an address only when the dots are spelt out too.
	spaced := text[localEnd] == ' ' && strings.IndexByte("[({", text[localEnd+1]) < 0
	if d.words < 2 || endingOf(text[d.last:d.end]) == noEnding || spaced && !d.defanged {
		return Indicator{}
	}
	local, host := refangDots(text[start:localEnd]), refangDots(text[hostStart:d.end])
	found := Indicator{Kind: Email, Start: start, End: d.end, Value: local + "@" + host, Host: foldHost(host)}
	if dot := strings.LastIndexByte(local, '.'); dot > 0 && endingOf(local[dot+1:]) == plainEnding {
		return withPath(text, found) // "bank.example@other.example/login" is a link.
	}
	return found
}

func ipv4(text string, d dotted) Indicator {
	if d.words == 5 { // netstat writes the port as a fifth number.
		d.end = d.beforeLast
	}
	value := refangDots(text[d.start:d.end])
	if _, err := netip.ParseAddr(value); err != nil || wordBefore(text, d.start, isVersionWord) {
		return Indicator{}
	}
	found := Indicator{Kind: IP, Start: d.start, End: d.end, Value: value, Host: value}
	if rest := text[d.end:]; byteAt(rest, 0) == '/' {
		if bits := wordEnd(rest, 1); bits <= len("/32") && all(rest[1:bits], isDigit) {
			return found // A network's size is no path.
		}
	}
	return withPath(text, found)
}

func isVersionWord(word string) bool {
	switch word {
	case "version", "ver", "v", "build", "release", "firmware", "section":
		return true
	}
	return false
}

func ipv6(text string, start, end int) Indicator {
	const longest = len("ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255")
	if end-start > 4 || byteAt(text, end) != ':' || byteAt(text, start-1) == ':' {
		return Indicator{}
	}
	end = runEnd(text[:min(len(text), start+longest+1)], start, func(c byte) bool { return isHex(c) || c == ':' || c == '.' })
	value := strings.TrimRight(text[start:end], ".")
	if !strings.HasSuffix(value, "::") {
		value = strings.TrimSuffix(value, ":")
	}
	// Without a digit or a third group it is code, such as "Face::add".
	if isAlnum(byteAt(text, end)) || strings.Count(value, ":") < 2 || len(value) < 7 || !strings.ContainsAny(value, "0123456789") {
		return Indicator{}
	}
	if _, err := netip.ParseAddr(value); err != nil {
		return Indicator{}
	}
	return Indicator{Kind: IP, Start: start, End: start + len(value), Value: value, Host: strings.ToLower(value)}
}

// wordBefore reports whether the word just before a position, in lower case, passes a test.
func wordBefore(text string, at int, is func(string) bool) bool {
	word, _ := previousWord(text, at)
	return is(word)
}

// previousWord returns the letters that stand a few marks before a position, in lower case, and where they start.
func previousWord(text string, at int) (string, int) {
	const longestGap, longestWord = 4, 16
	end := at
	for end > 0 && at-end < longestGap && !isAlnum(text[end-1]) {
		end--
	}
	start := end
	for start > 0 && end-start < longestWord && isLetter(text[start-1]) {
		start--
	}
	return strings.ToLower(text[start:end]), start
}
