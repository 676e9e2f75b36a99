package nn

import "github.com/wary/wary/internal/ml/kernel"

// Dropout zeroes a share of x while training, and scales the rest to make up for it.
func Dropout(p *Pass, x Tensor, share float32) Tensor {
	if !p.training || share == 0 {
		return x
	}
	// Each byte of a random word decides one element.
	cut := uint8(min(share*256, 255))
	var values [256]float32
	for i := int(cut); i < len(values); i++ {
		values[i] = 256 / float32(256-int(cut))
	}
	mask := p.floats(len(x.Data))
	var bits uint64
	for i := range mask {
		if i%8 == 0 {
			bits = p.rng.Uint64()
		}
		mask[i] = values[uint8(bits)]
		bits >>= 8
	}
	y := p.tensor(x.Rows, x.Cols)
	clear(y.Data)
	kernel.AddProduct(y.Data, x.Data, mask)
	p.record(func() { kernel.AddProduct(x.Grad.Data, y.Grad.Data, mask) })
	return y
}

// GELU applies the Gaussian error linear unit. In inference it overwrites x.
func GELU(p *Pass, x Tensor) Tensor {
	y := x
	if p.training {
		y = p.tensor(x.Rows, x.Cols)
	}
	kernel.GELU(y.Data, x.Data)
	p.record(func() { kernel.GELUGradient(x.Grad.Data, y.Grad.Data, x.Data) })
	return y
}

// addResidual adds skipped to x in place. No other layer may have read x yet.
func addResidual(p *Pass, x, skipped Tensor) Tensor {
	kernel.AddScaled(x.Data, skipped.Data, 1)
	p.record(func() { kernel.AddScaled(skipped.Grad.Data, x.Grad.Data, 1) })
	return x
}
