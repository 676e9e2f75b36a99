// Package restore undoes the disguises that attackers put on text, and leaves honest text alone.
package restore

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Text returns the plain reading of s. It is safe for concurrent use.
func Text(s string) Result {
	result := Result{Text: s}
	var edits []edit
	previous := ' '
	for at, r := range s {
		end := at + utf8.RuneLen(r)
		switch {
		case r < utf8.RuneSelf:
		case unicode.Is(unicode.Cf, r) && unicode.Is(unicode.Latin, previous):
			edits = append(edits, edit{at, end, "", Invisible, proof})
		case r >= 0x1D400 && r <= 0x1D7FF:
			edits = append(edits, edit{at, end, norm.NFKC.String(string(r)), Styled, proof})
		}
		previous = r
	}
	result.apply(edits)
	result.Changes = wholeWords(s, result.Changes)
	return result
}

// Domain returns the lower-case plain reading of a domain or one of its labels, given in Unicode.
func Domain(label string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Mn, unicode.Cf) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(label))
}
