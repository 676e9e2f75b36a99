package baseline

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// maxTerms keeps the dense methods quick.
const maxTerms = 4096

// TFIDF weighs the terms that most documents hold.
type TFIDF struct {
	// terms holds each term's column and rarity.
	terms map[string]Entry
}

// NewTFIDF chooses the terms.
func NewTFIDF(documents [][]string) TFIDF {
	holders := make(map[string]int)
	for _, document := range documents {
		for term := range tally(document) {
			holders[term]++
		}
	}
	terms := slices.SortedFunc(maps.Keys(holders), func(a, b string) int { return cmp.Or(holders[b]-holders[a], cmp.Compare(a, b)) })
	t := TFIDF{make(map[string]Entry)}
	for column, term := range terms[:min(len(terms), maxTerms)] {
		t.terms[term] = Entry{column, 1 + math.Log(float64(1+len(documents))/float64(1+holders[term]))}
	}
	return t
}

// Columns returns the number of terms.
func (t TFIDF) Columns() int { return len(t.terms) }

// Row returns a document as a vector of length 1, which is empty if no term is known.
func (t TFIDF) Row(document []string) Row {
	var row Row
	for term, count := range tally(document) {
		if e, known := t.terms[term]; known {
			row = append(row, Entry{e.Column, e.Value * (1 + math.Log(float64(count)))})
		}
	}
	slices.SortFunc(row, func(a, b Entry) int { return a.Column - b.Column })
	norm := row.norm()
	for i := range row {
		row[i].Value /= norm
	}
	return row
}

func tally(document []string) map[string]int {
	counts := make(map[string]int, len(document))
	for _, term := range document {
		counts[term]++
	}
	return counts
}
