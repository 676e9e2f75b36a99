package indicator

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// E.164 allows 15 digits. No local number has fewer than 7.
const fewestDigits, mostDigits = 7, 15

// number is a run of digit groups.
type number struct {
	end, digits int
	// groups holds the size of each group.
	groups []int
}

func readNumber(text string, at int, groups []int) number {
	n := number{groups: groups}
	for {
		end := runEnd(text, at, isDigit)
		size := end - at
		after := byteAt(text, end)
		joined := isLetter(after) || (after == ':' || after == ',' || after == '/' && n.digits+size < 10) && isDigit(byteAt(text, end+1))
		// A whole number takes no more groups after a space: they start the next phrase.
		whole := n.digits >= 10 && text[at-1] == ' ' && (size < 2 || n.digits+size > 13 || n.groups[len(n.groups)-1] > 4)
		if size == 0 || whole || joined && (n.digits == 0 || text[at-1] == ' ') {
			return n
		}
		if n.digits += size; n.digits > mostDigits || joined {
			return number{}
		}
		n.end, n.groups = end, append(n.groups, size)
		at = runEnd(text[:min(len(text), end+3)], end, func(c byte) bool { return strings.IndexByte(" -.()", c) >= 0 })
		if gap := text[end:at]; gap == "" || len(gap) > 1 && strings.Contains(gap, ".") {
			return n
		}
	}
}

func phone(text string, start int) Indicator {
	first := start
	if !isDigit(text[start]) {
		first++
	}
	var groups [mostDigits]int
	n := readNumber(text, first, groups[:0])
	if n.digits < fewestDigits || continuesNumber(text, start) || byteAt(text, n.end) == '-' && isAlnum(byteAt(text, n.end+1)) {
		return Indicator{}
	}
	value := text[start:n.end]
	if text[start] == '(' && !strings.Contains(value, ")") || !isPhone(text, start, n) {
		return Indicator{}
	}
	return Indicator{Kind: Phone, Start: start, End: n.end, Value: value}
}

// continuesNumber tells the tail of an amount, a time, a path or a longer number.
func continuesNumber(text string, start int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	if strings.ContainsRune(" .,:-", before) {
		return isDigit(byteAt(text, start-2)) && isDigit(text[start]) && (before != ' ' || isDigit(byteAt(text, start-4)))
	}
	return strings.ContainsRune("#=*_", before) && byteAt(text, start-2) != '*' || unicode.Is(unicode.Sc, before)
}

func isPhone(text string, start int, n number) bool {
	value := text[start:n.end]
	is := func(groups ...int) bool { return slices.Equal(n.groups, groups) }
	switch {
	case len(n.groups) >= 3 && (slices.Equal(n.groups[:3], []int{4, 2, 2}) && value[0] != '0' || is(2, 2, 4)) && value[0] != '+':
		return false // A date.
	case strings.Contains(value, ".") && (len(n.groups) == 2 || len(n.groups) == 5 && strings.Contains(value, "-")):
		return false // A decimal, or a date and a time.
	case value[0] == '+':
		return n.digits >= 8 && value[1] != '0'
	}
	switch cueBefore(text, start) {
	case dialCue:
		return true
	case referenceCue:
		return false
	}
	if is(3, 3, 4) || is(1, 3, 3, 4) && value[0] == '1' {
		return true
	}
	national := strings.TrimPrefix(value, "(")
	return national[0] == '0' && national[1] != '0' && (n.digits == 10 || n.digits == 11)
}

type cue uint8

const (
	noCue cue = iota
	dialCue
	referenceCue
)

// cueBefore looks back a few words for one that says what the number is.
func cueBefore(text string, at int) cue {
	for range 4 {
		var word string
		switch word, at = previousWord(text, at); word {
		case "call", "calling", "ring", "dial", "phone", "tel", "telephone", "ph", "mobile", "mob", "cell", "fax", "text",
			"txt", "sms", "whatsapp", "contact", "helpline", "hotline", "reach", "tollfree":
			return dialCue
		case "order", "ref", "reference", "invoice", "id", "tracking", "account", "acct", "ticket", "case", "code", "txn",
			"transaction", "booking", "confirmation", "card", "policy", "serial", "isbn", "rs", "usd", "inr", "otp", "pin":
			return referenceCue
		case "":
			return noCue
		}
	}
	return noCue
}
