package restore

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/text/lexicon"
)

// Costs of words in the lexicon, as bounds.
const (
	everydayCost = 9.5  // about 1,500 words
	commonCost   = 12.5 // about 12,000 words
	longestWord  = 24
)

// joinSpaced closes up s p a c e d and d.o.t.t.e.d words. Initials, lists and variables spell no word, and stay.
func joinSpaced(s string, _ bool) []edit {
	var edits []edit
	links := addresses{text: s}
	// The stack holds the short rows of ordinary text, such as "a" and "U.S.", so that they cost no allocation.
	var stack [16]int
	proved := false
	for at := 0; at < len(s); {
		if next := skipWord(s, at); next > at {
			at = next
			continue
		}
		starts, end := spacedRow(s, at, stack[:0])
		if len(starts) >= 2 && (len(starts) >= 4 || proved) && !links.cover(at) && !links.cover(end-1) {
			if row := joinRow(s, starts, end); len(row) > 0 {
				edits, proved = append(edits, row...), proved || row[0].certainty != doubtful
				at = end
				continue
			}
		}
		// The last letter may start a row with another separator, as in "a p.r.i.z.e".
		if at = end; len(starts) >= 2 {
			at = starts[len(starts)-1]
		}
	}
	return edits
}

// skipWord passes quickly over what cannot start a row: ASCII punctuation, or two letters and the rest of their word.
func skipWord(s string, at int) int {
	end, count := at, 0
	for ; end < len(s); count++ {
		if c := s[end]; isLetter(c) || isDigit(c) {
			end++
		} else if r, size := utf8.DecodeRuneInString(s[end:]); c >= utf8.RuneSelf && scriptOf(r) != noScript {
			end += size
		} else {
			break
		}
	}
	switch {
	case count == 0 && s[at] < utf8.RuneSelf:
		return at + 1
	case count == 1:
		return at
	}
	return end
}

// loneLetter returns the end of the letter or digit at a position, or the position if a longer word is there.
func loneLetter(s string, at int) int {
	r, size := utf8.DecodeRuneInString(s[at:])
	if !isAlphabetic(r) && (r < '0' || r > '9') {
		return at
	}
	rest := s[at+size:]
	if next := firstRune(rest); inWord(next) || (next == '\'' || next == '’') && isAlphabetic(firstRune(rest[utf8.RuneLen(next):])) {
		return at
	}
	return at + size
}

// spacedRow appends where each character starts in a row of lone characters with one separator between them all. It
// returns where to look for the next row.
func spacedRow(s string, at int, starts []int) ([]int, int) {
	end := loneLetter(s, at)
	if before := lastRune(s[:at]); end == at || inWord(before) || before == '\'' || before == '’' {
		_, size := utf8.DecodeRuneInString(s[at:])
		return starts, at + size
	}
	starts = append(starts, at)
	separator := s[end:skip(s[:min(len(s), end+3)], end, func(r rune) bool { return strings.ContainsRune(" .-_*~|/+·•\u00A0\u2009\u200A", r) })]
	for separator != "" && strings.HasPrefix(s[end:], separator) {
		next := end + len(separator)
		after := loneLetter(s, next)
		if after == next {
			break
		}
		starts, end = append(starts, next), after
	}
	return starts, end
}

// joinRow removes a row's separators, but for a space between one word and the next.
func joinRow(s string, starts []int, end int) []edit {
	var letters []rune
	for _, start := range starts {
		letters = append(letters, firstRune(s[start:]))
	}
	breaks, sure := readRow(letters)
	if breaks == nil {
		return nil
	}
	// R.S.V.P. and S.H.I.E.L.D. are how acronyms are written.
	isAcronym := s[starts[1]-1] == '.' && strings.HasPrefix(s[end:], ".") && !slices.ContainsFunc(letters, unicode.IsLower)
	certainty := doubtful
	switch {
	case !sure || isAcronym:
	case len(letters) <= 5 && !slices.ContainsFunc(letters, unicode.IsLower):
		certainty = harmless // emphasis, as in L O V E
	default:
		certainty = proof
	}
	var edits []edit
	for i, start := range starts[1:] {
		e := edit{starts[i] + utf8.RuneLen(letters[i]), start, "", Spaced, certainty}
		if breaks[i+1] {
			e.text = " "
		}
		if e.text != s[e.start:e.end] {
			edits = append(edits, e)
		}
	}
	return edits
}

// readRow says at which letters a word starts, or returns nil if the row spells nothing.
func readRow(letters []rune) (breaks []bool, sure bool) {
	var plain []byte
	digits, native := 0, 0
	for _, r := range letters {
		switch reading := plainText(string(r)); {
		case '0' <= r && r <= '9':
			digits++
			plain = append(plain, leetLetters[r][0])
		default:
			plain = append(plain, reading[0])
		}
		if 'а' <= unicode.ToLower(r) && unicode.ToLower(r) <= 'я' {
			native++
		}
	}
	if 3*digits > len(letters) || slices.IsSorted(letters) && len(letters) > 3 && letters[2]-letters[0] == 2 {
		return nil, false
	}
	if 2*native > len(letters) && len(letters) >= 6 && digits == 0 {
		// There is no Russian lexicon, but no Russian sentence has six one-letter words in a row.
		return make([]bool, len(letters)), true
	}
	breaks, cost := segment(plain)
	const costPerLetter = 2.4
	switch single := !slices.Contains(breaks[1:], true); {
	case single && cost < commonCost:
		return breaks, len(plain) >= 5 || len(plain) == 4 && cost < everydayCost+1
	case len(plain) >= 5 && cost < costPerLetter*float32(len(plain)):
		return breaks, true
	}
	return nil, false
}

// segment splits letters into the likeliest words.
func segment(letters []byte) (breaks []bool, cost float32) {
	const strayLetter = 14
	costs, from := make([]float32, len(letters)+1), make([]int, len(letters)+1)
	offer := func(start, end int, cost float32) {
		if costs[end] == 0 || costs[start]+cost < costs[end] {
			costs[end], from[end] = costs[start]+cost, start
		}
	}
	for start := range letters {
		offer(start, start+1, strayLetter)
		node := lexicon.Root
		for end := start; end < len(letters); end++ {
			if node = node.Next(letters[end]); node == lexicon.Root {
				break
			}
			if node.IsWord() {
				offer(start, end+1, node.Cost())
			}
		}
	}
	breaks = make([]bool, len(letters))
	for end := len(letters); end > 0; end = from[end] {
		breaks[from[end]] = true
	}
	return breaks, costs[len(letters)]
}
