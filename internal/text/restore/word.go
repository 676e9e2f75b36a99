package restore

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/wary/wary/internal/text/lexicon"
)

// word is a row of letters, digits and symbols that pass for letters.
type word struct {
	start, end int
	// text is in composed form.
	text string
	// node is where the word's plain reading leads in the lexicon.
	node lexicon.Node
	// letters counts the letters of each script, and length all of them.
	letters [distant + 1]int
	length  int
	ascii   bool
}

// scripts counts the scripts that the word mixes.
func (w *word) scripts() int {
	var set uint
	for s, count := range w.letters {
		if s != int(noScript) && count > 0 {
			set |= 1 << s
		}
	}
	return bits.OnesCount(set)
}

func (w *word) capitalised() bool { return unicode.IsUpper(firstRune(w.text)) }

// splitWords returns the words of s that lie outside addresses and handles.
func splitWords(s string) []word {
	words := make([]word, 0, len(s)/8)
	links := addresses{text: s}
	// Where a distant script is in use, its letters end a Latin word. Elsewhere they may be planted in one.
	planted := !usesDistantScript(s)
	inside := func(r rune) bool {
		switch scriptOf(r) {
		case noScript:
			return '0' <= r && r <= '9' || isMark(r) && !isInvisible(r) || isLetterLike(r)
		case distant:
			return planted && len(glyphOf(r).options) > 0
		}
		return true
	}
	for at := 0; ; {
		next := strings.IndexFunc(s[at:], inside)
		if next < 0 {
			return words
		}
		start := at + next
		at = skip(s, start, inside)
		if r, size := utf8.DecodeRuneInString(s[at:]); (r == '\'' || r == '’') && isAlphabetic(firstRune(s[at+size:])) {
			at = skip(s, at+size, inside)
		}
		if lastRune(s[:start]) != '@' && !links.cover(start) {
			words = append(words, newWord(s, start, at))
		}
	}
}

func newWord(s string, start, end int) word {
	w := word{start: start, end: end, text: s[start:end]}
	spelling := strings.ReplaceAll(w.text, "’", "'")
	if w.ascii = isASCII(spelling); !w.ascii {
		w.text = norm.NFC.String(w.text)
	}
	for _, r := range w.text {
		w.letters[scriptOf(r)]++
		w.length++
	}
	w.length -= w.letters[noScript]
	if isNative(&w) {
		return w
	}
	w.node = lexicon.Find(strings.TrimSuffix(plainText(spelling), "'s"))
	return w
}

// isLetterLike reports whether a symbol is used for a letter, as € is for e.
func isLetterLike(r rune) bool {
	const usualCost = 6
	if r < utf8.RuneSelf || r > 0x33FF || strings.ContainsRune("×°±²³¹©®™½¾´¨¸¯ʼ", r) || unicode.IsPunct(r) && r != '¡' || unicode.IsSpace(r) {
		return false
	}
	g := glyphOf(r)
	return g.plain != "" || len(g.options) > 0 && g.options[0].cost < usualCost
}

func usesDistantScript(s string) bool {
	run := 0
	for _, r := range s {
		if scriptOf(r) != distant && (run == 0 || !isMark(r)) {
			run = 0
		} else if run++; run == 3 {
			return true
		}
	}
	return false
}
