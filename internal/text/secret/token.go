package secret

import (
	"strings"
	"unicode/utf8"
)

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isUpper(c byte) bool  { return c >= 'A' && c <= 'Z' }
func isLetter(c byte) bool { return isUpper(c &^ 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isSpace(c byte) bool  { return c <= ' ' }

func runEnd(s string, at int, is func(byte) bool) int {
	for at < len(s) && is(s[at]) {
		at++
	}
	return at
}

func count(s string, is func(byte) bool) int {
	n := 0
	for i := range len(s) {
		if is(s[i]) {
			n++
		}
	}
	return n
}

// longestCue is the length of the longest word that is looked up.
const longestCue = 16

// lower returns word in lower case without allocating, or a stand-in that matches nothing when it is too long.
func lower(buffer *[longestCue]byte, word string) []byte {
	if len(word) > longestCue {
		return buffer[:]
	}
	for i := range len(word) {
		if buffer[i] = word[i]; isUpper(word[i]) {
			buffer[i] |= 0x20
		}
	}
	return buffer[:len(word)]
}

// token is what stands between two spaces, less the punctuation around it.
type token struct {
	word       string
	start, end int
	// next is where the punctuation after the word ends.
	next int
	// introduced is true when a colon or an equals sign leads the word, and quoted when a quotation mark does.
	introduced, quoted bool
}

func nextToken(text string, at int) token {
	const longest = 256 // Bounds the look-ahead of each cue.
	cut := min(len(text), at+longest)
	for cut < len(text) && !utf8.RuneStart(text[cut]) && cut < at+longest+utf8.UTFMax {
		cut++
	}
	limit := text[:cut]
	t := token{}
	t.start = runEnd(limit, at, func(c byte) bool { return isSpace(c) || strings.IndexByte(":=\"'`([<>-", c) >= 0 })
	t.introduced = strings.ContainsAny(text[at:t.start], ":=") || strings.Contains(text[at:t.start], "- ")
	if strings.HasPrefix(limit[t.start:], "“") {
		t.start += len("“")
	}
	t.quoted = strings.ContainsAny(text[at:t.start], "\"'`“")
	t.next = runEnd(limit, t.start, func(c byte) bool { return !isSpace(c) })
	t.word = strings.TrimRight(text[t.start:t.next], ".,;:?\"'`)]”")
	t.end = t.start + len(t.word)
	if strings.HasSuffix(text[t.start:t.next], ":") {
		t.next-- // The colon introduces the next token.
	}
	return t
}

// digitGroups returns the end of the digits at start, which single spaces or hyphens may group, and their number.
func digitGroups(text string, start, most int) (end, digits int) {
	for at := start; ; at = end + 1 {
		next := runEnd(text[:min(len(text), at+most+1)], at, isDigit)
		if next == at || digits+next-at > most || next < len(text) && isLetter(text[next]) {
			return end, digits
		}
		end, digits = next, digits+next-at
		if end == len(text) || text[end] != ' ' && text[end] != '-' {
			return end, digits
		}
	}
}

// digitsValue returns the end of a number of a fitting size that starts at t, or 0. Amounts, times and dates fail.
func digitsValue(text string, t token, fewest, most int) int {
	end, digits := digitGroups(text, t.start, most)
	if first := runEnd(text[:end], t.start, isDigit); first-t.start >= 6 && first < end && text[first] == ' ' {
		end, digits = first, first-t.start // A long group is whole, and the next one counts something else.
	}
	if digits < fewest {
		return 0
	}
	value, rest := text[t.start:end], text[end:]
	isDate := len(value) == len("2006-01-02") && value[4] == '-' && value[7] == '-'
	if isDate || strings.HasPrefix(rest, "%") || len(rest) > 1 && strings.IndexByte(".,:/-", rest[0]) >= 0 && isDigit(rest[1]) {
		return 0
	}
	return end
}

// looksLikePassword tells a word that mixes letters with digits or marks as no ordinary word, link or measure does.
func looksLikePassword(word string) bool {
	word = strings.TrimRight(word, "!")
	letters, digits := count(word, isLetter), count(word, isDigit)
	if len(word) < 6 || len(word) > 64 || letters < 2 || strings.ContainsAny(word, "/(){}<>") || word[0] == '@' || word[0] == '#' {
		return false
	}
	if dot := strings.LastIndexByte(word, '.'); dot > 0 && runEnd(word, dot+1, isLetter) == len(word) {
		return false // A file, a domain or an address.
	}
	if number := runEnd(word, 0, func(c byte) bool { return !isLetter(c) }); number > 0 && len(word)-number <= 4 && digits == count(word[:number], isDigit) {
		return false // "10:30pm", "120mins"
	}
	return digits > 0 || strings.ContainsAny(word[1:], "!@#$%^&")
}
