package ontology

import (
	"slices"
	"strings"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/token"
)

type term struct {
	words []string
	cased bool
	leaf  *Leaf
}

// termIndex lists terms under their first word in lower case: the longest first, and then by priority.
type termIndex map[string][]term

func (o *Ontology) indexTerms() termIndex {
	index := termIndex{}
	for i := range o.Leaves {
		for _, phrase := range o.Leaves[i].Terms {
			t := term{cased: phrase != strings.ToLower(phrase), leaf: &o.Leaves[i]}
			for start, end := range token.Split(phrase) {
				t.words = append(t.words, straight(phrase[start:end]))
			}
			if len(t.words) == 0 {
				continue
			}
			first := strings.ToLower(t.words[0])
			index[first] = append(index[first], t)
			if len(t.words) == 1 {
				index[first+"s"] = append(index[first+"s"], t)
			}
		}
	}
	for _, terms := range index {
		slices.SortStableFunc(terms, func(a, b term) int { return len(b.words) - len(a.words) })
	}
	return index
}

func straight(word string) string {
	if word == "’" {
		return "'"
	}
	return word
}

// Find tags the ontology's terms in text, in order and in bytes. The longest term wins, and then the higher category.
func (o *Ontology) Find(text string) []message.Tag {
	var words []message.Span
	for start, end := range token.Split(text) {
		words = append(words, message.Span{Start: start, End: end})
	}
	var tags []message.Tag
	index := o.terms()
	for i := 0; i < len(words); i++ {
		for _, t := range index[strings.ToLower(text[words[i].Start:words[i].End])] {
			if t.matches(text, words[i:]) {
				last := i + len(t.words) - 1
				tags = append(tags, message.Tag{Span: message.Span{Start: words[i].Start, End: words[last].End}, Category: t.leaf.Category, Label: t.leaf.Name})
				i = last
				break
			}
		}
	}
	return tags
}

func (t term) matches(text string, words []message.Span) bool {
	if len(words) < len(t.words) {
		return false
	}
	for i, want := range t.words {
		word := straight(text[words[i].Start:words[i].End])
		if !t.cased {
			word = strings.ToLower(word)
		}
		if word != want && (i < len(t.words)-1 || strings.TrimSuffix(word, "s") != want) {
			return false
		}
	}
	return true
}
