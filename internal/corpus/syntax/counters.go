package syntax

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
)

const (
	// verbReach is how many words may stand between a listed verb and its term.
	verbReach = 4
	// rememberedSentences bounds the search for a similar sentence.
	rememberedSentences = 50
)

var pathPattern = regexp.MustCompile(`(?:^|[\s"'(])((?:[A-Za-z]:\\|\\\\|%\w+%\\|~/|\.\.?/|/[\w.-]+/)[^\s"'<>]*[\w/\\])`)

// Paths returns the Windows and Unix file paths of a text, in bytes.
func Paths(text string) (paths []message.Span) {
	if !strings.ContainsAny(text, `/\`) {
		return nil
	}
	for _, at := range pathPattern.FindAllStringSubmatchIndex(text, -1) {
		paths = append(paths, message.Span{Start: at[2], End: at[3]})
	}
	return paths
}

func (a *Analyzer) count(sentence string, words []Word) labelled.Counters {
	c := labelled.Counters{Links: strings.Count(sentence, "_url_"), Paths: len(Paths(sentence)) + strings.Count(sentence, "_path_")}
	for _, found := range indicator.Scan(sentence) {
		if found.Kind == indicator.URL || found.Kind == indicator.Domain {
			c.Links++
		}
	}
	for i := range words {
		for _, phrase := range a.ontology.Watch.Urgency {
			if startsWith(words[i:], phrase) {
				c.Urgency++
				break
			}
		}
		for _, phrase := range a.ontology.Watch.Bigrams {
			if startsWith(words[i:], phrase) {
				c.ListedBigrams = append(c.ListedBigrams, phrase)
			}
		}
	}
	for _, term := range a.ontology.Find(sentence) {
		first, _ := slices.BinarySearchFunc(words, term.Start, func(w Word, at int) int { return w.Start - at })
		for _, w := range slices.Backward(words[max(first-1-verbReach, 0):first]) {
			if slices.Contains(a.ontology.Watch.Verbs, w.Lemma) {
				c.VerbNouns = append(c.VerbNouns, w.Lemma+" "+strings.ToLower(sentence[term.Start:term.End]))
				break
			}
		}
	}
	return c
}

// startsWith reports whether the first words are a phrase, as written or as lemmas.
func startsWith(words []Word, phrase string) bool {
	for _, w := range words {
		want, rest, more := strings.Cut(phrase, " ")
		if !strings.EqualFold(w.Text, want) && w.Lemma != want {
			return false
		}
		if !more {
			return true
		}
		phrase = rest
	}
	return false
}

// bag holds the lemmas of a sentence's content words, sorted and once each.
type bag []string

func bagOf(words []Word) (b bag) {
	for _, w := range words {
		if w.IsContent() {
			b = append(b, w.Lemma)
		}
	}
	slices.Sort(b)
	return slices.Compact(b)
}

// closest returns the highest cosine with any of the others, to three places.
func (b bag) closest(others []bag) (best float64) {
	for _, other := range others {
		shared := 0.0
		for _, lemma := range b {
			if _, found := slices.BinarySearch(other, lemma); found {
				shared++
			}
		}
		if shared > 0 {
			best = max(best, shared/math.Sqrt(float64(len(b)*len(other))))
		}
	}
	return math.Round(best*1000) / 1000
}
