// Package slang spells out the abbreviations and informal spellings of English chat.
package slang

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/wary/wary/internal/text/lexicon"
	"github.com/wary/wary/internal/text/spell"
)

//go:embed slang.txt
var list string

var plainForms = sync.OnceValue(func() map[string]string {
	forms := map[string]string{}
	for line := range strings.Lines(list) {
		plain, spellings, _ := strings.Cut(line, ":")
		for spelling := range strings.FieldsSeq(spellings) {
			forms[spelling] = plain
		}
	}
	return forms
})

// Expand spells out abbreviations (AFAIK), and mends dropped g's (goin) and stretched letters (sooo). Links, handles,
// punctuation and spacing are kept. It assumes English.
func Expand(text string) string { return spell.ReplaceWords(text, expandWord) }

func expandWord(word string) string {
	lower := strings.ToLower(word)
	// A short word in capitals is more often an initial or a name: plan B, BC, DA.
	if len(word) <= 2 && word == strings.ToUpper(word) && word != "U" && word != "B4" {
		return word
	}
	plain, listed := plainForms()[lower]
	if !listed {
		plain = mend(lower, word == lower)
	}
	switch {
	case plain == "":
		return word
	case word[0] != lower[0] && word[1:] == lower[1:]:
		return strings.ToUpper(plain[:1]) + plain[1:]
	}
	return plain
}

// mend returns the word that an unlisted spelling stands for, or "".
func mend(word string, lowerCase bool) string {
	const rareCost = 15
	if node := lexicon.Find(word); node.IsWord() && node.Cost() < rareCost {
		return ""
	}
	if stem := strings.TrimSuffix(word, "'"); lowerCase && len(stem) > 3 && strings.HasSuffix(stem, "in") && lexicon.Find(stem+"g").IsWord() {
		return stem + "g"
	}
	single, double := squeeze(word, 1), squeeze(word, 2)
	if double == word || len(single) < 2 {
		return ""
	}
	if plain, listed := plainForms()[single]; listed {
		return plain
	}
	// A word that is not listed has the highest cost.
	if lexicon.Find(double).Cost() < lexicon.Find(single).Cost() {
		single = double
	}
	if lexicon.Find(single).IsWord() {
		return single
	}
	return ""
}

// squeeze shortens each run of three or more of a letter to the given length.
func squeeze(word string, length int) string {
	var out strings.Builder
	for start, end := 0, 0; start < len(word); start = end {
		for end < len(word) && word[end] == word[start] {
			end++
		}
		if end-start >= 3 {
			start = end - length
		}
		out.WriteString(word[start:end])
	}
	return out.String()
}
