package indicator

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }

func all(s string, is func(byte) bool) bool { return runEnd(s, 0, is) == len(s) }

func runEnd(s string, at int, is func(byte) bool) int {
	for at < len(s) && is(s[at]) {
		at++
	}
	return at
}

// byteAt returns 0 outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

func runeSize(text string, at int) int {
	_, size := utf8.DecodeRuneInString(text[at:])
	return size
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// isUnspaced tells the scripts that run on into a link without a space: Thai to Myanmar, Khmer and East Asian.
func isUnspaced(r rune) bool {
	return r >= 0xE00 && r < 0x10A0 || r >= 0x1780 && r < 0x1800 || r >= 0x2E80 && r < 0xD7B0
}

// isWordRune also takes circled letters and invisible marks, which browsers fold or drop in a host.
func isWordRune(r rune) bool {
	return !isUnspaced(r) && (unicode.IsLetter(r) || unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd) ||
		r >= 'Ⓐ' && r <= 'ⓩ')
}

func isInvisible(r rune) bool { return unicode.Is(unicode.Cf, r) }

// wordEnd returns the end of the word at start. Hyphens, underscores and invisible marks count only inside it.
func wordEnd(text string, start int) int {
	end := start
	for at := start; at < len(text); {
		c := text[at]
		switch {
		case isAlnum(c):
			at++
			end = at
		case c < utf8.RuneSelf:
			if at == start || c != '-' && c != '_' {
				return end
			}
			at++
		default:
			r, size := utf8.DecodeRuneInString(text[at:])
			if isWordRune(r) {
				end = at + size
			} else if at == start || !isInvisible(r) {
				return end
			}
			at += size
		}
	}
	return end
}

// bracketed returns the length of a mark or its name in brackets at the start of s, as in "[.]" and "(dot)", or 0.
func bracketed(s string, mark byte, name string) int {
	pair := strings.IndexByte("[({", byteAt(s, 0))
	switch {
	case pair < 0:
	case byteAt(s, 1) == mark && byteAt(s, 2) == "])}"[pair]:
		return 3
	case name != "" && byteAt(s, 1+len(name)) == "])}"[pair] && hasPrefixFold(s[1:], name):
		return len(name) + 2
	}
	return 0
}

// spacedMark is bracketed with a space allowed on either side, and also takes the name in capitals, as in " DOT ".
func spacedMark(s string, mark byte, name string) int {
	lead := 0
	if byteAt(s, 0) == ' ' {
		lead = 1
		if byteAt(s, 1+len(name)) == ' ' && s[1:1+len(name)] == name {
			return len(name) + 2
		}
	}
	size := bracketed(s[lead:], mark, name)
	if size == 0 {
		return 0
	}
	if lead == 1 && byteAt(s, lead+size) == ' ' {
		size++
	}
	return lead + size
}

// dotSize returns the length of the dot at the start of s, however it is spelt, or 0.
func dotSize(s string) int {
	switch byteAt(s, 0) {
	case '.':
		if byteAt(s, 1) == ']' && isAlnum(byteAt(s, 2)) {
			return 2
		}
		return 1
	case '\\':
		if byteAt(s, 1) == '.' {
			return 2
		}
	case ' ', '[', '(', '{':
		if size := spacedMark(s, '.', "DOT"); size > 0 {
			return size
		}
		if strings.HasPrefix(s, "[.") {
			return 2
		}
	case 0xE3, 0xEF:
		if strings.HasPrefix(s, "。") || strings.HasPrefix(s, "．") || strings.HasPrefix(s, "｡") {
			return 3
		}
	}
	return 0
}

// atSize returns the length of the at sign at the start of s, however it is spelt, or 0.
func atSize(s string) int {
	switch {
	case byteAt(s, 0) == '@':
		return 1
	case strings.HasPrefix(s, " @ "):
		return 3
	}
	return spacedMark(s, '@', "AT")
}
