// Package metric scores predictions.
package metric

import (
	"math"
	"slices"
	"sort"
)

// z95 is the normal quantile of a 95% interval.
const z95 = 1.959964

// Estimate is a figure with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Share returns hits out of a positive total, with Wilson's interval.
func Share(hits, total int) Estimate {
	n := float64(total)
	p := float64(hits) / n
	centre := (p + z95*z95/(2*n)) / (1 + z95*z95/n)
	half := z95 * math.Sqrt(p*(1-p)/n+z95*z95/(4*n*n)) / (1 + z95*z95/n)
	return Estimate{p, max(centre-half, 0), min(centre+half, 1)}
}

// Scores are a detector's outputs on positive and negative examples, in rising order.
type Scores struct{ Positive, Negative []float64 }

// NewScores sorts copies of the scores.
func NewScores(positive, negative []float64) Scores {
	return Scores{slices.Sorted(slices.Values(positive)), slices.Sorted(slices.Values(negative))}
}

// Above counts the sorted scores that exceed a threshold.
func Above(sorted []float64, threshold float64) int {
	return len(sorted) - sort.Search(len(sorted), func(i int) bool { return sorted[i] > threshold })
}

// AUC returns the chance that a positive outscores a negative, with Hanley and McNeil's interval. Ties count half.
func (s Scores) AUC() Estimate {
	m, n := float64(len(s.Positive)), float64(len(s.Negative))
	wins := 0
	for _, score := range s.Positive {
		wins += sort.SearchFloat64s(s.Negative, score) + len(s.Negative) - Above(s.Negative, score)
	}
	a := float64(wins) / (2 * m * n)
	half := z95 * math.Sqrt(max(a*(1-a)+(m-1)*(a/(2-a)-a*a)+(n-1)*(2*a*a/(1+a)-a*a), 0)/(m*n))
	return Estimate{a, max(a-half, 0), min(a+half, 1)}
}

// Threshold returns the lowest score that at most the given share of negatives exceed.
func (s Scores) Threshold(falseAlarms float64) float64 {
	return s.Negative[max(len(s.Negative)-1-int(float64(len(s.Negative))*falseAlarms+1e-9), 0)]
}

// CaughtAt returns the share of positives above Threshold. The interval takes the threshold as given.
func (s Scores) CaughtAt(falseAlarms float64) Estimate {
	return Share(Above(s.Positive, s.Threshold(falseAlarms)), len(s.Positive))
}
