package restore

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/wary/wary/internal/text/lexicon"
)

const regionalA = 0x1F1E6

// enclosedAlphabets holds the A of the alphabets that Unicode's compatibility mapping does not turn into bare letters.
var enclosedAlphabets = [...]struct{ first, plain rune }{
	{'⒜', 'a'}, {'🄐', 'A'}, {'🅐', 'A'}, {'🅰', 'A'}, {regionalA, 'A'},
}

// unstyle returns the character that r is a decorated form of.
func unstyle(r rune) (rune, bool) {
	if r < 0x2B0 || 0x2E4 < r && r < 0x1D2C || 0x24FF < r && r < 0xFF01 || 0xFF5E < r && r < 0x1D400 || r > 0x1FBF9 {
		return r, false
	}
	if plain, ok := unenclose(r); ok {
		return plain, true
	}
	var buffer [utf8.UTFMax]byte
	decomposed := norm.NFKC.Properties(utf8.AppendRune(buffer[:0], r)).Decomposition()
	plain, size := utf8.DecodeRune(decomposed)
	isFullWidth := 0xFF01 <= r && r <= 0xFF5E
	if size == 0 || size != len(decomposed) || !isFullWidth && !isAlphabetic(plain) && !unicode.IsDigit(plain) {
		return r, false
	}
	return plain, true
}

func unenclose(r rune) (rune, bool) {
	for _, alphabet := range enclosedAlphabets {
		if place := r - alphabet.first; 0 <= place && place < 26 {
			return alphabet.plain + place, true
		}
	}
	return r, false
}

func isRegional(r rune) bool { return regionalA <= r && r < regionalA+26 }

// isRaised reports whether r is a superscript, a subscript or a numeral, all of which mean something as they are.
func isRaised(r rune) bool { return unicode.In(r, unicode.Lm, unicode.No) }

// unstyleWords turns styled alphabets into plain ones. Lone symbols, flags, exponents and the full-width forms of East
// Asian text are honest.
func unstyleWords(s string, _ bool) []edit {
	var edits []edit
	links := addresses{text: s}
	eastAsian := strings.ContainsFunc(s, func(r rune) bool { return 0x3040 <= r && r <= 0xD7A3 && unicode.IsLetter(r) })
	styledAt := func(at int) (rune, bool) {
		r, size := utf8.DecodeRuneInString(s[at:])
		if eastAsian && 0xFF01 <= r && r <= 0xFF5E || isRegional(r) && (isRegional(lastRune(s[:at])) || isRegional(firstRune(s[at+size:]))) {
			return r, false
		}
		return unstyle(r)
	}
	for at := 0; at < len(s); {
		// A run is a word, or styled words with single spaces between them.
		first, raised, styledLetters := len(edits), 0, 0
		var letters []byte
		for afterStyled := false; at < len(s); {
			r, size := utf8.DecodeRuneInString(s[at:])
			plain, styled := styledAt(at)
			start := at
			at += size
			if _, enclosed := unenclose(r); styled && (!enclosed || !links.cover(start)) {
				e := edit{start, at, string(plain), Styled, doubtful}
				if mark := firstRune(s[at:]); 0x300 <= mark && mark <= 0x36F {
					at += utf8.RuneLen(mark)
					e.end, e.text = at, norm.NFC.String(e.text+string(mark))
				}
				edits = append(edits, e)
				if isRaised(r) {
					raised++
				} else if inWord(plain) {
					styledLetters++
				}
			} else if isInvisible(r) || isMark(r) {
				continue
			} else if _, styledNext := styledAt(at); !isAlphabetic(r) && (r != ' ' || !afterStyled || !styledNext) {
				break
			}
			if isAlphabetic(plain) {
				letters = append(letters, byte(min(plain, unicode.MaxASCII)))
			}
			afterStyled = styled
		}
		edits = edits[:first+len(judgeStyled(s, edits[first:], letters, raised, styledLetters))]
	}
	return edits
}

// judgeStyled says what one run's edits prove, and returns none if they must not be made.
func judgeStyled(s string, run []edit, letters []byte, raised, styled int) []edit {
	const shortestWord = 4
	switch {
	case len(run) == 0 || raised == len(run) && (raised < shortestWord || len(letters) < shortestWord):
		return nil
	case len(run) < shortestWord && strings.HasPrefix(s[run[len(run)-1].end:], "\uFE0F"):
		return nil // emoji, such as the blood types
	case styled == 0 && raised < shortestWord:
		// Only punctuation is styled.
	case len(letters) >= shortestWord || len(letters) == 3 && lexicon.Find(string(letters)).Cost() < everydayCost:
		for i := range run {
			run[i].certainty = proof
		}
	}
	return run
}
