package corpus

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ontology"
)

// Pair is one record as two annotators labelled it.
type Pair struct{ A, B *labelled.Record }

// Match pairs records by id. It returns how many are in one list only, and an error for each whose texts differ.
func Match(a, b []labelled.Record) (pairs []Pair, unpaired int, errs []error) {
	others := make(map[string]*labelled.Record, len(b))
	for i := range b {
		others[b[i].ID] = &b[i]
	}
	for i := range a {
		other := others[a[i].ID]
		switch {
		case other == nil:
		case slices.EqualFunc(a[i].Passages(), other.Passages(), func(p, q *labelled.Passage) bool { return p.Text == q.Text }) && len(a[i].Turns) == len(other.Turns):
			pairs = append(pairs, Pair{&a[i], other})
		default:
			errs = append(errs, fmt.Errorf("%q has another text in each file", other.ID))
		}
	}
	return pairs, len(a) + len(b) - 2*(len(pairs)+len(errs)), errs
}

// question is something that annotators answer, about a record or one of its passages.
type question struct {
	name string
	// options is set when the answer is any number of them.
	options []string
	// perPassage questions are asked of each turn.
	perPassage bool
	answer     func(r *labelled.Record, passage int) string
	// take copies the answer of from, or clears it when from is nil.
	take func(to, from *labelled.Record, passage int)
}

func ask[T any](name string, perPassage bool, show func(T) string, field func(*labelled.Record, int) *T) question {
	return question{
		name: name, perPassage: perPassage,
		answer: func(r *labelled.Record, passage int) string { return show(*field(r, passage)) },
		take: func(to, from *labelled.Record, passage int) {
			var value T
			if from != nil {
				value = *field(from, passage)
			}
			*field(to, passage) = value
		},
	}
}

func passageAt(r *labelled.Record, i int) *labelled.Passage {
	if len(r.Turns) == 0 {
		return &r.Passage
	}
	return &r.Turns[i].Passage
}

func questions() []question {
	word := func(s string) string { return s }
	flag := func(b bool) string { return map[bool]string{true: "yes"}[b] }
	turn := func(n *int) string {
		if n == nil {
			return ""
		}
		return strconv.Itoa(*n)
	}
	list := func(name string, options []string, field func(*labelled.Passage) *[]string) question {
		q := ask(name, true, func(all []string) string { return strings.Join(slices.Compact(slices.Sorted(slices.Values(all))), " ") },
			func(r *labelled.Record, i int) *[]string { return field(passageAt(r, i)) })
		q.options = options
		return q
	}
	return []question{
		ask("label", false, word, func(r *labelled.Record, _ int) *string { return &r.Label }),
		ask("class", false, word, func(r *labelled.Record, _ int) *string { return &r.Class }),
		ask("pretext", false, word, func(r *labelled.Record, _ int) *string { return &r.Pretext }),
		ask("first_ask", false, turn, func(r *labelled.Record, _ int) **int { return &r.FirstAsk }),
		ask("leak", false, turn, func(r *labelled.Record, _ int) **int { return &r.Leak }),
		list("asks", ontology.Kinds, func(p *labelled.Passage) *[]string { return &p.Asks }),
		list("discloses", ontology.Kinds, func(p *labelled.Passage) *[]string { return &p.Discloses }),
		list("refuses", ontology.Kinds, func(p *labelled.Passage) *[]string { return &p.Refuses }),
		list("tone", ontology.Tones, func(p *labelled.Passage) *[]string { return &p.Tone }),
		list("principles", ontology.Principles, func(p *labelled.Passage) *[]string { return &p.Principles }),
		ask("reports", true, flag, func(r *labelled.Record, i int) *bool { return &passageAt(r, i).Reports }),
		ask("lure", true, flag, func(r *labelled.Record, i int) *bool {
			if len(r.Turns) == 0 {
				return new(bool)
			}
			return &r.Turns[i].Lure
		}),
	}
}

// eachAnswer calls visit for every question that applies to a pair.
func (p Pair) eachAnswer(all []question, visit func(q *question, passage int, a, b string)) {
	for n := range all {
		for i := range max(len(p.A.Turns), 1) {
			if q := &all[n]; i == 0 || q.perPassage {
				visit(q, i, q.answer(p.A, i), q.answer(p.B, i))
			}
		}
	}
}

// Dispute is one point on which two annotators differ. An empty answer means that one marked nothing.
type Dispute struct {
	ID    string `json:"id"`
	Field string `json:"field"`
	Text  string `json:"text"`
	A     string `json:"a"`
	B     string `json:"b"`

	passage  int
	question *question
	// spans holds each side's spans in a stretch where they overlap and differ.
	spans [2][]labelled.Span
}

func (p Pair) disputes(all []question) (disputes []Dispute) {
	p.eachAnswer(all, func(q *question, i int, a, b string) {
		if a == b {
			return
		}
		d := Dispute{ID: p.A.PassageID(i), Field: q.name, Text: passageAt(p.A, i).Text, A: a, B: b, passage: i, question: q}
		if !q.perPassage {
			d.ID, d.Text = p.A.ID, wholeText(p.A)
		}
		disputes = append(disputes, d)
	})
	for i, a := range p.A.Passages() {
		sides := [2][]labelled.Span{without(a.Spans, passageAt(p.B, i).Spans), without(passageAt(p.B, i).Spans, a.Spans)}
		if len(sides[0])+len(sides[1]) == 0 {
			continue
		}
		text := []rune(a.Text)
		for end := -1; len(sides[0])+len(sides[1]) > 0; {
			side := 0
			if len(sides[0]) == 0 || len(sides[1]) > 0 && sides[1][0].Start < sides[0][0].Start {
				side = 1
			}
			s := sides[side][0]
			if sides[side] = sides[side][1:]; s.Start >= end {
				disputes = append(disputes, Dispute{ID: p.A.PassageID(i), Field: "spans", Text: a.Text, passage: i})
			}
			d := &disputes[len(disputes)-1]
			answer := []*string{&d.A, &d.B}[side]
			*answer = strings.TrimSpace(fmt.Sprintf("%s [%s %d-%d %s]", *answer, s.Label, s.Start, s.End, string(text[s.Start:s.End])))
			d.spans[side], end = append(d.spans[side], s), max(end, s.End)
		}
	}
	return disputes
}

func without(spans, others []labelled.Span) []labelled.Span {
	places := placesOf(others)
	return slices.DeleteFunc(slices.Clone(spans), func(s labelled.Span) bool { _, shared := places[s]; return shared })
}
