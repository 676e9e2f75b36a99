package corpus

import (
	"slices"

	"github.com/wary/wary/internal/labelled"
)

// Ruling settles a dispute.
type Ruling string

// The rulings. An Undecided dispute keeps its record out of the result.
const (
	TakeA     Ruling = "a"
	TakeB     Ruling = "b"
	Neither   Ruling = "n"
	Undecided Ruling = ""
)

// Adjudicate returns the gold records: what both annotators said, and the rulings of judge where they differ.
func Adjudicate(pairs []Pair, judge func(d Dispute, number, total int) Ruling) (gold []labelled.Record) {
	all, disputes, total := questions(), make([][]Dispute, len(pairs)), 0
	for i, pair := range pairs {
		disputes[i] = pair.disputes(all)
		total += len(disputes[i])
	}
	number := 0
	for n, pair := range pairs {
		r, settled := *pair.A, true
		r.Turns = slices.Clone(r.Turns)
		for i, p := range r.Passages() {
			p.Spans = without(p.Spans, without(p.Spans, passageAt(pair.B, i).Spans))
		}
		for _, d := range disputes[n] {
			number++
			ruling := judge(d, number, total)
			side := slices.Index([]Ruling{TakeA, TakeB}, ruling)
			if settled = settled && ruling != Undecided; d.question != nil {
				d.question.take(&r, map[Ruling]*labelled.Record{TakeA: pair.A, TakeB: pair.B}[ruling], d.passage)
			} else if p := passageAt(&r, d.passage); side >= 0 {
				p.Spans = append(p.Spans, d.spans[side]...)
			}
		}
		for i, p := range r.Passages() {
			slices.SortFunc(p.Spans, byStart)
			p.Relations = sharedRelations(p.Spans, passageAt(pair.A, i), passageAt(pair.B, i))
		}
		if settled {
			gold = append(gold, r)
		}
	}
	return gold
}

// sharedRelations returns the relations between the gold spans, less those that an annotator who had both spans left out.
func sharedRelations(gold []labelled.Span, a, b *labelled.Passage) (relations []labelled.Relation) {
	sides := [2]labelled.Passage{*a, *b}
	for i := range sides {
		setSpans(&sides[i], gold, sides[i].Spans)
	}
	for i, other := range []*labelled.Passage{b, a} {
		for _, r := range sides[i].Relations {
			both := slices.Contains(sides[1-i].Relations, r)
			couldHave := slices.Contains(other.Spans, gold[r.From]) && slices.Contains(other.Spans, gold[r.To])
			if both && i == 0 || !couldHave {
				relations = append(relations, r)
			}
		}
	}
	return relations
}
