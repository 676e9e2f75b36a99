package restore

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The most marks that honest text puts on an alphabet's letter, and on any other.
const tallestAccent, tallestSyllable = 2, 6

// dropMarks removes combining marks that no spelling uses: tall stacks, strokes through words, and the vowel signs of
// other scripts on Latin letters. False accents are left to readLookalikes, which knows the language.
func dropMarks(s string, _ bool) []edit {
	var edits []edit
	links := addresses{text: s}
	drawn := func(r rune) bool { return isMark(r) && !isInvisible(r) }
	stacked := false
	for at, previousEnd := 0, -2; ; {
		next := strings.IndexFunc(s[at:], drawn)
		if next < 0 {
			return edits
		}
		start := at + next
		at = skip(s, start, drawn)
		base, size := utf8.DecodeLastRuneInString(s[:start])
		marks := s[start:at]
		if !isMisplaced(base, marks) || links.cover(start) {
			continue
		}
		e := edit{start, at, "", Marks, doubtful}
		if utf8.RuneCountInString(marks) > tallestAccent {
			// Normalisation may have fused the lowest mark of the stack with its letter.
			if bare := firstRune(norm.NFD.String(string(base))); bare != base && scriptOf(base) == latin {
				e.start, e.text = start-size, string(bare)
			}
			stacked = true
		} else if !stacked {
			// Some marks are small letters, and stand in for them.
			e.text = plainText(marks)
		}
		// Faces such as ( ͡° ͜ʖ ͡°) and symbols such as x̄ stand alone; a disguised letter has a neighbour.
		hasNeighbour := start-previousEnd == 1 || isAlphabetic(firstRune(s[at:])) || isAlphabetic(lastRune(s[:start-size]))
		if isAlphabetic(base) && hasNeighbour {
			e.certainty = proof
		}
		edits, previousEnd = append(edits, e), at
	}
}

func isMisplaced(base rune, marks string) bool {
	count := utf8.RuneCountInString(marks)
	if !isAlphabetic(base) && (base >= utf8.RuneSelf || marks == "\u20E3") {
		return count > tallestSyllable
	}
	if count > tallestAccent {
		// Classical Greek has three marks on a letter, and a single code point for the whole.
		return count > tallestAccent+1 || utf8.RuneCountInString(norm.NFC.String(string(base)+marks)) > 1
	}
	return strings.ContainsFunc(marks, func(mark rune) bool {
		isStroke := 0x332 <= mark && mark <= 0x338
		isAccent := mark <= 0x362 || 0x1DC0 <= mark && mark <= 0x1DC9 || scriptOf(base) == cyrillic && unicode.Is(unicode.Cyrillic, mark)
		return isStroke && base != '=' || !isAccent
	})
}
