package nn

import (
	"sync"

	"github.com/wary/wary/internal/ml/kernel"
)

// Shards is how many parts a training batch is cut into. It is fixed, so that a seed gives the same model on any
// number of cores.
const Shards = 2

// Param is a matrix of weights with one output, or one embedding, a row.
type Param struct {
	Name       string
	Rows, Cols int
	// Data is nil when the weights are int8, which can be run but not trained.
	Data []float32
	// Pace multiplies the learning rate. Zero freezes the weights.
	Pace float32

	quantized *kernel.Quantized
	grads     [Shards][]float32

	packForward, packBackward sync.Once
	forward, backward         kernel.Packed
	forwardInt8               *kernel.PackedInt8
}

// Changed must be called after Data changes, and before the next run.
func (w *Param) Changed() { w.packForward, w.packBackward = sync.Once{}, sync.Once{} }

// TakeGradient sums the shards' gradients into one slice, which the caller clears after use. It is nil if no run has
// reached the weights.
func (w *Param) TakeGradient() []float32 {
	var total []float32
	for _, part := range w.grads {
		switch {
		case total == nil:
			total = part
		case part != nil:
			kernel.AddScaled(total, part, 1)
			clear(part)
		}
	}
	return total
}

func (w *Param) matrix() kernel.Matrix { return kernel.RowMajor(w.Data, w.Cols) }

func (w *Param) grad(p *Pass) kernel.Matrix {
	if w.grads[p.shard] == nil {
		w.grads[p.shard] = make([]float32, len(w.Data))
	}
	return kernel.RowMajor(w.grads[p.shard], w.Cols)
}

// AddRow adds one row of weights to dst.
func (w *Param) AddRow(dst []float32, row int) {
	if w.quantized != nil {
		w.quantized.AddRow(dst, row)
	} else {
		kernel.AddScaled(dst, w.matrix().Row(row), 1)
	}
}

// multiply adds x·Wᵀ to y.
func (w *Param) multiply(p *Pass, y, x kernel.Matrix) {
	if w.quantized != nil {
		w.packForward.Do(func() { w.forwardInt8 = kernel.PackInt8(w.quantized) })
		p.quantized.Set(x)
		kernel.MulAddInt8(y, &p.quantized, w.forwardInt8)
		return
	}
	w.packForward.Do(func() { w.forward.Pack(w.matrix().T()) })
	kernel.MulAdd(y, x, &w.forward)
}

// multiplyBack adds dy·W to dx.
func (w *Param) multiplyBack(dx, dy kernel.Matrix) {
	w.packBackward.Do(func() { w.backward.Pack(w.matrix()) })
	kernel.MulAdd(dx, dy, &w.backward)
}
