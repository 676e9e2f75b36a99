package nn

import (
	"math"

	"github.com/wary/wary/internal/ml/kernel"
)

// attention is multi-head self-attention within each sequence.
type attention struct {
	query, key, value Dense
	heads             int
}

func newAttention(ps *Params, name string, width, heads int) attention {
	return attention{NewDense(ps, name+".query", width, width), NewDense(ps, name+".key", width, width), NewDense(ps, name+".value", width, width), heads}
}

// Rows of attention weights are padded to whole vectors, which spares the kernels their slow last elements.
const attentionPadding = 16

func (a attention) forward(p *Pass, x Tensor, lengths []int) Tensor {
	query, key, value := a.query.Forward(p, x), a.key.Forward(p, x), a.value.Forward(p, x)
	y := p.tensor(x.Rows, x.Cols)
	clear(y.Data)
	width := x.Cols / a.heads
	scale := float32(1 / math.Sqrt(float64(width)))

	for index, first := range sequences(lengths) {
		length := lengths[index]
		padded := (length + attentionPadding - 1) / attentionPadding * attentionPadding
		for head := range a.heads {
			part := func(m kernel.Matrix) kernel.Matrix { return m.Block(first, head*width, length, width) }
			mark := p.used
			rows := p.zeros(length, padded)
			weights := rows.Block(0, 0, length, length)
			p.mulAdd(weights, part(query.Matrix), part(key.Matrix).T())
			kernel.Affine(rows.Data, rows.Data, scale, 0)
			for i := range length {
				row := rows.Row(i)
				for j := length; j < padded; j++ {
					row[j] = -1e30
				}
				kernel.Softmax(row, row)
			}
			p.mulAdd(part(y.Matrix), weights, part(value.Matrix))
			if !p.training {
				p.used = mark
				continue
			}
			p.record(func() {
				mark := p.used
				dRows, dLogitRows := p.zeros(length, padded), p.zeros(length, padded)
				p.mulAdd(dRows.Block(0, 0, length, length), part(y.Grad), part(value.Matrix).T())
				p.mulAdd(part(value.Grad), weights.T(), part(y.Grad))
				for i := range length {
					d := dRows.Row(i)
					kernel.Affine(d, d, scale, -scale*kernel.Dot(d, rows.Row(i)))
				}
				kernel.AddProduct(dLogitRows.Data, dRows.Data, rows.Data)
				dLogits := dLogitRows.Block(0, 0, length, length)
				p.mulAdd(part(query.Grad), dLogits, part(key.Matrix))
				p.mulAdd(part(key.Grad), dLogits.T(), part(query.Matrix))
				p.used = mark
			})
		}
	}
	return y
}
