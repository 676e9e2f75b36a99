package tagger

import (
	"sort"

	"github.com/wary/wary/internal/text/token"
)

// Span labels bytes of a text. Label is an index into Config.Spans.
type Span struct{ Start, End, Label int }

// Outside is the tag of a token in no span. Each label then has two: one that begins a span, and one inside it.
const Outside = 0

func (c *Config) tagCount() int { return 1 + 2*len(c.Spans) }
func beginTag(label int) int32  { return int32(1 + 2*label) }
func labelOf(tag int32) int     { return int(tag-1) / 2 }

// Tags returns a tag for each token. A token belongs to a span that it overlaps.
func Tags(tokens []token.Token, spans []Span) []int32 {
	tags := make([]int32, len(tokens))
	for _, span := range spans {
		tag := beginTag(span.Label)
		i := sort.Search(len(tokens), func(i int) bool { return int(tokens[i].End) > span.Start })
		for ; i < len(tokens) && int(tokens[i].Start) < span.End; i++ {
			tags[i], tag = tag, beginTag(span.Label)+1
		}
	}
	return tags
}

// Spans undoes Tags. A word follows its first subword, so spans hold whole words.
func Spans(tokens []token.Token, tags []int32) []Span {
	var spans []Span
	open := false
	for i, t := range tokens {
		tag := tags[i]
		switch {
		case t.Shape == token.Inner:
		case tag == Outside:
			open = false
		case !open || tag == beginTag(labelOf(tag)) || spans[len(spans)-1].Label != labelOf(tag):
			spans, open = append(spans, Span{Start: int(t.Start), Label: labelOf(tag)}), true
		}
		if open {
			spans[len(spans)-1].End = int(t.End)
		}
	}
	return spans
}
