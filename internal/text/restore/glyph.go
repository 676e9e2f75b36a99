package restore

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

//go:embed glyphs.tsv
var glyphTable string

// Classes of glyph. One with no obvious reading has none.
const (
	twin     = "t" // cannot be told from its reading
	accented = "a" // its reading with a mark or a stroke
	smallCap = "c"
)

// glyph says what a character may stand for.
type glyph struct {
	class string
	// plain is the obvious reading, if there is one.
	plain        string
	simChar, ocr string
	options      []option
}

// option is a reading, and the cost of its being written as the glyph.
type option struct {
	text string
	cost float32
}

// glyphLine is parsed when its glyph is first met, which keeps start-up short.
type glyphLine struct {
	fields string
	parsed atomic.Pointer[glyph]
}

var glyphLines = sync.OnceValue(func() map[rune]*glyphLine {
	lines := make(map[rune]*glyphLine, strings.Count(glyphTable, "\n"))
	for line := range strings.Lines(glyphTable) {
		code, fields, _ := strings.Cut(line, "\t")
		r, _ := strconv.ParseInt(code, 16, 32)
		lines[rune(r)] = &glyphLine{fields: fields}
	}
	return lines
})

var unknownGlyph glyph

func glyphOf(r rune) *glyph {
	line := glyphLines()[r]
	if line == nil {
		return &unknownGlyph
	}
	if g := line.parsed.Load(); g != nil {
		return g
	}
	fields := strings.Split(line.fields, "\t")
	g := &glyph{class: fields[0], plain: fields[1], simChar: fields[2], ocr: fields[3]}
	for entry := range strings.FieldsSeq(fields[4]) {
		tenths, _ := strconv.Atoi(entry[1:])
		g.options = append(g.options, option{entry[:1], float32(tenths) / 10})
	}
	line.parsed.Store(g)
	return g
}

// plainText replaces each character that has an obvious reading, and drops marks and invisible characters.
func plainText(s string) string {
	if isASCII(s) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		if plain, ok := unstyle(r); ok {
			r = plain
		}
		if plain := glyphOf(r).plain; plain != "" {
			out.WriteString(plain)
		} else if !isMark(r) && !isInvisible(r) {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// script groups letters by how they mix with Latin ones.
type script uint8

const (
	noScript script = iota // not a letter
	latin
	greek
	cyrillic
	// borrowed alphabets are rich in Latin look-alikes, and never share a word with Latin in honest text.
	borrowed
	// distant scripts may touch a Latin word in honest text, and have their own uses for joiners and marks.
	distant
)

func scriptOf(r rune) script {
	switch {
	case r < utf8.RuneSelf:
		if isLetter(byte(r)) {
			return latin
		}
		return noScript
	case 'А' <= r && r <= 'я':
		return cyrillic
	case !unicode.IsLetter(r):
		return noScript
	case r == 'µ' || unicode.Is(unicode.Greek, r):
		return greek
	case unicode.Is(unicode.Latin, r):
		return latin
	case unicode.Is(unicode.Cyrillic, r):
		return cyrillic
	case unicode.In(r, unicode.Armenian, unicode.Cherokee, unicode.Coptic, unicode.Lisu):
		return borrowed
	case unicode.Is(unicode.Common, r) && r < 0x3000:
		return noScript
	}
	return distant
}

// isAlphabetic reports whether r is a letter of a script in which words are plain rows of letters.
func isAlphabetic(r rune) bool {
	s := scriptOf(r)
	return s != noScript && s != distant
}

func isLetter(c byte) bool { return isLower(c | 0x20) }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isMark(r rune) bool   { return r >= 0x300 && (r < 0x370 || r > 0x482) && unicode.IsMark(r) }

// isTypographic reports whether s is printable ASCII but for the quotes, dashes and lone emoji of everyday English.
func isTypographic(s string) bool {
	for _, r := range s {
		plain := ' ' <= r && r <= '~' || '\t' <= r && r <= '\r'
		if !plain && r != '\u00A0' && r != '£' && (r < '‐' || r > '…') && (r < '🌀' || r > '🫸') {
			return false
		}
	}
	return true
}

// isASCII reports whether s is ASCII.
func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// skip returns the end of the run of characters that starts at a position and satisfies in.
func skip(s string, at int, in func(rune) bool) int {
	return len(s) - len(strings.TrimLeftFunc(s[at:], in))
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
