package metric

import (
	"maps"
	"slices"
)

// Confusion counts pairs of labels: first the true one, then the predicted one.
type Confusion map[string]map[string]int

// Add counts one pair.
func (c Confusion) Add(truth, predicted string) {
	if c[truth] == nil {
		c[truth] = make(map[string]int)
	}
	c[truth][predicted]++
}

// Labels returns every label on either side, sorted.
func (c Confusion) Labels() []string {
	labels := slices.Collect(maps.Keys(c))
	for _, row := range c {
		labels = slices.AppendSeq(labels, maps.Keys(row))
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// Of returns the counts for one label.
func (c Confusion) Of(label string) Counts {
	counts := Counts{Hits: c[label][label]}
	for _, row := range c {
		counts.Predicted += row[label]
	}
	for _, n := range c[label] {
		counts.True += n
	}
	return counts
}

// Macro returns precision and recall, each averaged over the true labels.
func (c Confusion) Macro() (precision, recall float64) {
	for _, label := range slices.Sorted(maps.Keys(c)) {
		precision += c.Of(label).Precision() / float64(len(c))
		recall += c.Of(label).Recall() / float64(len(c))
	}
	return precision, recall
}

// Kappa returns Cohen's agreement beyond chance. Two sides that always give one same label agree fully.
func (c Confusion) Kappa() float64 {
	var total, agreed, chance float64
	for _, label := range c.Labels() {
		counts := c.Of(label)
		total += float64(counts.True)
		agreed += float64(counts.Hits)
		chance += float64(counts.True) * float64(counts.Predicted)
	}
	if chance == total*total {
		return 1
	}
	return (agreed*total - chance) / (total*total - chance)
}

// Counts holds what precision and recall are made of. A figure with nothing to divide by is 0.
type Counts struct {
	Hits      int `json:"hits"`
	Predicted int `json:"predicted"`
	True      int `json:"true"`
}

// Precision is the share of predictions that were right.
func (c Counts) Precision() float64 { return float64(c.Hits) / float64(max(c.Predicted, 1)) }

// Recall is the share of true items that were found.
func (c Counts) Recall() float64 { return float64(c.Hits) / float64(max(c.True, 1)) }

// F1 is the harmonic mean of precision and recall.
func (c Counts) F1() float64 { return 2 * float64(c.Hits) / float64(max(c.Predicted+c.True, 1)) }
