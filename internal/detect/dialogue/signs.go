package dialogue

import (
	"math"
	"slices"

	"github.com/wary/wary/internal/ml/kernel"
)

// alike is the cosine from which two asks count as one reworded.
const alike = 0.45

// Peak returns the highest log-odds of the thread's turns.
func (t Thread) Peak() float64 {
	peak := math.Inf(-1)
	for _, turn := range t.Turns {
		peak = max(peak, turn.Judged)
	}
	return peak
}

// Persists reports whether a turn asks again for what was refused since it was last asked.
func (t Thread) Persists(turn *Turn) bool {
	return turn.Asks != 0 && slices.ContainsFunc(t.Turns, func(earlier Turn) bool {
		return earlier.Refusals < turn.Refusals && (earlier.Asks&turn.Asks&costly != 0 || cosine(earlier.Vector, turn.Vector) >= alike)
	})
}

// Escalates reports whether a turn presses for something costly, after earlier ones asked for other things.
func (t Thread) Escalates(turn *Turn) bool {
	var asked Kinds
	for _, earlier := range t.Turns {
		asked |= earlier.Asks
	}
	return asked != 0 && turn.Pressing && turn.Asks&costly&^asked != 0
}

// Compact returns a vector in the form that a Turn keeps.
func Compact(vector []float32) []int8 {
	if len(vector) == 0 {
		return nil
	}
	compact := make([]int8, len(vector))
	kernel.Quantize(compact, vector)
	return compact
}

func cosine(a, b []int8) float64 {
	if len(a) != len(b) {
		return 0
	}
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / math.Sqrt(aa*bb+1)
}
