package corpus

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/wary/wary/internal/text/indicator"
	"github.com/wary/wary/internal/text/token"
)

// traits are a text's features, by kind. Links are not read as words or punctuation.
type traits struct{ function, punctuation, length, links, words []string }

var views = []struct {
	name       string
	linkedOnly bool
	features   func(traits) []string
}{
	{"function words", false, func(t traits) []string { return t.function }},
	{"punctuation", false, func(t traits) []string { return t.punctuation }},
	{"length", false, func(t traits) []string { return t.length }},
	{"link shape", false, func(t traits) []string { return t.links }},
	{"link shape, rows with a link", true, func(t traits) []string { return t.links }},
	{"all four", false, func(t traits) []string { return slices.Concat(t.function, t.punctuation, t.length, t.links) }},
	{"bag of words", false, func(t traits) []string { return t.words }},
}

func traitsOf(text string) (t traits) {
	var prose strings.Builder
	done := 0
	for _, found := range indicator.Scan(text) {
		if found.Kind == indicator.URL || found.Kind == indicator.Domain {
			t.links = append(t.links, linkShape(found)...)
			prose.WriteString(text[done:found.Start])
			done = found.End
		}
	}
	text = prose.String() + text[done:]
	for start, end := range token.Treebank(text) {
		word := text[start:end]
		shape := token.ShapeOf(word)
		if shape == token.Mark {
			t.punctuation = append(t.punctuation, word)
			continue
		}
		if shape == token.Upper && len(word) > 3 {
			t.punctuation = append(t.punctuation, "word in capitals")
		}
		if t.words = append(t.words, strings.ToLower(word)); token.IsStopWord(word) {
			t.function = append(t.function, strings.ToLower(word))
		}
	}
	if strings.Contains(text, "\n") {
		t.punctuation = append(t.punctuation, "line break")
	}
	if text == strings.ToLower(text) {
		t.punctuation = append(t.punctuation, "no capitals")
	}
	sentences := 0
	for range token.Sentences(text) {
		sentences++
	}
	t.length = slices.Concat(atLeast(len(t.words), 2, "words"), atLeast(sentences, 2, "sentences"), atLeast(len(t.words)/max(sentences, 1), 2, "words a sentence"))
	return t
}

// atLeast turns a count into the steps that it reaches, from first on: 2, 3, 4, 6, 8, 12 and so on.
func atLeast(count, first int, what string) (steps []string) {
	for step := first; step <= count; step += 1 << (bits.Len(uint(step)) - 2) {
		steps = append(steps, fmt.Sprint(step, "+ ", what))
	}
	return steps
}

func linkShape(link indicator.Indicator) []string {
	scheme, rest, hasScheme := strings.Cut(link.Value, "://")
	if !hasScheme {
		scheme, rest = "none", link.Value
	}
	_, path, _ := strings.Cut(rest, "/")
	shape := []string{"a link", "scheme " + scheme, "ends ." + link.Host[strings.LastIndex(link.Host, ".")+1:]}
	for _, sign := range []struct {
		name string
		has  bool
	}{
		{"hyphen in host", strings.Contains(link.Host, "-")}, {"digit in host", strings.ContainsAny(link.Host, "0123456789")},
		{"www", strings.HasPrefix(link.Host, "www.")}, {"a path", path != ""}, {"a query", strings.Contains(rest, "?")},
		{"digit in path", strings.ContainsAny(path, "0123456789")},
	} {
		if sign.has {
			shape = append(shape, sign.name)
		}
	}
	return slices.Concat(shape, atLeast(strings.Count(link.Host, "."), 2, "dots in host"), atLeast(len(link.Host), 12, "characters in host"),
		atLeast(len(path), 2, "characters in path"))
}
