package indicator

import (
	"net/url"
	"strings"
)

// longestWrapped bounds how far a closing bracket is looked for.
const longestWrapped = 2048

// wrappedURL reads a link between two brackets that is split over lines or mangled. Chat programs make a link of it, and
// filters do not. An ordinary link is left to the rest of the scanner.
func wrappedURL(text string, start int, opener, closer byte) Indicator {
	link, end := unwrap(text, start, opener, closer)
	scheme, rest, _ := strings.Cut(link, ":")
	if len(scheme) < 2 || len(scheme) > len("messenger") || runEnd(scheme, 0, isLetter) < len(scheme) {
		return Indicator{}
	}
	written := strings.TrimSpace(text[start:end])
	found := mangledTarget(rest)
	if found.Kind == 0 && len(link) < len(written) {
		if found = schemeURL(strings.ReplaceAll(link, `\`, "/"), 0, len(scheme)); found.Start > 0 || len(link)-found.End > 1 {
			return Indicator{}
		}
		found.Mangled = !strings.HasPrefix(written, scheme+":")
	}
	if found.Kind == 0 {
		return Indicator{}
	}
	found.Start, found.End = start, end
	return found
}

// unwrap joins the lines up to the closing bracket, without their quotation marks. It returns nothing when there is no
// such bracket, or a space comes first.
func unwrap(text string, start int, opener, closer byte) (link string, end int) {
	limit := min(len(text), start+longestWrapped)
	if next := strings.IndexByte(text[start:limit], opener); next >= 0 {
		limit = start + next
	}
	var joined []byte
	from := start
	for at := start; at < limit; at++ {
		switch text[at] {
		case '\n', '\r', '\t', ' ':
			next := runEnd(text[:limit], at, func(c byte) bool { return c <= ' ' })
			if !strings.ContainsAny(text[at:next], "\n\r\t") {
				return "", 0
			}
			joined = append(joined, text[from:at]...)
			// A mark at the start of a line quotes if the link's end is still to come.
			quoted := runEnd(text[:limit], next, func(c byte) bool { return c <= ' ' || c == '>' })
			if closer != '>' || closesLater(text[quoted:limit]) {
				next = quoted
			}
			from, at = next, next-1
		case closer:
			if from == start {
				return text[start:at], at
			}
			return strings.Map(dropInvisible, string(joined)+text[from:at]), at
		}
	}
	return "", 0
}

func closesLater(rest string) bool {
	word, _, found := strings.Cut(rest, ">")
	return found && !strings.Contains(strings.TrimSpace(word), " ")
}

// mangledTarget reads what follows a scheme when its host is percent-encoded or hides behind an empty or false user.
func mangledTarget(rest string) Indicator {
	decoy, address, hasDecoy := strings.Cut(rest, "@")
	hasDecoy = hasDecoy && decoy != "" && !strings.ContainsFunc(decoy, func(r rune) bool { return r < 0x80 && isAlnum(byte(r)) })
	if !hasDecoy {
		address = rest
	}
	address = strings.TrimLeft(strings.ReplaceAll(address, `\`, "/"), "/#@")
	host, _, _ := strings.Cut(address, "/")
	if !hasDecoy && (strings.Count(host, "%") < 3 || strings.ContainsAny(host, "@?")) {
		return Indicator{}
	}
	if decoded, err := url.PathUnescape(address); err == nil {
		address = strings.ToValidUTF8(decoded, "")
	}
	found := schemeURL("https://"+address, 0, len("https"))
	if found.Mangled = true; !hasDecoy && !strings.Contains(found.Host, ".") {
		return Indicator{}
	}
	return found
}

func dropInvisible(r rune) rune {
	if isInvisible(r) {
		return -1
	}
	return r
}
