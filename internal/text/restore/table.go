package restore

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SimChar replaces each character whose glyph differs from an ASCII one in only a few pixels (Suzuki et al., 2019).
// It is a baseline, and rewrites honest text.
func SimChar(s string) string { return replaceGlyphs(s, func(g *glyph) string { return g.simChar }) }

// OCR replaces each character with the ASCII letter or digit whose glyph is nearest, however far that is (Sawabe et al.,
// 2019). It is a baseline, and rewrites honest text.
func OCR(s string) string { return replaceGlyphs(s, func(g *glyph) string { return g.ocr }) }

func replaceGlyphs(s string, reading func(*glyph) string) string {
	var out strings.Builder
	for _, r := range s {
		if r < utf8.RuneSelf {
			out.WriteRune(r)
		} else {
			out.WriteString(cmp.Or(reading(glyphOf(r)), string(r)))
		}
	}
	return out.String()
}

// Rewrite replaces each stretch between spaces with the one in the same place in words, but keeps the spacing, and every
// link and address. There must be a word for each stretch.
func Rewrite(s string, words []string) string {
	var out strings.Builder
	at := 0
	for _, word := range words {
		start := skip(s, at, unicode.IsSpace)
		end := skip(s, start, func(r rune) bool { return !unicode.IsSpace(r) })
		if isAddress(s[start:end]) {
			word = s[start:end]
		}
		out.WriteString(s[at:start] + word)
		at = end
	}
	return out.String() + s[at:]
}
