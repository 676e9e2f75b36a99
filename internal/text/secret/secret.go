// Package secret finds the values of passwords, codes, cards, accounts and keys in text, by their form and context.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// The ontology's leaves that a secret can have.
const (
	Password     = "password"
	Code         = "code"
	Card         = "card"
	BankAccount  = "bank_account"
	Key          = "key"
	GovernmentID = "government_id"
	GiftCard     = "gift_card"
)

// Secret is one value. Start and End count bytes, end exclusive.
type Secret struct {
	Start, End int
	Leaf       string
}

// Find returns the secrets of text in order. They never overlap.
func Find(text string) []Secret {
	var (
		found    []Secret
		phrase   phraseFinder
		previous string
	)
	for at := 0; at < len(text); at++ {
		if !isAlnum(text[at]) {
			continue
		}
		end := runEnd(text, at, isAlnum)
		word := text[at:end]
		if words := phrase.add(text, at, end); words.Leaf != "" {
			found = append(found, words)
		}
		if value := byForm(text, at, end); value.Leaf != "" {
			found, end = append(found, value), value.End
		} else if name := cueOf(previous, word); name.leaf != "" {
			if value := name.valueAfter(text, end); value.Leaf != "" {
				found = append(found, value)
			}
		}
		previous, at = word, end
	}
	if words := phrase.finish(); words.Leaf != "" {
		found = append(found, words)
	}
	return merged(found)
}

// merged orders secrets and joins those that overlap, under the first one's leaf.
func merged(found []Secret) []Secret {
	slices.SortStableFunc(found, func(a, b Secret) int { return cmp.Compare(a.Start, b.Start) })
	kept := found[:0]
	for _, next := range found {
		if last := len(kept) - 1; last >= 0 && next.Start < kept[last].End {
			kept[last].End = max(kept[last].End, next.End)
		} else {
			kept = append(kept, next)
		}
	}
	return kept
}

// Mask hides each secret, given in order, behind an asterisk a code point. Spaces and line breaks stay.
func Mask(text string, secrets []Secret) string {
	if len(secrets) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, s := range secrets {
		start := max(s.Start, done)
		if s.End <= start {
			continue
		}
		out.WriteString(text[done:start])
		for _, r := range text[start:s.End] {
			if !unicode.IsSpace(r) {
				r = '*'
			}
			out.WriteRune(r)
		}
		done = s.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// Bare finds the value in a text that is little but a code or a password, as the answer "ok its 482913" is.
// Only the question before it can tell whether the value is a secret.
func Bare(text string) (start, end int, ok bool) {
	const longest, mostOtherWords = 160, 1
	if len(text) > longest {
		return 0, 0, false
	}
	others := 0
	for t := nextToken(text, 0); t.start < len(text); t = nextToken(text, t.next) {
		if isFiller(t.word) {
			continue
		}
		valueEnd := digitsValue(text, t, 3, 19)
		if valueEnd == 0 && looksLikePassword(t.word) {
			valueEnd = t.end
		}
		if valueEnd == 0 || ok {
			if others++; others > mostOtherWords || isQuantityWord(t.word) {
				return 0, 0, false
			}
			continue
		}
		start, end, ok = t.start, valueEnd, true
		t.next = max(t.next, valueEnd)
	}
	return start, end, ok
}

func isFiller(word string) bool {
	var buffer [longestCue]byte
	switch string(lower(&buffer, word)) {
	case "", "ok", "okay", "k", "yes", "yeah", "yep", "sure", "fine", "alright", "right", "well", "so", "um", "uh", "oh", "it",
		"its", "it's", "it’s", "is", "was", "that", "thats", "that's", "this", "here", "you", "u", "go", "the", "my", "a", "i",
		"got", "get", "just", "says", "said", "shows", "reads", "think", "be", "should", "try", "use", "new", "one", "number",
		"came", "through", "sorry", "thanks", "thank", "thx", "please", "sir", "and", "now", "code", "pin", "otp", "password":
		return true
	}
	return false
}

// isQuantityWord tells a word that makes the number beside it a time, a place or an amount.
func isQuantityWord(word string) bool {
	var buffer [longestCue]byte
	switch string(lower(&buffer, word)) {
	case "in", "at", "by", "since", "about", "around", "only", "room", "order", "port", "page", "year", "error", "dollars",
		"pounds", "euros", "usd", "rs", "am", "pm":
		return true
	}
	return false
}
