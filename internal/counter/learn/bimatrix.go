// Package learn solves and learns games. It knows nothing of messages.
package learn

import (
	"math"
	"slices"
)

// tolerance tells a tie from a difference, in payoffs that are scaled to lie between 1 and 2.
const tolerance = 1e-10

// Equilibrium returns a Nash equilibrium of the game in which the row player gets a[i][j] and the column player
// b[i][j]. It is the Lemke-Howson method, with lexicographic pivots so that ties cannot make it cycle.
func Equilibrium(a, b [][]float64) (row, column []float64) {
	rows, columns := len(a), len(a[0])
	scaledA, scaledB := scaled(a), scaled(b)
	// Labels below rows are the row player's actions, and the rest are the column player's.
	sides := [2]*tableau{
		newTableau(columns, rows, 0, rows, func(j, i int) float64 { return scaledB(i, j) }),
		newTableau(rows, columns, rows, 0, scaledA),
	}
	for side, label := 0, 0; ; side = 1 - side {
		if label = sides[side].pivot(label); label == 0 {
			return sides[0].strategy(0, rows), sides[1].strategy(rows, columns)
		}
	}
}

// Minimax returns the row player's safest strategy in a zero-sum game, and the payoff that it guarantees.
func Minimax(payoffs [][]float64) (row []float64, value float64) {
	losses := make([][]float64, len(payoffs))
	for i := range payoffs {
		losses[i] = make([]float64, len(payoffs[i]))
		for j, payoff := range payoffs[i] {
			losses[i][j] = -payoff
		}
	}
	row, column := Equilibrium(payoffs, losses)
	for i := range row {
		for j := range column {
			value += row[i] * column[j] * payoffs[i][j]
		}
	}
	return row, value
}

func scaled(payoffs [][]float64) func(i, j int) float64 {
	low, high := math.Inf(1), math.Inf(-1)
	for _, row := range payoffs {
		low, high = min(low, slices.Min(row)), max(high, slices.Max(row))
	}
	return func(i, j int) float64 { return 1 + (payoffs[i][j]-low)/max(high-low, tolerance) }
}

// tableau is one player's best-response polytope. A row has a cell for each label, and then its right-hand side.
type tableau struct {
	cells      [][]float64
	basis      []int
	firstSlack int
}

func newTableau(constraints, actions, firstAction, firstSlack int, payoff func(constraint, action int) float64) *tableau {
	t := &tableau{firstSlack: firstSlack}
	for c := range constraints {
		row := make([]float64, constraints+actions+1)
		for action := range actions {
			row[firstAction+action] = payoff(c, action)
		}
		row[firstSlack+c], row[len(row)-1] = 1, 1
		t.cells, t.basis = append(t.cells, row), append(t.basis, firstSlack+c)
	}
	return t
}

// pivot brings a label into the basis, and returns the one that leaves.
func (t *tableau) pivot(label int) int {
	best := -1
	for r, row := range t.cells {
		if row[label] > tolerance && (best < 0 || t.tighter(row, t.cells[best], label)) {
			best = r
		}
	}
	chosen := t.cells[best]
	divisor := chosen[label]
	for c := range chosen {
		chosen[c] /= divisor
	}
	for r, row := range t.cells {
		if factor := row[label]; r != best {
			for c := range row {
				row[c] -= factor * chosen[c]
			}
		}
	}
	label, t.basis[best] = t.basis[best], label
	return label
}

func (t *tableau) tighter(a, b []float64, label int) bool {
	gap := a[len(a)-1]/a[label] - b[len(b)-1]/b[label]
	for c := t.firstSlack; math.Abs(gap) <= tolerance && c < t.firstSlack+len(t.cells); c++ {
		gap = a[c]/a[label] - b[c]/b[label]
	}
	return gap < 0
}

func (t *tableau) strategy(first, count int) []float64 {
	shares, total := make([]float64, count), 0.0
	for r, label := range t.basis {
		if label >= first && label < first+count {
			shares[label-first] = max(t.cells[r][len(t.cells[r])-1], 0)
			total += shares[label-first]
		}
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}
