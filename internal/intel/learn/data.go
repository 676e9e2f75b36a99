package learn

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/intel/gazetteer"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/tagger"
	"github.com/wary/wary/internal/text/token"
)

// Row is a text and its labelled spans, which count bytes once loaded.
type Row struct {
	Text  string
	Spans []struct {
		labelled.Span
		Link  string
		Title string `json:"link_title"`
	}
	Events []struct {
		Trigger int
		Args    []struct {
			Span int
			Role string
		}
	}
}

// Load reads the rows of some files.
func Load(files ...string) ([]Row, error) {
	var rows []Row
	for _, file := range files {
		err := labelled.Decode(file, func(r Row) error {
			offsets := message.NewOffsets(r.Text)
			for i, s := range r.Spans {
				if s.Start < 0 || s.End <= s.Start || s.End > offsets.Point(len(r.Text)) {
					return fmt.Errorf("span %d-%d does not lie within the text", s.Start, s.End)
				}
				r.Spans[i].Start, r.Spans[i].End = offsets.Byte(s.Start), offsets.Byte(s.End)
			}
			for _, event := range r.Events {
				indices := []int{event.Trigger}
				for _, arg := range event.Args {
					indices = append(indices, arg.Span)
				}
				if slices.Min(indices) < 0 || slices.Max(indices) >= len(r.Spans) {
					return fmt.Errorf("an event names a span that is not among the %d", len(r.Spans))
				}
			}
			rows = append(rows, r)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// document is a row under the tagger's labels, with its spans in order and apart.
type document struct {
	text  string
	spans []entity.Entity
}

func (s *Source) document(r Row) document {
	var spans []entity.Entity
	add := func(i int, label string) {
		span := entity.Entity{Start: r.Spans[i].Start, End: r.Spans[i].End, Type: label}
		if s.Labels != nil {
			span.Type = s.Labels[label]
		}
		span.Value = r.Text[span.Start:span.End]
		isCommon := span.Value == strings.ToLower(span.Value) && gazetteer.IsPlain(span.Value) && span.Type != entity.Date
		if span.Type != "" && (!s.NamesOnly || !isCommon) {
			spans = append(spans, span)
		}
	}
	if s.Events {
		for _, event := range r.Events {
			add(event.Trigger, r.Spans[event.Trigger].Label)
			for _, arg := range event.Args {
				add(arg.Span, arg.Role)
			}
		}
	} else {
		for i, span := range r.Spans {
			add(i, span.Label)
		}
	}
	slices.SortStableFunc(spans, func(a, b entity.Entity) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	d := document{text: r.Text}
	for _, span := range spans {
		if len(d.spans) == 0 || d.spans[len(d.spans)-1].End <= span.Start {
			d.spans = append(d.spans, span)
		}
	}
	return d
}

// masked returns the labels whose absence from the source means nothing.
func (s *Source) masked(labels []string) []int {
	var masked []int
	for i, label := range labels {
		marked := s.Labels == nil
		for _, mapped := range s.Labels {
			marked = marked || mapped == label
		}
		if !marked || slices.Contains(s.Partial, label) {
			masked = append(masked, i)
		}
	}
	return masked
}

// sentence is an example, and its tokens once more without the gazetteers' marks.
type sentence struct {
	tagger.Example
	bare []token.Token
	// origin holds the whole text, and the sentence's own spans.
	origin document
}

func (d document) sentences(network *tagger.Network, masked []int) []sentence {
	text := extract.Prepare(d.text)
	bare := text.Passages(network.Vocabulary, false)
	sentences := make([]sentence, len(bare))
	for i, tokens := range text.Passages(network.Vocabulary, true) {
		first, last := entity.Within(d.spans, int(tokens[0].Start), int(tokens[len(tokens)-1].End))
		var spans []tagger.Span
		for _, s := range d.spans[first:last] {
			if label := slices.Index(network.Spans, s.Type); label >= 0 {
				spans = append(spans, tagger.Span{Start: s.Start, End: s.End, Label: label})
			}
		}
		example := tagger.Example{Tokens: tokens, Tags: tagger.Tags(tokens, spans), Unmarked: masked}
		sentences[i] = sentence{example, bare[i], document{d.text, d.spans[first:last]}}
	}
	return sentences
}

func (s *sentence) bounds() (start, end int) {
	return int(s.Tokens[0].Start), int(s.Tokens[len(s.Tokens)-1].End)
}

// renamed returns the sentence with other names in place of its own, or false if it has none.
func (s *sentence) renamed(names map[string][]*gazetteer.Entry, rng *rand.Rand) (document, bool) {
	var text strings.Builder
	var spans []entity.Entity
	from, end := s.bounds()
	changed := false
	for _, span := range s.origin.spans {
		if span.Start < from || span.End > end {
			return document{}, false
		}
		if list := names[span.Type]; len(list) > 0 && !strings.Contains(span.Value, " ") {
			span.Value, _, _ = strings.Cut(list[rng.IntN(len(list))].Name, " Ransomware")
			changed = true
		}
		text.WriteString(s.origin.text[from:span.Start])
		spans = append(spans, entity.Entity{Start: text.Len(), End: text.Len() + len(span.Value), Type: span.Type})
		text.WriteString(span.Value)
		from = span.End
	}
	text.WriteString(s.origin.text[from:end])
	return document{text.String(), spans}, changed
}

// sample returns at most n items, the same ones each time.
func sample[T any](items []T, n int) []T {
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items[:min(n, len(items))]
}
