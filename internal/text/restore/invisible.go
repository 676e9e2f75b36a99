package restore

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/wary/wary/internal/text/lexicon"
)

const (
	softHyphen  = "\u00AD"
	nonJoiner   = "\u200C"
	joiner      = "\u200D"
	rightToLeft = "\u202E"
	// fillers are blank letters, which stand in for spaces.
	fillers = "\u115F\u1160\u3164\uFFA0"
)

func isInvisible(r rune) bool {
	if r < 0xAD {
		return r < '\t' || '\r' < r && r < ' ' || r == 0x7F
	}
	if 0x34F < r && r < 0x600 {
		return false
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

func isTag(r rune) bool { return 0xE0000 <= r && r <= 0xE007F }

// dropInvisible removes characters that draw nothing, unless they shape an emoji or a script.
func dropInvisible(s string, _ bool) []edit {
	var edits []edit
	links := addresses{text: s}
	// One odd break in a word may be typesetting; two are not.
	oddities, previousEnd := 0, -2
	for at := 0; ; {
		next := strings.IndexFunc(s[at:], isInvisible)
		if next < 0 {
			break
		}
		start := at + next
		at = skip(s, start, isInvisible)
		run, before, after := s[start:at], lastRune(s[:start]), firstRune(s[at:])
		e := edit{start, at, "", Invisible, doubtful}
		// Web pages leave these between a paragraph's last word and the next one's capital.
		inside := (isAlphabetic(before) || isMark(before)) && isAlphabetic(after) && (!unicode.IsLower(before) || !unicode.IsUpper(after))
		switch {
		case shapes(run, before, after):
			continue
		case carriesData(run):
			e.certainty = proof
		case strings.Trim(run, fillers) == "":
			e.text = " "
		case links.cover(start):
			// A browser drops these from a host name too, but for the two joiners.
			if strings.ContainsAny(run, joiner+nonJoiner) {
				continue
			}
			if inside {
				e.certainty = harmless
			}
		case !inside && run[0] < utf8.RuneSelf:
			continue // such as the start of a terminal's colour code
		case inside:
			e.certainty = harmless
			if run != softHyphen || start-previousEnd == 1 {
				oddities++
			}
			if run != softHyphen && run != nonJoiner && len(run) > 1 {
				oddities++
			}
			if oddities >= 2 {
				e.certainty = proof
			}
			previousEnd = at
		}
		edits = append(edits, e)
	}
	return edits
}

// shapes reports whether a run of invisible characters does honest work between its neighbours.
func shapes(run string, before, after rune) bool {
	const blackFlag, keycap, longestFlagTag = '🏴', 0x20E3, 7
	count := utf8.RuneCountInString(run)
	switch {
	case before == blackFlag && count <= longestFlagTag:
		return true
	case count > 3 || strings.ContainsFunc(run, isTag):
		return false
	case strings.Trim(run, "\uFE0E\uFE0F"+joiner) == "" && (after == keycap || before >= utf8.RuneSelf && !isAlphabetic(before)):
		return true
	}
	return scriptOf(before) == distant || scriptOf(after) == distant || isMark(before) && !isAlphabetic(after)
}

// carriesData reports whether a run hides a message, as tag characters and rows of variation selectors do.
func carriesData(run string) bool {
	count := 0
	for _, r := range run {
		if r >= 0xE0000 {
			count++
		}
	}
	return count >= 4
}

// undoOverrides puts text that was stored backwards, under a right-to-left override, in the order in which it is shown.
// A file name keeps its true order, which shows its true extension.
func undoOverrides(s string, _ bool) []edit {
	var edits []edit
	for at := 0; ; {
		next := strings.Index(s[at:], rightToLeft)
		if next < 0 {
			return edits
		}
		start := at + next
		at = skip(s, start+len(rightToLeft), func(r rune) bool { return !strings.ContainsRune("\n\r\u202A\u202C\u202D"+rightToLeft, r) })
		stored := s[start+len(rightToLeft) : at]
		if len(stored) < 3 || !strings.ContainsFunc(stored, isAlphabetic) || strings.ContainsFunc(stored, func(r rune) bool { return scriptOf(r) == distant }) {
			continue
		}
		e := edit{start, start + len(rightToLeft), "", Bidi, proof}
		isFileName := inWord(lastRune(s[:start])) && strings.Contains(stored, ".")
		if shown := reversed(stored); !isFileName && knownLetters(shown) > knownLetters(stored) {
			e.end, e.text = at, shown
		}
		edits = append(edits, e)
	}
}

func reversed(s string) string {
	var clusters []string
	for graphemes := uniseg.NewGraphemes(s); graphemes.Next(); {
		clusters = append(clusters, graphemes.Str())
	}
	slices.Reverse(clusters)
	return strings.Join(clusters, "")
}

// knownLetters counts the letters of s that lie in English words.
func knownLetters(s string) (count int) {
	for word := range strings.FieldsFuncSeq(plainText(s), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if lexicon.Find(word).IsWord() {
			count += len(word)
		}
	}
	return count
}
