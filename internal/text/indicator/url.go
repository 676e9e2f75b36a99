package indicator

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

var schemes = [...]struct{ spelt, meant string }{
	{"https", "https"}, {"http", "http"}, {"hxxps", "https"}, {"hxxp", "http"},
	{"ftps", "ftps"}, {"ftp", "ftp"}, {"fxps", "ftps"}, {"fxp", "ftp"},
}

// findScheme finds a scheme that ends a word, even one glued to the word before. It returns the scheme, where it
// starts and where the host starts, which is 0 when there is no scheme.
func findScheme(text string, start, end int) (scheme string, from, host int) {
	next := byteAt(text, end)
	marked := next == ':' || next == '[' || next == '%'
	if !marked && (end-start < len("http__a") || text[start]|0x20 != 'h') {
		return "", 0, 0
	}
	for _, s := range schemes {
		from = end - len(s.spelt)
		if marked && from >= start && strings.EqualFold(text[from:end], s.spelt) {
			if size := separatorSize(text[end:]); size > 0 {
				return s.meant, from, end + size
			}
		}
		if word := text[start:end]; hasPrefixFold(word, s.spelt) && strings.HasPrefix(word[len(s.spelt):], "__") {
			return s.meant, start, start + len(s.spelt) + 2
		}
	}
	return "", 0, 0
}

// separatorSize measures "://" as it is defanged, encoded or mangled. Browsers take any run of either slash.
func separatorSize(s string) int {
	for _, colon := range [...]string{":", "[://]", "[:]", "%3A%2F%2F"} {
		if hasPrefixFold(s, colon) {
			return runEnd(s, len(colon), func(c byte) bool { return c == '/' || c == '\\' })
		}
	}
	return 0
}

func schemeURL(text string, start, end int) Indicator {
	scheme, from, at := findScheme(text, start, end)
	if at == 0 {
		return Indicator{}
	}
	if text[at-1]|0x20 == 'f' {
		return encodedURL(text, from, at)
	}
	spaced := byteAt(text, at) == ' ' && text[at-1] == '/'
	if spaced {
		at++
	}
	authority, at := readAuthority(text, at, spaced)
	host := hostOf(authority)
	if host == "" || (spaced || !strings.ContainsAny(text[from:at], `/\`)) && !strings.Contains(host, ".") {
		return Indicator{}
	}
	pathStart := at
	if spaced && strings.HasPrefix(text[at:], " /") {
		pathStart++
	}
	path, pathEnd := readPath(text, pathStart)
	if path != "" {
		at = pathEnd
	}
	value := text[from:at]
	if len(value) != len(scheme)+3+len(authority)+len(path) || !strings.HasPrefix(value, scheme) ||
		!strings.HasPrefix(value[len(scheme):], "://") {
		value = scheme + "://" + authority + path
	}
	return Indicator{Kind: URL, Start: from, End: at, Value: value, Host: host}
}

// encodedURL reads a link that is percent-encoded as a whole.
func encodedURL(text string, from, at int) Indicator {
	end := runEnd(text, at, func(c byte) bool { return isAlnum(c) || strings.IndexByte("%.-_~/", c) >= 0 })
	raw := strings.TrimRight(text[from:end], ".")
	value, err := url.PathUnescape(raw)
	if err != nil {
		value = strings.Replace(raw, text[at-len("%3A%2F%2F"):at], "://", 1)
	}
	_, rest, _ := strings.Cut(value, "://")
	authority, _ := readAuthority(rest, 0, false)
	// An indicator is returned even without a host, since reading the run again would not be linear.
	return Indicator{Kind: URL, Start: from, End: from + len(raw), Value: value, Host: hostOf(authority)}
}

// readAuthority reads the user, host and port, and returns them refanged.
func readAuthority(text string, start int, spaced bool) (string, int) {
	hostStart := start + userinfoSize(text[start:])
	at := hostStart
	if byteAt(text, at) == '[' {
		if end := runEnd(text, at+1, func(c byte) bool { return isHex(c) || c == ':' || c == '.' }); byteAt(text, end) == ']' {
			end = portEnd(text, end+1)
			return text[start:end], end
		}
	}
	end := at
	for {
		next := labelEnd(text, at)
		if next == at {
			break
		}
		if strings.HasSuffix(text[end:at], "[.") && byteAt(text, next) == ']' {
			next++
		}
		label := text[at:next]
		end, at = next, next
		if spaced && strings.HasPrefix(text[at:], " .") {
			at++
		}
		size := dotSize(text[at:])
		if size == 0 || text[at] >= utf8.RuneSelf && at-len(label) > hostStart && endingOf(label) == plainEnding {
			break
		}
		at += size
	}
	if end == hostStart {
		return "", start
	}
	if d := readDotted(text[:end], hostStart, wordEnd(text, hostStart)); d.end == end && byteAt(text, end) != '/' {
		end = dropNextSentence(text, d).end
	}
	host := text[hostStart:end]
	if spaced {
		host = strings.ReplaceAll(host, " .", ".")
	}
	if byteAt(text, end) == '.' && byteAt(text, end+1) == '/' { // The root's dot.
		end++
	}
	port := portEnd(text, end)
	if hostStart == start && port == end {
		return refangDots(host), end
	}
	return refangMarks(text[start:hostStart]) + refangDots(host) + text[end:port], port
}

// userinfoSize measures what stands before the host, up to and with the last at sign.
func userinfoSize(s string) int {
	const longest = 2048
	size := 0
	for at := range min(len(s), longest) {
		switch c := s[at]; {
		case c == '@':
			size = at + 1
		case c <= ' ' || strings.IndexByte(`/\?#<>",`, c) >= 0:
			return size
		case c == ':' && strings.HasSuffix(strings.TrimSuffix(s[:at], "s"), "http"), c == '(' && byteAt(s, at-1) == ']':
			return size
		}
	}
	return size
}

