package paper

import (
	"slices"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/tagger"
	"github.com/wary/wary/internal/text/token"
)

// cse tags the words of each sentence with the ontology's three categories.
type cse struct{}

func (cse) config(design tagger.Design) tagger.Config {
	return tagger.Config{Design: design, Spans: ontology.Categories}
}

func (cse) covers(r *labelled.Record) bool {
	return slices.ContainsFunc(r.Passages(), func(p *labelled.Passage) bool { return p.Spans != nil })
}

func (cse) examples(n *tagger.Network, r *labelled.Record) []tagger.Example {
	var examples []tagger.Example
	for _, passage := range r.Passages() {
		var spans []tagger.Span
		offsets := message.NewOffsets(passage.Text)
		for _, s := range passage.Spans {
			if label := slices.Index(n.Spans, s.Category); label >= 0 {
				spans = append(spans, tagger.Span{Start: offsets.Byte(s.Start), End: offsets.Byte(s.End), Label: label})
			}
		}
		for _, tokens := range sentences(n.Vocabulary, passage.Text) {
			examples = append(examples, tagger.Example{Tokens: tokens, Tags: tagger.Tags(tokens, spans)})
		}
	}
	return examples
}

func (cse) predict(n *tagger.Network, r *labelled.Record) []message.Verdict {
	var verdicts []message.Verdict
	var p nn.Pass
	for _, passage := range r.Passages() {
		var v message.Verdict
		for _, tokens := range sentences(n.Vocabulary, passage.Text) {
			p.Reset()
			for _, s := range tagger.Spans(tokens, n.Predict(&p, [][]token.Token{tokens})[0].Tags) {
				v.Tags = append(v.Tags, message.Tag{Span: message.Span{Start: s.Start, End: s.End}, Category: n.Spans[s.Label]})
			}
		}
		v.CountPoints(&message.Message{Text: passage.Text})
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// sentences returns the tokens of each sentence that has any. Their offsets count in text.
func sentences(v *token.Vocabulary, text string) [][]token.Token {
	var all [][]token.Token
	for first, last := range token.Sentences(text) {
		var tokens []token.Token
		for start, end := range token.Split(text[first:last]) {
			tokens = v.AppendWord(tokens, text, first+start, first+end)
		}
		if len(tokens) > 0 {
			all = append(all, tokens)
		}
	}
	return all
}
