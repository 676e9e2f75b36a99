package nn

import (
	"math"

	"github.com/wary/wary/internal/ml/kernel"
)

// LayerNorm standardises each row, then scales and shifts it.
type LayerNorm struct {
	gain, bias *Param
	epsilon    float32
}

// NewLayerNorm adds a layer normalisation to ps.
func NewLayerNorm(ps *Params, name string, width int, epsilon float32) LayerNorm {
	return LayerNorm{ps.add(name+".weight", 1, width, 1, 0), ps.add(name+".bias", 1, width, 0, 0), epsilon}
}

// Forward normalises each row.
func (l LayerNorm) Forward(p *Pass, x Tensor) Tensor {
	y, standard, inverses := p.tensor(x.Rows, x.Cols), p.matrix(x.Rows, x.Cols), p.floats(x.Rows)
	width := float32(x.Cols)
	for row := range x.Rows {
		z := standard.Row(row)
		kernel.Affine(z, x.Row(row), 1, -kernel.Sum(x.Row(row))/width)
		inverses[row] = float32(1 / math.Sqrt(float64(kernel.Dot(z, z)/width+l.epsilon)))
		kernel.Affine(z, z, inverses[row], 0)
		copy(y.Row(row), l.bias.Data)
		kernel.AddProduct(y.Row(row), z, l.gain.Data)
	}
	p.record(func() {
		dz := p.floats(x.Cols)
		for row := range x.Rows {
			z, dy := standard.Row(row), y.Grad.Row(row)
			if l.gain.Pace != 0 {
				kernel.AddProduct(l.gain.grad(p).Data, dy, z)
				kernel.AddScaled(l.bias.grad(p).Data, dy, 1)
			}
			clear(dz)
			kernel.AddProduct(dz, dy, l.gain.Data)
			along := kernel.Dot(dz, z) / width
			kernel.Affine(dz, dz, 1, -kernel.Sum(dz)/width)
			kernel.AddScaled(dz, z, -along)
			kernel.AddScaled(x.Grad.Row(row), dz, inverses[row])
		}
	})
	return y
}
