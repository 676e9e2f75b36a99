package link

import (
	"strings"
	"sync"
	"unicode"

	"github.com/wary/wary/internal/detect/link/hostgram"
	"github.com/wary/wary/internal/text/restore"
)

var imitationDetails = map[string]string{
	CodeLookalike:   "%s is made to look like %s's address, and is not.",
	CodeTypo:        "%s is one slip away from %s's name.",
	CodeBrandInHost: "%s carries the name of %s but is not one of its known domains.",
}

var alike = strings.NewReplacer("rn", "m", "vv", "w", "0", "o", "1", "l", "i", "l", "3", "e", "5", "s")

// skeleton gives one spelling to the ASCII names that a hasty reader confuses.
func skeleton(name string) string { return alike.Replace(name) }

func isSeparator(r rune) bool { return r == '.' || r == '-' || r == '_' }

// imitation says whether and how an unknown host imitates a brand.
func imitation(h host) (string, *brand) {
	plain := h.owned
	if !isASCII(plain) {
		plain = restore.Domain(plain)
	}
	written, parts := strings.FieldsFunc(h.owned, isSeparator), strings.FieldsFunc(plain, isSeparator)
	shapes := strings.FieldsFunc(skeleton(plain), isSeparator)
	joined, joinedShape := strings.Join(written, ""), strings.Join(shapes, "")
	lured := lureWord(h) != "" || h.is(cheap)
	code, imitated := "", (*brand)(nil)
	for _, word := range brands().words {
		switch {
		case !strings.Contains(joinedShape, word.shape):
			if imitated == nil && hasTypo(parts, word, lured) {
				code, imitated = CodeTypo, word.brand
			}
		case strings.Contains(joined, word.text):
			if carries(h, written, word, lured) {
				code, imitated = CodeBrandInHost, word.brand
			}
		case len(word.text) >= 7 && !word.ordinary, len(word.text) >= 4 && hasPart(shapes, word.shape) && (lured || len(word.text) > 4):
			return CodeLookalike, word.brand
		}
	}
	return code, imitated
}

func hasPart(parts []string, word string) bool {
	for _, part := range parts {
		if strings.TrimRight(part, "0123456789") == word || part == word {
			return true
		}
	}
	return false
}

// carries reports whether a host that contains a brand's word uses it as that name.
func carries(h host, parts []string, word term, lured bool) bool {
	for _, domain := range word.brand.domains {
		if strings.Contains(domain, ".") && strings.Contains("."+h.owned+".", "."+domain+".") {
			return true // The brand's whole domain is a mere subdomain here.
		}
	}
	whole := hasPart(parts, word.text)
	for _, part := range parts {
		before, after, ok := strings.Cut(part, word.text)
		if ok && !whole && (before == "" || before == "my" || lures()[before] != 0) && (after == "" || lures()[after] != 0) {
			return !word.ordinary || len(word.text) > 3 && (lures()[before] == strongLure || lures()[after] == strongLure || lured)
		}
	}
	inSiteName := strings.Contains(strings.ReplaceAll(h.site, "-", ""), word.text)
	switch {
	case word.ordinary:
		return whole && lured
	case !inSiteName && !lured && !strings.Contains(h.owned, "-"):
		return false // "facebook.firm.example" is the firm's page about the brand.
	case len(word.text) < 6:
		return whole || lured && len(word.text) > 3 && strings.HasPrefix(h.site, word.text)
	}
	return whole || lured || strings.Contains(h.owned, "-") || h.is(subdomains)
}

// hasTypo finds a part that is one edit from a brand's word, or two from a long one. Short words have too many
// honest neighbours, so they count only beside a lure.
func hasTypo(parts []string, word term, lured bool) bool {
	if word.ordinary || len(word.text) < 6 || len(word.text) < 8 && !lured && len(parts) > 1 {
		return false
	}
	allowed := 1
	if len(word.text) >= 12 {
		allowed = 2
	}
	for _, part := range parts {
		if part[0] == word.text[0] && withinEdits(part, word.text, allowed) && (lured || len(word.text) >= 8 || keepsLetters(part, word.text)) {
			return true
		}
	}
	return false
}

// keepsLetters tells a typo that only swaps or doubles letters, which seldom gives another real name.
func keepsLetters(typo, word string) bool {
	return strings.Trim(typo, word) == "" && strings.Trim(word, typo) == "" && len(typo) >= len(word)
}

