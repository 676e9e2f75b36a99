package secret

import (
	"slices"
	"strings"
)

// byForm finds a secret that starts with a word and shows what it is without a cue before it.
func byForm(text string, start, end int) Secret {
	word := text[start:end]
	switch {
	case isDigit(word[0]):
		if end := cardEnd(text, start); end > 0 {
			return Secret{start, end, Card}
		}
		if isSocialSecurity(text, start) {
			return Secret{start, start + len("000-00-0000"), GovernmentID}
		}
		return namedAfter(text, start)
	case word == "BEGIN":
		return privateKey(text, start)
	case len(word) >= 4 && isDigit(word[2]) && isDigit(word[3]) && isLetter(word[1]):
		if end := ibanEnd(text, start); end > 0 {
			return Secret{start, end, BankAccount}
		}
	}
	if len(word) >= 16 || end < len(text) && (text[end] == '_' || text[end] == '-' || word == "SG") {
		return apiKey(text, start)
	}
	return Secret{}
}

// standsAlone is false for digits inside an id, a link or a decimal.
func standsAlone(text string, start, end int) bool {
	const joiners = "-_/."
	return (start < 2 || strings.IndexByte(joiners, text[start-1]) < 0 || !isAlnum(text[start-2])) &&
		(end+1 >= len(text) || strings.IndexByte(joiners, text[end]) < 0 || !isAlnum(text[end+1]) || text[end] == '.' && isLetter(text[end+1])) &&
		(end == len(text) || !isAlnum(text[end]))
}

// cardEnd tries the usual lengths in turn, since an expiry date often follows the number.
func cardEnd(text string, start int) int {
	for _, size := range [...]int{16, 15, 19, 14} {
		end, digits := digitGroups(text, start, size)
		if digits < 14 {
			return 0
		}
		if digits != size || !standsAlone(text, start, end) {
			continue
		}
		number := strings.Map(func(r rune) rune {
			if r < '0' {
				return -1
			}
			return r
		}, text[start:end])
		grouped := end-start > size && !isDigit(text[start+4])
		if hasIssuer(number) && passesLuhn(number) && cardContext(text, start, end, grouped) {
			return end
		}
	}
	return 0
}

func hasIssuer(number string) bool {
	between := func(low, high string) bool { return number[:len(low)] >= low && number[:len(high)] <= high }
	switch len(number) {
	case 14:
		return between("300", "305") || between("36", "36") || between("38", "39")
	case 15:
		return between("34", "34") || between("37", "37")
	}
	return between("4", "4") || between("50", "58") || between("2200", "2720") || between("60", "65") || between("67", "67") ||
		between("3528", "3589")
}

func passesLuhn(number string) bool {
	sum := 0
	for i := range len(number) {
		digit := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}

// cardContext weighs the words nearby: one long number in ten passes Luhn by chance.
func cardContext(text string, start, end int, grouped bool) bool {
	const reach, shortAnswer = 60, 40
	mentions := func(near string, words ...string) bool {
		return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(near), func(r rune) bool { return r < 'a' || r > 'z' }),
			func(word string) bool { return slices.Contains(words, word) })
	}
	if mentions(text[max(0, start-20):start], "order", "tracking", "id", "ref", "reference", "imei", "timestamp", "serial", "txn") {
		return false
	}
	return grouped || len(text)-(end-start) <= shortAnswer || mentions(text[max(0, start-reach):min(len(text), end+reach)],
		"card", "visa", "mastercard", "amex", "cc", "cvv", "cvc", "exp", "expiry", "expires", "credit", "debit")
}

func isSocialSecurity(text string, start int) bool {
	end, digits := digitGroups(text, start, 9)
	return digits == 9 && end-start == 11 && text[start+3] == '-' && text[start+6] == '-' && standsAlone(text, start, end)
}

