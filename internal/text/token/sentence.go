package token

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentences yields the start and end of each sentence, without the space around it. A line break always ends one, since
// chat often has no other mark. A full stop does only before a space, so links and numbers stay whole.
func Sentences(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		first, last := -1, 0
		for start, end := range fields(text) {
			if first >= 0 && (strings.ContainsAny(text[last:start], "\n\r\u2028\u2029") || endsSentence(text[first:last], text[start:end])) {
				if !yield(first, last) {
					return
				}
				first = -1
			}
			if first < 0 {
				first = start
			}
			last = end
		}
		if first >= 0 {
			yield(first, last)
		}
	}
}

// fields yields the stretches between spaces, and cuts after the stops of scripts that have no spaces.
func fields(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start, stopped := -1, false
		for at, r := range text {
			space := unicode.IsSpace(r)
			if start >= 0 && (space || stopped && r >= utf8.RuneSelf && unicode.IsLetter(r)) {
				if !yield(start, at) {
					return
				}
				start = -1
			}
			if start < 0 && !space {
				start = at
			}
			stopped = r == '。' || r == '！' || r == '？'
		}
		if start >= 0 {
			yield(start, len(text))
		}
	}
}

func endsSentence(sentence, next string) bool {
	word := sentence
	if space := strings.LastIndexFunc(sentence, unicode.IsSpace); space >= 0 {
		word = strings.TrimSpace(sentence[space:])
	}
	if strings.HasSuffix(word, "[.]") || strings.HasSuffix(word, "(.)") {
		return false
	}
	bare := strings.TrimRight(word, `"')]”’*`)
	stop, _ := utf8.DecodeLastRuneInString(bare)
	following, _ := utf8.DecodeRuneInString(next)
	switch {
	case strings.ContainsRune("!?。！？।؟", stop):
		return bare == word || !unicode.IsLower(following)
	case stop == '…' || strings.HasSuffix(bare, ".."):
		return unicode.IsUpper(following)
	case stop != '.':
		return false
	}
	stem := strings.TrimLeft(bare[:len(bare)-1], `"'([“‘`)
	switch abbreviation(stem) {
	case leading:
		return false
	case trailing:
		return unicode.IsUpper(following)
	case numbering:
		return !unicode.IsDigit(following)
	}
	isListNumber := word == sentence && len(stem) <= 2 && strings.Trim(stem, "0123456789") == ""
	return stem != "" && !isListNumber
}

type shortening uint8

const (
	notShort  shortening = iota
	leading              // never ends a sentence: Mr.
	trailing             // may end one: Ltd.
	numbering            // is short only before a number: No. 5
)

// abbreviation says whether a full stop after stem belongs to it.
func abbreviation(stem string) shortening {
	const longest = 6
	if len(stem) > longest {
		return notShort
	}
	switch strings.ToLower(strings.TrimLeft(stem, "0123456789")) {
	case "mr", "mrs", "ms", "mx", "dr", "prof", "rev", "sgt", "capt", "lt", "col", "det", "insp", "st", "e.g", "i.e", "vs", "cf", "attn", "approx", "u.s", "u.k":
		if stem[0] > '9' {
			return leading
		}
	case "etc", "inc", "ltd", "corp", "co", "dept", "jr", "sr", "ave", "rd", "blvd", "a.m", "p.m", "acct", "appt", "govt", "msg", "u.s.a", "ph.d":
		return trailing
	case "no", "nr", "ref", "ext", "tel", "apt", "rs", "fig", "jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec":
		return numbering
	}
	if len(stem) == 1 && stem[0] >= 'A' && stem[0] <= 'Z' && stem != "I" {
		return leading
	}
	return notShort
}
