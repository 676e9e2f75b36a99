package analyze

import (
	"slices"
	"strings"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/secret"
	"github.com/wary/wary/internal/text/tagger"
)

// tags returns the spans of the message's text. A secret found by its form overrides what the network says there.
func (m *Model) tags(d *Document, tokenTags []int32, secrets []secret.Secret) []message.Tag {
	var tags []message.Tag
	add := func(span message.Span, label string) {
		category, leaf := splitSpanLabel(label)
		tags = append(tags, message.Tag{Span: span, Category: category, Label: leaf})
	}
	addSecret := func(s secret.Secret) {
		if i := slices.IndexFunc(m.Spans, func(label string) bool { return strings.HasSuffix(label, "/"+s.Leaf) }); i >= 0 {
			add(message.Span{Start: s.Start, End: s.End}, m.Spans[i])
		}
	}
	text := d.parts[textPart].Window
	for _, found := range tagger.Spans(d.Tokens[text.First:text.End], tokenTags[text.First:text.End]) {
		span := d.span(textPart, found.Start, found.End)
		for ; len(secrets) > 0 && secrets[0].End <= span.Start; secrets = secrets[1:] {
			addSecret(secrets[0])
		}
		if len(secrets) == 0 || span.End <= secrets[0].Start {
			add(span, m.Spans[found.Label])
		}
	}
	for _, s := range secrets {
		addSecret(s)
	}
	return tags
}

// keepTags copies a window's tags into its document's. Where windows overlap, each keeps the half it saw more context of.
func keepTags(all []int32, w Window, tags []int32) {
	skip := 0
	if w.First > 0 {
		skip = min((WindowTokens-windowStride)/2, len(tags))
	}
	if tags != nil {
		copy(all[w.First+skip:], tags[skip:])
	}
}
