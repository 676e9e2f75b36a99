package syntax

import (
	"strings"
	"sync"

	"github.com/wary/wary/internal/text/lexicon"
)

// Each entry is a lemma and the forms that the rules would get wrong.
const (
	irregularVerbs = `be am is are was were been being 'm 're 's, have has had having 've, do does did done doing, go goes went gone,
say said, get got gotten, make made, know knew known, think thought, take took taken, see saw seen, come came, give gave given,
find found, tell told, become became, leave left, feel felt, bring brought, begin began begun, keep kept, hold held,
write wrote written, stand stood, hear heard, mean meant, meet met, run ran, pay paid, sit sat, speak spoke spoken, lead led,
grow grew grown, lose lost, fall fell fallen, send sent, build built, understand understood, break broke broken, spend spent,
drive drove driven, buy bought, choose chose chosen, win won, sell sold, steal stole stolen, forget forgot forgotten,
freeze froze frozen, hide hid hidden, catch caught, withdraw withdrew withdrawn, ring rang rung, lend lent, stick stuck,
show shown, eat ate eaten, fly flew flown, sleep slept, teach taught, use used using, add added adding, die died dying, need needed`
	irregularOthers = `man men, woman women, child children, person people, foot feet, tooth teeth, mouse mice, life lives, wife wives,
thief thieves, good better best, bad worse worst, not n't, will 'll wo, can ca, would 'd, news news, series series`
)

func formsOf(list string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		lemmas := map[string]string{}
		for entry := range strings.SplitSeq(list, ",") {
			forms := strings.Fields(entry)
			for _, form := range forms[1:] {
				lemmas[form] = forms[0]
			}
		}
		return lemmas
	})
}

var verbForms, otherForms = formsOf(irregularVerbs), formsOf(irregularOthers)

// lemma returns a word's dictionary form in lower case.
func lemma(word, pos string) string {
	word = strings.ToLower(word)
	forms := otherForms()
	if classOf(pos) == 'v' {
		forms = verbForms()
	}
	if irregular, listed := forms[word]; listed {
		return irregular
	}
	var ending string
	switch pos {
	case "NNS", "VBZ":
		return singular(word)
	case "VBD", "VBN":
		ending = "ed"
	case "VBG":
		ending = "ing"
	case "JJR":
		ending = "er"
	case "JJS":
		ending = "est"
	}
	stem := strings.TrimSuffix(word, ending)
	last := len(stem) - 1
	switch {
	case stem == word || len(stem) < 2:
		return word
	case stem[last] == 'i':
		return commonest(word, stem[:last]+"y", stem+"e")
	case stem[last] == stem[last-1] && (len(stem) > 6 || !strings.ContainsAny(stem[last:], "lsf")):
		return commonest(word, stem, stem[:last])
	case len(stem) <= 4 && isVowel(stem[last-1]) && !strings.ContainsAny(stem[:last-1]+stem[last:], "aeiouwxy") && lexicon.Find(stem+"e").IsWord():
		// One short syllable would have doubled its consonant: "noted" is not from "not".
		return stem + "e"
	}
	return commonest(word, stem, stem+"e")
}

func isVowel(c byte) bool { return strings.IndexByte("aeiou", c) >= 0 }

func singular(word string) string {
	stem := strings.TrimSuffix(word, "s")
	switch {
	case stem == "" || strings.HasSuffix(stem, "s"):
		return word
	case strings.HasSuffix(stem, "ie"):
		return commonest(stem, stem[:len(stem)-2]+"y", stem)
	case len(stem) > 3 && strings.HasSuffix(stem, "e") && strings.ContainsAny(stem[len(stem)-2:], "sxzho"):
		return commonest(stem, stem[:len(stem)-1], stem)
	}
	return stem
}

// commonest returns the most frequent of the candidates that are words, or else the fallback.
func commonest(fallback string, candidates ...string) string {
	best := lexicon.Root
	for _, candidate := range candidates {
		if node := lexicon.Find(candidate); node.IsWord() && (!best.IsWord() || node.Cost() < best.Cost()) {
			best, fallback = node, candidate
		}
	}
	return fallback
}
