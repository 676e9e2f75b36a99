package baseline

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// maxDepth keeps the time to grow a tree linear in the rows.
	maxDepth = 100
	trees    = 100
)

// node asks whether a row has a column. A leaf has no branches.
type node struct {
	column        int
	with, without *node
	shares        []float64
}

func (n *node) classify(row Row) []float64 {
	for n.with != nil {
		if row.has(n.column) {
			n = n.with
		} else {
			n = n.without
		}
	}
	return n.shares
}

func (r Row) has(column int) bool {
	_, found := slices.BinarySearchFunc(r, column, func(e Entry, column int) int { return e.Column - column })
	return found
}

// grower splits by Gini impurity.
type grower struct {
	Data
	rng *rand.Rand
	// A split is the best of so many random columns, and a node of fewer rows than smallest is a leaf.
	candidates, smallest int
}

func decisionTree(d Data) Classifier {
	g := grower{d, newRand(), d.Columns, 20}
	return g.grow(g.rng.Perm(len(d.Rows)), 0).classify
}

func randomForest(d Data) Classifier {
	g := grower{d, newRand(), int(math.Sqrt(float64(d.Columns))), 5}
	forest, sample := make([]*node, trees), make([]int, len(d.Rows))
	for tree := range forest {
		for i := range sample {
			sample[i] = g.rng.IntN(len(sample))
		}
		forest[tree] = g.grow(sample, 0)
	}
	return func(row Row) []float64 {
		votes := make([]float64, d.Classes)
		for _, tree := range forest {
			floats.Add(votes, tree.classify(row))
		}
		return votes
	}
}

func (g *grower) grow(rows []int, depth int) *node {
	totals := make([]float64, g.Classes)
	for _, i := range rows {
		totals[g.Labels[i]]++
	}
	n := &node{column: -1}
	if depth < maxDepth && len(rows) >= g.smallest && int(floats.Max(totals)) < len(rows) {
		n.column = g.bestColumn(rows, totals)
	}
	if n.column < 0 {
		n.shares = floats.ScaleTo(totals, 1/float64(len(rows)), totals)
		return n
	}
	var with, without []int
	for _, i := range rows {
		if g.Rows[i].has(n.column) {
			with = append(with, i)
		} else {
			without = append(without, i)
		}
	}
	n.with, n.without = g.grow(with, depth+1), g.grow(without, depth+1)
	return n
}

// bestColumn returns -1 if no candidate parts the rows.
func (g *grower) bestColumn(rows []int, totals []float64) int {
	// places holds each column's index in present, counted from 1.
	places := make([]int32, g.Columns)
	var present []int
	var counts []float64
	for _, i := range rows {
		for _, e := range g.Rows[i] {
			if places[e.Column] == 0 {
				present, counts = append(present, e.Column), append(counts, make([]float64, g.Classes)...)
				places[e.Column] = int32(len(present))
			}
			counts[int(places[e.Column]-1)*g.Classes+g.Labels[i]]++
		}
	}
	best, bestPurity, without := -1, 0.0, make([]float64, g.Classes)
	for _, place := range g.rng.Perm(len(present))[:min(g.candidates, len(present))] {
		with := counts[place*g.Classes:][:g.Classes]
		size := floats.Sum(with)
		if int(size) == len(rows) {
			continue
		}
		floats.SubTo(without, totals, with)
		if purity := floats.Dot(with, with)/size + floats.Dot(without, without)/floats.Sum(without); purity > bestPurity {
			best, bestPurity = present[place], purity
		}
	}
	return best
}
