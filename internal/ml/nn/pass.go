// Package nn holds the layers of Wary's networks. Each is defined once, for inference and training, in float32 and int8.
//
// A batch is ragged: a Tensor has one row a token, and a list of lengths says where each sequence ends.
package nn

import (
	"math/rand/v2"
	"slices"

	"github.com/wary/wary/internal/ml/kernel"
)

// Tensor is a row-major matrix of activations. It lives until its Pass is reset.
type Tensor struct {
	kernel.Matrix
	// Grad has the same shape, and has no data outside training.
	Grad kernel.Matrix
}

// Pass is the working memory of one forward, and perhaps backward, run. It serves one goroutine. The zero value is
// ready for inference.
type Pass struct {
	memory []float32
	used   int

	quantized kernel.Quantized
	packed    kernel.Packed

	training bool
	shard    int
	rng      *rand.Rand
	tape     []func()
}

// Reset frees all tensors and starts an inference run.
func (p *Pass) Reset() {
	p.used, p.training, p.tape = 0, false, p.tape[:0]
}

// Train frees all tensors and starts a run that adds to one shard's gradients.
func (p *Pass) Train(shard int, rng *rand.Rand) {
	p.Reset()
	p.training, p.shard, p.rng = true, shard, rng
}

// Backward carries the gradients that losses left on their inputs back to the parameters.
func (p *Pass) Backward() {
	for _, step := range slices.Backward(p.tape) {
		step()
	}
}

func (p *Pass) record(backward func()) {
	if p.training {
		p.tape = append(p.tape, backward)
	}
}

// floats returns scratch memory with arbitrary contents.
func (p *Pass) floats(n int) []float32 {
	if p.used+n > len(p.memory) {
		// Earlier tensors keep the old block alive.
		p.memory = make([]float32, (p.used+n)*3/2)
	}
	block := p.memory[p.used : p.used+n : p.used+n]
	p.used += (n + 15) &^ 15
	return block
}

func (p *Pass) matrix(rows, cols int) kernel.Matrix {
	return kernel.RowMajor(p.floats(rows*cols), cols)
}

func (p *Pass) zeros(rows, cols int) kernel.Matrix {
	m := p.matrix(rows, cols)
	clear(m.Data)
	return m
}

// tensor returns a tensor with arbitrary values and zero gradients.
func (p *Pass) tensor(rows, cols int) Tensor {
	t := Tensor{Matrix: p.matrix(rows, cols)}
	if p.training {
		t.Grad = p.zeros(rows, cols)
	}
	return t
}

// overwrite runs a layer whose output has the shape of x. Inference puts the output in x and frees the layer's other
// tensors, which keeps a deep network inside the processor's cache.
func (p *Pass) overwrite(x Tensor, layer func() Tensor) Tensor {
	mark := p.used
	y := layer()
	if p.training {
		return y
	}
	copy(x.Data, y.Data)
	p.used = mark
	return x
}

// mulAdd adds the product of two activation matrices to c.
func (p *Pass) mulAdd(c, a, b kernel.Matrix) {
	p.packed.Pack(b)
	kernel.MulAdd(c, a, &p.packed)
}

// sequences yields each sequence's index and its first row.
func sequences(lengths []int) func(yield func(index, first int) bool) {
	return func(yield func(int, int) bool) {
		first := 0
		for index, length := range lengths {
			if !yield(index, first) {
				return
			}
			first += length
		}
	}
}
