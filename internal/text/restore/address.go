package restore

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/wary/wary/internal/text/lexicon"
)

// addresses finds the links, mail addresses and file names of a text. It errs toward yes, and reads through disguises,
// because a missed address could be rewritten into the one that it imitates.
type addresses struct {
	text string
	// end and found describe the last stretch between spaces that was looked at.
	end   int
	found bool
}

// cover reports whether a position lies in an address. Positions must not decrease from call to call.
func (a *addresses) cover(at int) bool {
	if at >= a.end {
		inField := func(r rune) bool { return !unicode.IsSpace(r) }
		start := a.end + len(strings.TrimRightFunc(a.text[a.end:at], inField))
		a.end = skip(a.text, at, inField)
		a.found = isAddress(a.text[start:a.end])
	}
	return a.found
}

const dots = ".．。｡․"

func isAddress(field string) bool {
	if strings.Contains(field, "://") || strings.Contains(field, "[.]") || strings.Contains(field, "(.)") || strings.Contains(field, "[dot]") {
		return true
	}
	for {
		at := strings.IndexAny(field, dots)
		if at < 0 {
			return false
		}
		dot, size := utf8.DecodeRuneInString(field[at:])
		end := skip(field, at+size, inLabel)
		label, tail := field[:at], field[at+size:end]
		if inLabel(lastRune(label)) && (dot == '.' || scriptOf(firstRune(tail)) != distant) &&
			endsAddress(label, tail, strings.HasPrefix(field[end:], "/")) {
			return true
		}
		field = field[at+size:]
	}
}

func inLabel(r rune) bool {
	_, styled := unstyle(r)
	return styled || inWord(r)
}

// endsAddress tells a top-level domain or a file's extension from the first word of a sentence with no space before it.
func endsAddress(label, tail string, pathFollows bool) bool {
	plain := plainText(tail)
	length := utf8.RuneCountInString(plain)
	if length < 2 || !strings.ContainsFunc(plain, unicode.IsLetter) {
		return false
	}
	if pathFollows || isTopLevel(plain) || isTopLevel(tail) {
		return true
	}
	if strings.ContainsFunc(label, isTelltale) && strings.ContainsFunc(tail, isTelltale) {
		return false
	}
	startsSentence := isUpper(plain[0]) && isLower(plain[1]) && lexicon.Find(plain).IsWord()
	return length <= 4 && !startsSentence || strings.ContainsAny(plain, "0123456789")
}

func isTopLevel(label string) bool {
	const longestLabel = 63
	if len(label) > longestLabel {
		return false
	}
	label, _ = idna.Punycode.ToASCII(strings.ToLower(label))
	_, listed := publicsuffix.PublicSuffix(label)
	return listed || label == "example" || label == "invalid" || label == "localhost" || label == "local"
}
