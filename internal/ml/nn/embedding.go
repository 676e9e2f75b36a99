package nn

import "github.com/wary/wary/internal/ml/kernel"

// Embedding is a table with a vector for each id.
type Embedding struct{ Weight *Param }

// NewEmbedding adds a table to ps. New vectors are normal with the given deviation.
func NewEmbedding(ps *Params, name string, size, width int, deviation float64) Embedding {
	return Embedding{ps.add(name+".weight", size, width, 0, deviation)}
}

// Forward returns the vectors of ids.
func (e Embedding) Forward(p *Pass, ids []int32) Tensor {
	x := p.tensor(len(ids), e.Weight.Cols)
	clear(x.Data)
	return e.AddTo(p, x, ids)
}

// AddTo adds the vectors of ids to x in place, and returns it. No other layer may have read x yet.
func (e Embedding) AddTo(p *Pass, x Tensor, ids []int32) Tensor {
	for row, id := range ids {
		e.Weight.AddRow(x.Row(row), int(id))
	}
	if e.Weight.Pace != 0 {
		p.record(func() {
			grad := e.Weight.grad(p)
			for row, id := range ids {
				kernel.AddScaled(grad.Row(int(id)), x.Grad.Row(row), 1)
			}
		})
	}
	return x
}
