package token

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Treebank yields the start and end of each token by the Penn Treebank's rules: do|n't, it|'s, can|not, $|3.50. Links and
// addresses stay whole, an emoji is one token, and quotes and brackets are not respelt.
func Treebank(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start, end := range fields(text) {
			for start < end {
				size := wordSize(text[start:end])
				if cut := cliticAt(text[start : start+size]); cut > 0 {
					if !yield(start, start+cut) {
						return
					}
					start, size = start+cut, size-cut
				}
				if !yield(start, start+size) {
					return
				}
				start += size
			}
		}
	}
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordSize returns the length of the word or mark that a stretch without spaces starts with.
func wordSize(s string) int {
	if first, _ := utf8.DecodeRuneInString(s); !isWordRune(first) {
		if first == '.' || first == '-' {
			return len(s) - len(strings.TrimLeft(s, s[:1]))
		}
		// A clitic that was cut off before stays whole.
		if len(s) <= len("’ll") && cliticAt("x"+s) == 1 {
			return len(s)
		}
		mark, _, _, _ := uniseg.FirstGraphemeClusterInString(s, -1)
		return len(mark)
	}
	end, link := 0, false
	for at, r := range s {
		if !isWordRune(r) && (at != end || !unicode.Is(unicode.M, r) || r == '\uFE0F') {
			defanged := at-end < len("[.]") && strings.HasPrefix(s[end:], "[.]")
			if defanged || link && strings.ContainsRune(`-._~:/?#[]@&=%+\`, r) {
				continue
			}
			if at > end || !strings.ContainsRune(`-.,:'’/\@&+`, r) {
				break
			}
			link = r == '/' || strings.HasPrefix(s[at:], "://") || strings.HasPrefix(s[at:], `:\`)
			continue
		}
		// Commas and colons join digits only.
		if gap := s[end:at]; !link && (gap == "," || gap == ":") && (!unicode.IsDigit(r) || !unicode.IsDigit(rune(s[end-1]))) {
			break
		}
		end = at + utf8.RuneLen(r)
	}
	if kind := abbreviation(s[:end]); (kind == leading && end > 1 || kind == trailing) && strings.HasPrefix(s[end:], ".") && !strings.HasPrefix(s[end:], "..") {
		end++
	}
	return end
}

// cliticAt returns where a contraction's second part starts, or 0.
func cliticAt(word string) int {
	if len(word) <= len("cannot") {
		switch strings.ToLower(word) {
		case "cannot", "gonna", "wanna", "gotta", "gimme", "lemme":
			return 3
		}
	}
	at := strings.LastIndexAny(word, "'’")
	if at <= 0 {
		return 0
	}
	switch strings.ToLower(strings.TrimLeft(word[at:], "'’")) {
	case "s", "m", "d", "ll", "re", "ve":
		return at
	case "t":
		if word[at-1]|0x20 == 'n' {
			return at - 1
		}
	}
	return 0
}
