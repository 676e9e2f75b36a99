package train

import (
	"math"

	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/ml/nn"
)

// maxNorm bounds the mean gradient's length, so that one odd batch cannot undo the rest.
const maxNorm = 1

// adam is AdamW with gradient clipping.
type adam struct {
	slots []slot
	decay float32
}

type slot struct {
	*nn.Param
	gradient, mean, square []float32
	squaredNorm            float64
}

func newAdam(params *nn.Params, decay float32) *adam {
	a := &adam{decay: decay}
	for _, w := range params.All {
		if w.Pace != 0 {
			a.slots = append(a.slots, slot{Param: w, mean: make([]float32, len(w.Data)), square: make([]float32, len(w.Data))})
		}
	}
	return a
}

// step applies and clears the gradients, which are sums over a number of examples. Steps count from 1.
func (a *adam) step(step int, rate float32, examples int) {
	Each(len(a.slots), func(_ *nn.Pass, i int) {
		s := &a.slots[i]
		s.gradient = s.TakeGradient()
		s.squaredNorm = float64(kernel.Dot(s.gradient, s.gradient))
	})
	squaredNorm := 0.0
	for _, s := range a.slots {
		squaredNorm += s.squaredNorm
	}
	scale := float32(1 / max(float64(examples), math.Sqrt(squaredNorm)/maxNorm))
	unbias := float32(math.Sqrt(1-math.Pow(0.999, float64(step))) / (1 - math.Pow(0.9, float64(step))))

	Each(len(a.slots), func(_ *nn.Pass, i int) {
		s := &a.slots[i]
		if s.gradient == nil {
			return
		}
		keep := float32(1)
		if s.Rows > 1 {
			keep -= rate * s.Pace * a.decay
		}
		kernel.Adam(s.Data, s.gradient, s.mean, s.square, scale, rate*s.Pace*unbias, keep, 1e-8)
		clear(s.gradient)
		s.Changed()
	})
}
