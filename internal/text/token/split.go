// Package token cuts text into words and subwords. Offsets count bytes.
package token

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

type runeClass uint8

const (
	letter runeClass = iota
	space
	single // punctuation and ideographs, each a word of its own
	ignored
)

var asciiClasses = func() (classes [utf8.RuneSelf]runeClass) {
	for r := range rune(utf8.RuneSelf) {
		switch {
		case r == ' ' || r == '\t' || r == '\n' || r == '\r':
			classes[r] = space
		case unicode.IsControl(r):
			classes[r] = ignored
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			classes[r] = single
		}
	}
	return classes
}()

func classify(r rune) runeClass {
	switch {
	case r < utf8.RuneSelf:
		return asciiClasses[r]
	case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		return ignored
	case unicode.IsSpace(r):
		return space
	case unicode.IsPunct(r) || r >= 0x3400 && unicode.Is(unicode.Ideographic, r):
		return single
	}
	return letter
}

// Split yields the start and end of each word and punctuation mark, by BERT's rules.
func Split(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start, end := -1, 0
		for at, r := range text {
			class := classify(r)
			switch class {
			case ignored:
				continue
			case letter:
				if start < 0 {
					start = at
				}
				end = at + utf8.RuneLen(r)
				continue
			}
			if start >= 0 && !yield(start, end) {
				return
			}
			start = -1
			if class == single && !yield(at, at+utf8.RuneLen(r)) {
				return
			}
		}
		if start >= 0 {
			yield(start, end)
		}
	}
}
