// Package style measures how an English text is written: the cues that studies of deception count, and a pair of
// language models.
package style

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/text/token"
)

// longWord is the number of letters from which a word is long.
const longWord = 7

// Groups name the kinds of cue.
var Groups = []string{
	"sentence length", "diversity", "long words", "modal", "tentative", "negation", "certainty", "reasoning", "emotion",
}

// lists holds the groups that count words. Each list gives one value.
var lists = map[string][]string{
	"modal": {"can ca cannot could may might must shall should ought will wo 'll would 'd"},
	"tentative": {`maybe perhaps possibly possible probably likely apparently presumably seem seems seemed appear appears guess
		suppose assume hope hopefully wonder unsure somewhat somehow sometimes almost kinda sorta depends`},
	"negation": {"no not n't never none nobody nothing nowhere neither nor cannot dont cant wont didnt isnt"},
	"certainty": {`always never certain certainly definitely absolutely totally completely entirely clearly obviously surely sure
		undoubtedly guarantee guaranteed promise exactly truly honestly indeed proven every`},
	"reasoning": {
		"but except without unless however although though rather otherwise whereas instead either or",
		"because since therefore hence thus cause causes caused reason why due result effect consequently depends",
	},
	"emotion": {
		"angry anger mad furious annoyed annoying outraged hate hated rage stupid idiot damn hell rude insult blame fight",
		"sad sadly sorry unhappy miserable lonely alone cry crying tears grief miss lost loss hurt regret depressed disappointed",
		`good great nice happy glad love loved lovely wonderful amazing excellent beautiful enjoy enjoyed pleasant pleased
		perfect fantastic fun kind friendly lucky congratulations thanks thank`,
		`bad worse worst awful terrible horrible nasty dirty ugly disgusting unpleasant pain painful afraid scared fear worried
		worry danger dangerous wrong problem trouble failed`,
	},
}

var sets = sync.OnceValue(func() map[string][]map[string]bool {
	sets := make(map[string][]map[string]bool)
	for group, texts := range lists {
		for _, text := range texts {
			set := make(map[string]bool)
			for word := range strings.FieldsSeq(text) {
				set[word] = true
			}
			sets[group] = append(sets[group], set)
		}
	}
	return sets
})

// Tokens returns a text's words and marks in lower case.
func Tokens(text string) []string {
	text = strings.ToLower(strings.ReplaceAll(text, "’", "'"))
	var tokens []string
	for start, end := range token.Treebank(text) {
		tokens = append(tokens, text[start:end])
	}
	return tokens
}

// Cues returns the values of each of Groups. All but the sentence length are shares of the text's words.
func Cues(text string) map[string][]float64 {
	words := slices.DeleteFunc(Tokens(text), func(word string) bool { return !strings.ContainsFunc(word, unicode.IsLetter) })
	share := func(counts func(string) bool) float64 {
		count := 0
		for _, word := range words {
			if counts(word) {
				count++
			}
		}
		return float64(count) / float64(max(len(words), 1))
	}
	sentences := 0
	for range token.Sentences(text) {
		sentences++
	}
	seen := make(map[string]int)
	cues := map[string][]float64{
		"sentence length": {float64(len(words)) / float64(max(sentences, 1))},
		"diversity":       {share(func(word string) bool { seen[word]++; return seen[word] == 1 })},
		"long words":      {share(func(word string) bool { return utf8.RuneCountInString(word) >= longWord })},
	}
	for group, lists := range sets() {
		for _, set := range lists {
			cues[group] = append(cues[group], share(func(word string) bool { return set[word] }))
		}
	}
	return cues
}
