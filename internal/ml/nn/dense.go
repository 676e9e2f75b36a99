package nn

import "github.com/wary/wary/internal/ml/kernel"

// Dense is a linear layer with a bias.
type Dense struct{ Weight, Bias *Param }

// NewDense adds a linear layer to ps.
func NewDense(ps *Params, name string, inputs, outputs int) Dense {
	return Dense{ps.add(name+".weight", outputs, inputs, 0, glorot(inputs, outputs)), ps.add(name+".bias", 1, outputs, 0, 0)}
}

// Forward applies the layer to each row.
func (d Dense) Forward(p *Pass, x Tensor) Tensor {
	y := p.tensor(x.Rows, d.Weight.Rows)
	d.apply(p, y.Matrix, x.Matrix)
	p.record(func() {
		d.Weight.multiplyBack(x.Grad, y.Grad)
		d.learn(p, y.Grad, x.Matrix)
	})
	return y
}

func (d Dense) apply(p *Pass, y, x kernel.Matrix) {
	for row := range y.Rows {
		copy(y.Row(row), d.Bias.Data)
	}
	d.Weight.multiply(p, y, x)
}

func (d Dense) learn(p *Pass, dy, x kernel.Matrix) {
	if d.Weight.Pace == 0 {
		return
	}
	p.mulAdd(d.Weight.grad(p), dy.T(), x)
	bias := d.Bias.grad(p).Data
	for row := range dy.Rows {
		kernel.AddScaled(bias, dy.Row(row), 1)
	}
}