// withinEdits reports whether so many insertions, deletions, changes or swaps can turn a into b.
func withinEdits(a, b string, edits int) bool {
	if len(a) > len(b)+edits || len(b) > len(a)+edits {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return true
	}
	if edits == 0 {
		return false
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinEdits(a[1:], b, edits-1) || withinEdits(a, b[1:], edits-1) || withinEdits(a[1:], b[1:], edits-1) ||
		swapped && withinEdits(a[2:], b[2:], edits-1)
}

// hasForeignLookalikes tells a label that mixes Latin with Cyrillic or Greek, or has only their Latin-looking letters
// under an ASCII ending. An honest name in one language does neither.
func hasForeignLookalikes(h host) bool {
	if isASCII(h.owned) {
		return false
	}
	for label := range strings.FieldsFuncSeq(h.owned, isSeparator) {
		borrowed := strings.ContainsFunc(label, func(r rune) bool { return unicode.In(r, unicode.Cyrillic, unicode.Greek, unicode.Armenian) })
		latin := strings.ContainsFunc(label, func(r rune) bool { return r >= 'a' && r <= 'z' })
		if borrowed && (latin || strings.Trim(label, "асеһіјорԛѕԝхуӏԁ") == "" && h.name[len(h.name)-1] < unicode.MaxASCII) {
			return true
		}
	}
	return false
}

type lure uint8

const (
	weakLure   lure = iota + 1 // also common in honest names
	strongLure                 // seldom in an honest site's own name
)

var lures = sync.OnceValue(func() map[string]lure {
	table := map[string]lure{}
	for strength, list := range map[lure]string{
		strongLure: `login logon signin verify verification validate confirm unlock suspended reactivate recovery restore secure
			redelivery redeliver reschedule refund rebate claim airdrop giveaway nitro webscr authenticate unusual payee kyc unpaid`,
		weakLure: `account accounts security update support help helpdesk service billing payment pay alert auth id online wallet
			parcel package delivery track tracking toll fee gift gifts reward rewards prize bonus free promo tax gov review cancel
			device connect portal official customer access notice webmail bank`,
	} {
		for word := range strings.FieldsSeq(list) {
			table[word] = strength
		}
	}
	return table
})

// lureWord returns a lure word from the name that the owner registered: a strong one in a hyphenated name, or any
// two. A plain subdomain such as "login" is what honest sites use, so only hyphenated ones count.
func lureWord(h host) string {
	words := 0
	for rest := h.owned; rest != ""; {
		var label string
		label, rest, _ = strings.Cut(rest, ".")
		if rest != "" && !strings.Contains(label, "-") {
			continue
		}
		for part := range strings.SplitSeq(label, "-") {
			for _, word := range lureWordsIn(strings.TrimRight(part, "0123456789")) {
				if word != "" {
					words++
				}
				if lures()[word] == strongLure && strings.Contains(label, "-") || words == 2 {
					return word
				}
			}
		}
	}
	return ""
}

// lureWordsIn returns the longest lure word that starts a part, and the longest that ends the rest.
func lureWordsIn(part string) (words [2]string) {
	const shortest, longest = 5, 12
	if lures()[part] != 0 {
		return [2]string{part}
	}
	for size := min(longest, len(part)); size >= shortest && words[0] == ""; size-- {
		if lures()[part[:size]] != 0 {
			words[0], part = part[:size], part[size:]
		}
	}
	for size := min(longest, len(part)); size >= shortest && words[1] == ""; size-- {
		if lures()[part[len(part)-size:]] != 0 {
			words[1] = part[len(part)-size:]
		}
	}
	return words
}

// looksRandom tells a registered name with a long run of consonants, or one that keeps switching to digits.
func looksRandom(h host) bool {
	label, _, _ := strings.Cut(h.site, ".")
	run, longestRun, switches := 0, 0, 0
	for i := range len(label) {
		c := label[i]
		if run++; c < 'a' || c > 'z' || strings.IndexByte("aeiouy", c) >= 0 {
			run = 0
		}
		longestRun = max(longestRun, run)
		if i > 0 && isAlnum(c) && isAlnum(label[i-1]) && (c <= '9') != (label[i-1] <= '9') {
			switches++
		}
	}
	return longestRun >= 7 || switches >= 3
}

// phishingLogOdds is passed by one or two honest links in a hundred in the development data.
const phishingLogOdds = 1.0

func resemblesPhishing(h host) bool { return hostgram.LogOdds(hostWeights, h.site) > phishingLogOdds }
