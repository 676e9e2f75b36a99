// Package corpus is the workbench for labelled chats: it cleans, enriches, splits, annotates, compares and describes
// records. Its subpackages collect them, exchange them with other tools and add their syntax.
package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ontology"
)

// Check reports the first thing in a record that cannot be right. It also puts the record in standard form: labels in
// their own case, and spans in order, each with its category.
func Check(r *labelled.Record, o *ontology.Ontology) error {
	r.Label, r.Split = strings.ToLower(strings.TrimSpace(r.Label)), strings.ToLower(strings.TrimSpace(r.Split))
	if r.Text == "" && r.Subject == "" && r.Quoted == "" && len(r.Turns) == 0 {
		return errors.New(`the record has neither "text" nor "turns"`)
	}
	if err := cmp.Or(r.Check(), among("split", labelled.Splits, r.Split), among("pretext", ontology.Pretexts, r.Pretext)); err != nil {
		return err
	}
	for i := range r.Turns {
		if err := checkPassage(&r.Turns[i].Passage, o); err != nil {
			return fmt.Errorf("turn %d: %w", i, err)
		}
	}
	return checkPassage(&r.Passage, o)
}

func among(field string, known []string, values ...string) error {
	for _, value := range values {
		if value != "" && !slices.Contains(known, value) {
			return fmt.Errorf("%s %q is none of %s", field, value, strings.Join(known, ", "))
		}
	}
	return nil
}

func checkPassage(p *labelled.Passage, o *ontology.Ontology) error {
	for i := range p.Spans {
		if err := nameSpan(&p.Spans[i], o); err != nil {
			return err
		}
	}
	for _, relation := range p.Relations {
		if min(relation.From, relation.To) < 0 || max(relation.From, relation.To) >= len(p.Spans) {
			return fmt.Errorf("relation %q joins a span that is not there", relation.Type)
		}
		if !slices.Contains(o.RelationNames(), relation.Type) {
			return fmt.Errorf("unknown relation %q", relation.Type)
		}
	}
	if !slices.IsSortedFunc(p.Spans, byStart) {
		setSpans(p, slices.SortedFunc(slices.Values(p.Spans), byStart), slices.Clone(p.Spans))
	}
	for i := 1; i < len(p.Spans); i++ {
		if a, b := p.Spans[i-1], p.Spans[i]; b.Start < a.End {
			return fmt.Errorf("spans %d-%d and %d-%d overlap", a.Start, a.End, b.Start, b.End)
		}
	}
	return cmp.Or(
		among("asks", ontology.Kinds, p.Asks...), among("discloses", ontology.Kinds, p.Discloses...),
		among("refuses", ontology.Kinds, p.Refuses...), among("tone", ontology.Tones, p.Tone...),
		among("principles", ontology.Principles, p.Principles...), checkSentences(p),
	)
}

func nameSpan(s *labelled.Span, o *ontology.Ontology) error {
	label := strings.ToLower(cmp.Or(s.Label, s.Category))
	category, known := o.Category(label)
	switch {
	case !known:
		return fmt.Errorf("span %d-%d has the unknown tag %q", s.Start, s.End, cmp.Or(s.Label, s.Category))
	case s.Category != "" && !strings.EqualFold(s.Category, category):
		return fmt.Errorf("span %d-%d: %q belongs to %s, not to %q", s.Start, s.End, s.Label, category, s.Category)
	case strings.EqualFold(label, category):
		label = category
	}
	s.Label, s.Category = label, category
	return nil
}

func checkSentences(p *labelled.Passage) error {
	length := utf8.RuneCountInString(p.Text)
	for _, s := range p.Sentences {
		badToken := func(t labelled.Token) bool {
			return t.Start < s.Start || t.End < t.Start || t.End > s.End || t.Head < 0 || t.Head > len(s.Tokens)
		}
		if s.Start < 0 || s.End < s.Start || s.End > length || slices.ContainsFunc(s.Tokens, badToken) {
			return fmt.Errorf("sentence %d-%d: an offset or a head is out of range", s.Start, s.End)
		}
	}
	return nil
}

func byStart(a, b labelled.Span) int { return cmp.Compare(a.Start, b.Start) }

// setSpans replaces a passage's spans. successors says what each old span became, and a relation lasts if both its ends do.
func setSpans(p *labelled.Passage, spans, successors []labelled.Span) {
	places := placesOf(spans)
	var relations []labelled.Relation
	for _, relation := range p.Relations {
		from, hasFrom := places[successors[relation.From]]
		to, hasTo := places[successors[relation.To]]
		if hasFrom && hasTo {
			relations = append(relations, labelled.Relation{Type: relation.Type, From: from, To: to})
		}
	}
	p.Spans, p.Relations = spans, relations
}

func placesOf(spans []labelled.Span) map[labelled.Span]int {
	places := make(map[labelled.Span]int, len(spans))
	for i, s := range spans {
		places[s] = i
	}
	return places
}