// namedAfter finds "482913 is your code" and "use 482913 as the PIN".
func namedAfter(text string, start int) Secret {
	const reach = 7
	end := digitsValue(text, token{start: start}, 4, 8)
	if end == 0 || start > 0 && strings.IndexByte(".,/$", text[start-1]) >= 0 {
		return Secret{}
	}
	t := nextToken(text, end)
	if !strings.EqualFold(t.word, "is") && t.word != "as" {
		return Secret{}
	}
	for range reach {
		previous := t.word
		t = nextToken(text, t.next)
		if name := cueOf(previous, t.word[:runEnd(t.word, 0, isAlnum)]); name.leaf == Code || name.leaf == Password {
			return Secret{start, end, name.leaf}
		}
	}
	return Secret{}
}

// ibanEnd returns the end of the longest run of groups that passes mod 97 (ISO 13616), or 0.
func ibanEnd(text string, start int) int {
	const shortest, longest = 15, 34
	remainder := func(sum int, group string) int {
		for i := range len(group) {
			if isDigit(group[i]) {
				sum = (sum*10 + int(group[i]-'0')) % 97
			} else {
				sum = (sum*100 + int(group[i]|0x20-'a') + 10) % 97
			}
		}
		return sum
	}
	best, sum, size, digits := 0, 0, 4, 0
	for at := start + 4; ; {
		if at < len(text) && text[at] == ' ' {
			at++
		}
		end := runEnd(text[:min(len(text), at+longest)], at, isAlnum)
		group := text[at:end]
		if size += len(group); group == "" || size > longest {
			return best
		}
		sum, digits = remainder(sum, group), digits+count(group, isDigit)
		if size >= shortest && digits*2 > size && remainder(sum, text[start:start+4]) == 1 && standsAlone(text, start, end) {
			best = end
		}
		if len(group) != 4 {
			return best
		}
		at = end
	}
}

// keyPrefixes start the keys of AWS, GitHub, GitLab, Slack, Stripe, Google, SendGrid and others, and JSON web tokens.
var keyPrefixes = [...]string{
	"AKIA", "ASIA", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "xoxa-", "xapp-",
	"sk_live_", "sk_test_", "rk_live_", "whsec_", "sk-", "AIza", "SG.", "npm_", "pypi-", "hf_", "dop_v1_", "shpat_", "xprv", "eyJ",
}

func isKeyByte(c byte) bool { return isAlnum(c) || strings.IndexByte("-_.+/=", c) >= 0 }

func apiKey(text string, start int) Secret {
	if start > 0 && (text[start-1] == '-' || text[start-1] == '_' || text[start-1] == '.' || text[start-1] == '/') {
		return Secret{}
	}
	for _, prefix := range keyPrefixes {
		if !strings.HasPrefix(text[start:], prefix) {
			continue
		}
		end := runEnd(text, start, func(c byte) bool { return isAlnum(c) || c == '-' || c == '_' || c == '.' })
		key := strings.TrimRight(text[start:end], ".")
		body := key[min(len(key), len(prefix)):]
		random := count(body, isDigit) > 0 && count(body, isUpper) > 0 || count(body, isDigit) > 5
		if len(body) >= 16 && random && (prefix != "eyJ" || strings.Count(key, ".") == 2) {
			return Secret{start, start + len(key), Key}
		}
	}
	return Secret{}
}

// privateKey finds a PEM block. One that is cut short runs to the end of the text.
func privateKey(text string, start int) Secret {
	const dashes, longestHeader = "-----", 48
	header, _, closed := strings.Cut(text[start:min(len(text), start+longestHeader)], dashes)
	if !closed || !strings.HasSuffix(text[:start], dashes) || !strings.Contains(header, "PRIVATE KEY") {
		return Secret{}
	}
	end := len(text)
	footer := "END" + strings.TrimPrefix(header, "BEGIN") + dashes
	if at := strings.Index(text[start:], footer); at >= 0 {
		end = start + at + len(footer)
	}
	return Secret{start - len(dashes), end, Key}
}