// labelEnd is wordEnd for a host that follows a scheme, which may be percent-encoded or in any script.
func labelEnd(text string, start int) int {
	at := start
	for at < len(text) {
		if next := wordEnd(text, at); next > at {
			at = next
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case r == '%' && isHex(byteAt(text, at+1)) && isHex(byteAt(text, at+2)):
			at += 3
		case (r == '-' || r == '_') && byteAt(text, at+1) == '%',
			isInvisible(r) && (dotSize(text[at+size:]) > 0 || wordEnd(text, at+size) > at+size),
			isUnspaced(r) && unicode.IsLetter(r) && (at == start && !afterWideDot(text, at) || text[at-1] >= utf8.RuneSelf && at > start):
			at += size
		default:
			return at
		}
	}
	return at
}

func afterWideDot(text string, at int) bool { return byteAt(text, at-1) >= utf8.RuneSelf }

func portEnd(text string, at int) int {
	if byteAt(text, at) == ':' {
		if end := runEnd(text, at+1, isDigit); end > at+1 && end-at <= len(":65535") {
			return end
		}
	}
	return at
}

func hostOf(authority string) string {
	host := authority[strings.LastIndexByte(authority, '@')+1:]
	if inner, ok := strings.CutPrefix(host, "["); ok {
		host, _, _ = strings.Cut(inner, "]")
	} else {
		host, _, _ = strings.Cut(host, ":")
	}
	if decoded, err := url.PathUnescape(host); err == nil {
		host = decoded
	}
	return foldHost(host)
}

// withPath makes a link of a host that a path follows.
func withPath(text string, host Indicator) Indicator {
	port := portEnd(text, host.End)
	if mark := byteAt(text, port); mark == '#' || mark == '?' && byteAt(text, wordEnd(text, port+1)) != '=' {
		return host
	}
	path, end := readPath(text, port)
	if len(path) < 2 {
		return host
	}
	host.Kind, host.Value, host.End = URL, host.Value+text[host.End:port]+path, end
	return host
}

// readPath reads a path, query and fragment, without the punctuation of the sentence around them.
func readPath(text string, start int) (string, int) {
	if c := byteAt(text, start); c != '/' && c != '?' && c != '#' && bracketed(text[start:], '/', "") == 0 {
		return "", start
	}
	end, depth := start, 0
	for at := start; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch r {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth < 0 || endsPath(r, byteAt(text, at-1)) {
			break
		}
		at += size
		if !strings.ContainsRune(`.,;:!?'*~([{\#`, r) {
			end = at
		}
	}
	return refangMarks(text[start:end]), end
}

func endsPath(r rune, before byte) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || r == 0x7F || r == '<' || r == '>' || r == '"' || r == '`' || r == '|'
	}
	return !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsDigit(r) || isUnspaced(r) && isAlnum(before)
}

var refanger = strings.NewReplacer("[.]", ".", "(.)", ".", "{.}", ".", "[dot]", ".", "(dot)", ".", "[/]", "/", "[:]", ":", "[@]", "@")

func refangMarks(s string) string {
	if !strings.ContainsAny(s, "[({") {
		return s
	}
	return refanger.Replace(s)
}
