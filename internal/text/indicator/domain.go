package indicator

import (
	"strings"
	"sync"

	"golang.org/x/net/publicsuffix"
)

// ending says how far a last word proves that a dotted name is a domain, and not prose, code or a file.
type ending uint8

const (
	noEnding     ending = iota // not a top-level domain
	fileEnding                 // also a file extension
	wordEnding                 // also a word, or rarely seen
	likelyEnding               // also a word, but a favourite of throwaway sites
	plainEnding                // seldom anything else
)

var endings = sync.OnceValue(func() map[string]ending {
	table := map[string]ending{}
	for kind, list := range map[ending]string{
		fileEnding: "py sh md rs zip mov java ps pm mk am so la properties map tf pub run build data",
		likelyEnding: "top shop online site live club vip app link click store website tech space fun life world work cloud " +
			"pro dev win bid loan help support services digital today gift buzz bond lol one page test cc pl ml me us in ai",
		plainEnding: "com net org edu gov mil info biz io co xyz icu cfd sbs cyou mobi onion example invalid uk de fr nl ru cn jp " +
			"br au ca eu ch cz dk fi gg gr hk hu ie kr ly mx nz ph pk pt pw ro sg tk tv tw ua vn za cf gq ws ng ke рф",
	} {
		for name := range strings.FieldsSeq(list) {
			table[name] = kind
		}
	}
	return table
})

func endingOf(word string) ending {
	const longest = 30
	if len(word) < 2 || len(word) > longest || isDigit(word[0]) {
		return noEnding
	}
	word = foldHost(strings.TrimSuffix(word, "]"))
	if kind, ok := endings()[word]; ok {
		return kind
	}
	if _, icann := publicsuffix.PublicSuffix("a." + word); icann {
		return wordEnding
	}
	return noEnding
}

func isCapitalised(word string) bool {
	return isUpper(word[0]) && (len(word) == 1 || isLower(word[1]))
}

// dropNextSentence cuts "example.com.Please" after "com".
func dropNextSentence(text string, d dotted) dotted {
	last := text[d.last:d.end]
	if d.words < 3 || d.defanged || !isCapitalised(last) || endingOf(last) == plainEnding {
		return d
	}
	shorter := readDotted(text[:d.beforeLast], d.start, wordEnd(text, d.start))
	if endingOf(text[shorter.last:shorter.end]) == plainEnding {
		return shorter
	}
	return d
}

// asDomain decides whether a dotted name without a scheme is a domain.
func asDomain(text string, d dotted) (dotted, bool) {
	const longestName = 4 * 253 // Room for defanged dots.
	if d.end-d.start > longestName {
		return d, false
	}
	d = dropNextSentence(text, d)
	last := text[d.last:d.end]
	kind := endingOf(last)
	switch {
	case kind == noEnding:
		return d, false
	case d.defanged && text[d.beforeLast] < 0x80, hasPrefixFold(text[d.start:], "www.") && d.words > 2:
		return d, true
	case isCode(text, d):
		return d, false
	case byteAt(text, d.end) == '/' && isAlnum(byteAt(text, d.end+1)):
		return d, kind > wordEnding || !isCapitalised(last) && !isDigit(text[d.beforeLast-1]) || d.words > 2 || hasHostShape(text[d.start:d.beforeLast])
	case kind == plainEnding:
		name := text[d.start:d.beforeLast]
		return d, strings.EqualFold(last, "com") || !isCapitalised(last) && len(name) > 1 && !all(name, isDigit)
	case kind == fileEnding || isCapitalised(last):
		return d, false
	}
	return d, wordEndsDomain(strings.ToLower(text[d.start:d.end]), kind)
}

// wordEndsDomain decides for a name whose ending is also a word.
func wordEndsDomain(name string, kind ending) bool {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return false
	}
	if suffix, icann := publicsuffix.PublicSuffix(name); icann && strings.Contains(suffix, ".") && suffix != name {
		return true
	}
	front := name[:dot]
	if kind == likelyEnding {
		// Two-letter words start too many sentences for a long word before them to be enough.
		return hasHostShape(front) || len(name)-dot > 3 && len(front) >= 9
	}
	return len(front) >= 10 && strings.Contains(front, "-") && hasHostShape(front)
}

// hasHostShape tells a name that is no ordinary word: it has a hyphen, a digit after a letter, or several dots.
func hasHostShape(name string) bool {
	letters := 0
	for i := range len(name) {
		if isLetter(name[i]) {
			letters++
		}
	}
	return letters >= 4 && (strings.ContainsAny(name, "-0123456789") && !isDigit(name[0]) || strings.Count(name, ".") > 1)
}

// isCode tells calls, assignments, package paths and members of well-known objects.
func isCode(text string, d dotted) bool {
	name := text[d.start:d.end]
	after := byteAt(text, d.end)
	if after == '(' && !hasPrefixFold(text[d.end+1:], "http") || after == '=' || byteAt(text, d.start-1) == '\\' ||
		strings.Contains(name, "_") {
		return true
	}
	first, rest, _ := strings.Cut(strings.ToLower(name), ".")
	switch first {
	case "com", "org", "net", "java", "javax", "this", "self", "console", "system", "window", "document", "os", "sys":
		return rest != "com"
	case "asp", "vb", "ado":
		return rest == "net"
	case "log", "logger", "logging":
		return rest == "info"
	}
	return false
}
