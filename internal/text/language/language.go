// Package language tells whether a text is in English, the language that Wary's models cover.
package language

import (
	"unicode"
	"unicode/utf8"
)

// IsEnglish is false only when text is clearly in another language, by its script or its function words.
// Short, terse and code-like text counts as English.
func IsEnglish(text string) bool {
	// So many English words settle it, unless the foreign ones before them were more.
	const enough = 12
	var english, foreign, accented, latin, otherScript int
	words := functionWords()
	for at := 0; at < len(text); {
		if c := text[at]; c < utf8.RuneSelf && !isLetter(c) {
			at++
			continue
		}
		w := readWord(text, at)
		if w.end < len(text) && text[w.end] == ':' || w.end+1 < len(text) && text[w.end] == '.' && isLetter(text[w.end+1]) {
			if end := linkEnd(text, at, w.end); end > w.end {
				at = end
				continue
			}
		}
		at = w.end
		// A word that mixes alphabets is a disguise, not another language.
		if w.latin > 0 && w.unspaced == 0 {
			latin++
		} else {
			otherScript += min(w.other, 1) + w.unspaced/3
		}
		switch words[w.key] {
		case englishWord:
			if english++; english >= enough && english > foreign+otherScript/3 {
				return true
			}
		case foreignWord:
			foreign++
		default:
			accented += min(w.accents, 1)
		}
	}
	if otherScript >= 2 && otherScript > 4*english && otherScript*2 > latin {
		return false
	}
	// Accents alone may be a disguise or a name, so they only back up a function word.
	foreign += min(accented, 2*foreign)
	return foreign < 2 || foreign <= 2*english || foreign*16 < latin
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// linkEnd skips a link or a dotted name, whose parts ("com", "de", "en") are no words. It returns end otherwise.
func linkEnd(text string, start, end int) int {
	if text[end] == ':' && text[start:end] != "http" && text[start:end] != "https" {
		return end
	}
	for end < len(text) && text[end] > ' ' && text[end] < utf8.RuneSelf {
		end++
	}
	return end
}

type word struct {
	end int
	// key stands for the word in lower case.
	key uint64
	// The counts of its letters. Accents are among latin; unspaced are of scripts that put no spaces between words.
	latin, accents, other, unspaced int
}

// readWord reads the letters at start. It always moves on, by one code point when that is no letter.
func readWord(text string, start int) word {
	const prime = 1099511628211
	w := word{end: start}
	for w.end < len(text) {
		r, size := rune(text[w.end]|0x20), 1
		if text[w.end] < utf8.RuneSelf {
			if !isLetter(text[w.end]) {
				break
			}
			w.latin++
		} else {
			r, size = utf8.DecodeRuneInString(text[w.end:])
			if !w.countWide(r) {
				if w.end == start {
					w.end += size
				}
				break
			}
			r = unicode.ToLower(r)
		}
		w.key = (w.key ^ uint64(r)) * prime
		w.end += size
	}
	return w
}

func (w *word) countWide(r rune) bool {
	switch {
	case !unicode.IsLetter(r):
		return unicode.IsMark(r)
	case r < 0x250 || r >= 0x1E00 && r < 0x1F00:
		w.latin++
		w.accents++
	case unicode.In(r, unicode.Latin, unicode.Common): // Styled letters, such as small capitals and bold.
		w.latin++
	case r >= 0xE00 && r < 0x10A0 || r >= 0x2E80 && r < 0xA000:
		w.unspaced++
	default:
		w.other++
	}
	return true
}
