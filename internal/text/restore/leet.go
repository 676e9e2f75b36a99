package restore

import (
	"strings"
	"unicode/utf8"

	"github.com/wary/wary/internal/text/lexicon"
)

// leetLetters lists what each ASCII character is used for, the usual letter first. A digit with no use stands for itself.
var leetLetters = [utf8.RuneSelf]string{
	'0': "o", '1': "il", '2': "2", '3': "e", '4': "a", '5': "s", '6': "gb", '7': "t", '8': "b", '9': "g",
	'@': "a", '$': "s", '!': "il", '|': "li", 'I': "l", 'l': "i",
}

// leetPairs are the letters that are drawn with two characters.
var leetPairs = [...]struct {
	drawn  string
	letter byte
}{{"rn", 'm'}, {"vv", 'w'}, {"VV", 'w'}, {"|<", 'k'}, {`\/`, 'v'}, {`/\`, 'a'}}

// Classes of byte in a word that may be leetspeak.
const (
	byteLower = 1 << iota
	byteUpper
	byteSign
)

var byteClasses = func() (classes [256]uint8) {
	for c := range byte(utf8.RuneSelf) {
		switch {
		case isLower(c):
			classes[c] = byteLower
		case isUpper(c):
			classes[c] = byteUpper
		case leetLetters[c] != "":
			classes[c] = byteSign
		}
	}
	return classes
}()

// readLeet reads words written with digits, signs and ASCII look-alikes. A word must come out as an English one, and
// one word must be unlike any code or model number, before any is changed.
func readLeet(s string, obfuscated bool) []edit {
	var edits []edit
	certainty := harmless
	for _, hints := range [...]bool{false, true} {
		// The second pass takes the words that prove nothing by themselves, such as "t0" and "fr33".
		links := addresses{text: s}
		words, likely, proved := 0, 0, false
		long := false
		for start, end := nextLeetWord(s, 0); start < end; start, end = nextLeetWord(s, end) {
			var reader leetReader
			if !reader.read(s[start:end]) || inIdentifier(s, start, end) || links.cover(start) {
				continue
			}
			if reader.length >= 4 && reader.cost < everydayCost+1 && s[start] != '@' && s[start] != '$' {
				likely++
			}
			words, long = words+1, long || reader.length >= 5
			proved = proved || reader.proves() || likely >= 3 || obfuscated && (likely > 0 || reader.length == 3 && reader.inCapitals() && s[start+1] == 'l')
			if hints {
				edits = append(edits, edit{start, end, reader.text(), Leet, certainty})
			}
		}
		if !proved {
			return nil
		}
		// One short word may be a slip of the thumb.
		if words > 1 || long {
			certainty = proof
		}
	}
	return edits
}

// nextLeetWord finds the next word with a sign, a misplaced I or l, or a pair that draws a letter.
func nextLeetWord(s string, at int) (start, end int) {
	for at < len(s) {
		start = at
		var seen uint8
		odd := false
		for previous := byte(0); at < len(s); at++ {
			c := s[at]
			if byteClasses[c] == 0 && !inDrawnLetter(s, at) {
				break
			}
			seen |= byteClasses[c]
			switch c {
			case 'I', '\\':
				odd = true
			case 'n':
				odd = odd || previous == 'r' || previous == 'l' && at == start+1
			case 'm', 'd':
				odd = odd || previous == 'l' && at == start+1
			case 'v', 'V':
				odd = odd || previous == c
			}
			odd = odd || previous == 'l' && isUpper(c)
			previous = c
		}
		if seen&(byteLower|byteUpper) != 0 && (odd || seen&byteSign != 0) {
			word := strings.TrimRight(s[start:at], "!|")
			end = start + len(word)
			if start = end - len(strings.TrimLeft(word, "|")); end-start >= 2 && end-start <= longestWord {
				return start, end
			}
		}
		at++
	}
	return len(s), len(s)
}

// inDrawnLetter reports whether the byte at a position is part of |<, \/ or /\.
func inDrawnLetter(s string, at int) bool {
	if c := s[at]; c != '<' && c != '/' && c != '\\' {
		return false
	}
	around := s[max(at-1, 0):min(at+2, len(s))]
	return strings.Contains(around, "|<") || strings.Contains(around, `\/`) || strings.Contains(around, `/\`)
}

// inIdentifier reports whether a word is joined to a path, a variable, an escape or a longer word.
func inIdentifier(s string, start, end int) bool {
	before, after := lastRune(s[:start]), firstRune(s[end:])
	return strings.ContainsRune(`_/\=#%&`, before) || strings.ContainsRune(`_/\=(`, after) || inWord(before) || inWord(after)
}

// leetReader finds the commonest word that a leet spelling can stand for.
type leetReader struct {
	word        string
	trial, best [longestWord]byte
	length      int
	cost        float32
}

func (r *leetReader) read(word string) bool {
	const rarest = 15
	if lexicon.Find(word).IsWord() || isQuantity(word) {
		return false
	}
	r.word, r.cost = word, rarest
	r.descend(lexicon.Root, 0, 0)
	// Short spellings are mostly codes, so only the commonest words are looked for in them.
	return r.length >= 4 || r.length == 3 && r.cost < everydayCost+0.5 || r.length == 2 && r.cost < 6.5 && strings.ContainsAny(word, "013")
}

func (r *leetReader) descend(node lexicon.Node, at, length int) {
	if at == len(r.word) {
		if node.Cost() < r.cost {
			r.best, r.length, r.cost = r.trial, length, node.Cost()
		}
		return
	}
	step := func(letter byte, size int) {
		if next := node.Next(letter); next != lexicon.Root {
			r.trial[length] = letter
			r.descend(next, at+size, length+1)
		}
	}
	c := r.word[at]
	step(c, 1)
	// A small l passes for I only where a capital would stand, and I for l only where it would not.
	if capitals := (c == 'l' || c == 'I') && r.inCapitals(); c == 'l' && (at == 0 || capitals) || c != 'l' && !capitals {
		for i := range len(leetLetters[c]) {
			step(leetLetters[c][i], 1)
		}
	}
	for _, pair := range leetPairs {
		if strings.HasPrefix(r.word[at:], pair.drawn) {
			step(pair.letter, len(pair.drawn))
		}
	}
}

func (r *leetReader) inCapitals() bool {
	capitals := 0
	for i := range len(r.word) {
		if c := r.word[i]; isUpper(c) {
			capitals++
		} else if isLower(c) && c != 'l' {
			return false
		}
	}
	return capitals >= 2
}

// text returns the reading in the word's own case.
func (r *leetReader) text() string {
	reading := string(r.best[:r.length])
	switch {
	case r.inCapitals():
		return strings.ToUpper(reading)
	case r.word[0] == 'l' && reading[0] == 'i' || r.word[0] == 'V':
		return strings.ToUpper(reading[:1]) + reading[1:]
	}
	return reading
}

// proves reports whether the word is long enough, and its signs deep enough inside it, to be no code or shorthand.
func (r *leetReader) proves() bool {
	word := r.word
	letters, inside := 0, false
	for i := range len(word) {
		if isLetter(word[i]) {
			inside = inside || letters > 0 && !isLetter(word[i-1])
			letters++
		}
	}
	switch {
	case word[0] == '@' && !inside || word[0] == '$' && !inside:
		return false // a handle, a variable or a ticker
	case letters == len(word):
		return r.length >= 6 && r.cost < commonCost || r.length == 5 && r.length == len(word) && r.cost < everydayCost+1
	case !inside:
		return word[0] <= '1' && r.length >= 5 && letters == len(word)-1 && r.cost < commonCost && !lexicon.Find(word[1:]).IsWord()
	case r.inCapitals() && strings.ContainsAny(word, "0123456789"):
		return r.length >= 5 && 2*letters > len(word) && r.cost < commonCost
	}
	return r.length >= 6 || r.length == 5 && r.cost < commonCost || r.length == 4 && r.cost < everydayCost+1
}

// isQuantity reports whether a word is a number with a unit or a plural, such as 5am, 1st, 10s or $5m.
func isQuantity(word string) bool {
	number := strings.TrimPrefix(word, "$")
	unit := strings.TrimLeft(number, "0123456789")
	if unit == number {
		return false
	}
	for known := range strings.FieldsSeq("s st nd rd th am pm k m b g d h hr hrs min mins sec x p v w l ml mb gb tb kg km cm mm ft lb lbs oz yr yrs") {
		if strings.EqualFold(unit, known) {
			return true
		}
	}
	return false
}
