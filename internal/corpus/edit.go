package corpus

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
)

// edit replaces bytes of a text.
type edit struct {
	start, end int
	text       string
}

// rewrite applies edits, which are in order and apart, and moves the spans with their words. A span that covers part of
// an edit grows to cover all of it. The syntactic layer no longer fits, and is dropped.
func rewrite(p *labelled.Passage, edits []edit) {
	if len(edits) == 0 {
		return
	}
	var out strings.Builder
	// ends holds where each edit's text ends in the result.
	ends, done := make([]int, len(edits)), 0
	for i, e := range edits {
		out.WriteString(p.Text[done:e.start])
		out.WriteString(e.text)
		ends[i], done = out.Len(), e.end
	}
	out.WriteString(p.Text[done:])
	text, tags := out.String(), tagsOf(p)
	p.Text, p.Sentences = text, nil
	if len(tags) == 0 {
		return
	}

	offsets, last := message.NewOffsets(text), 0
	spans, successors := make([]labelled.Span, 0, len(tags)), make([]labelled.Span, len(tags))
	for n, tag := range tags {
		start, end := tag.Start, tag.End
		if i := sort.Search(len(edits), func(i int) bool { return edits[i].start > tag.Start }) - 1; i >= 0 {
			if start = ends[i] + tag.Start - edits[i].end; tag.Start < edits[i].end {
				start = ends[i] - len(edits[i].text)
			}
		}
		if i := sort.Search(len(edits), func(i int) bool { return edits[i].start >= tag.End }) - 1; i >= 0 {
			end = ends[i] + max(tag.End-edits[i].end, 0)
		}
		start = max(start, last)
		covered := strings.TrimLeft(text[start:max(start, end)], " \n")
		if tag.Start, tag.End = end-len(covered), end-len(covered)+len(strings.TrimRight(covered, " \n")); !tag.Empty() {
			successors[n], last = spanOf(tag, offsets), tag.End
			spans = append(spans, successors[n])
		}
	}
	setSpans(p, spans, successors)
}

// tagsOf returns a passage's spans in bytes.
func tagsOf(p *labelled.Passage) []message.Tag {
	if len(p.Spans) == 0 {
		return nil
	}
	offsets, tags := message.NewOffsets(p.Text), make([]message.Tag, len(p.Spans))
	for i, s := range p.Spans {
		tags[i] = message.Tag{Span: message.Span{Start: offsets.Byte(s.Start), End: offsets.Byte(s.End)}, Category: s.Category, Label: s.Label}
	}
	return tags
}

func spanOf(tag message.Tag, offsets message.Offsets) labelled.Span {
	return labelled.Span{Start: offsets.Point(tag.Start), End: offsets.Point(tag.End), Label: tag.Label, Category: tag.Category}
}

// tagOver returns the index of the first of some ordered tags that overlaps a stretch, or -1.
func tagOver(tags []message.Tag, start, end int) int {
	if i := sort.Search(len(tags), func(i int) bool { return tags[i].End > start }); i < len(tags) && tags[i].Start < end {
		return i
	}
	return -1
}

// layer joins lists of ordered tags. Where tags overlap, the earlier list wins.
func layer(lists ...[]message.Tag) (all []message.Tag) {
	for _, list := range lists {
		kept := all
		for _, tag := range list {
			if tagOver(kept, tag.Start, tag.End) < 0 {
				all = append(all, tag)
			}
		}
		slices.SortFunc(all, func(a, b message.Tag) int { return cmp.Compare(a.Start, b.Start) })
	}
	return all
}

// inCaseOf gives a word the capitals of another.
func inCaseOf(model, word string) string {
	_, size := utf8.DecodeRuneInString(model)
	switch {
	case model[:size] == strings.ToLower(model[:size]):
		return strings.ToLower(word)
	case len(model) > size && model == strings.ToUpper(model):
		return strings.ToUpper(word)
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// wholeText returns all that a record says.
func wholeText(r *labelled.Record) string {
	parts := []string{r.Subject}
	for _, p := range r.Passages() {
		parts = append(parts, p.Text)
	}
	return strings.TrimSpace(strings.Join(append(parts, r.Quoted), "\n"))
}
