// Package kernel is the arithmetic under Wary's networks: matrix products and element-wise loops, in AVX-512, AVX2, NEON
// and plain Go, chosen at start-up. GODEBUG=cpu.avx512f=off selects AVX2 on a machine that has both.
package kernel

//go:generate go run ./gen

type tileShape struct{ rows, columns int }

// set is the kernels of one instruction set. portable.go says what each does.
type set struct {
	name                string
	floatTile, int8Tile tileShape
	// inputOffset is what multiplyInt8 adds to each input. The starts passed to it cancel that.
	inputOffset int32

	sum, max, maxAbs func(x []float32) float32
	dot              func(x, y []float32) float32
	affine           func(dst, x []float32, scale, shift float32)
	addScaled        func(dst, x []float32, scale float32)
	addScaledInt8    func(dst []float32, x []int8, scale float32)
	maxShifted       func(dst, x []float32, shift float32)
	addProduct       func(dst, x, y []float32)
	quantize         func(dst []int8, x []float32, scale float32)
	exp              func(dst, x []float32, shift float32) float32
	gelu             func(dst, x []float32)
	geluGradient     func(dx, dy, x []float32)
	lstmCell         func(hidden, cell, input, forget, candidate, output []float32)
	adam             func(weights, gradient, mean, square []float32, scale, rate, keep, epsilon float32)
	multiplyFloat    func(c, a, panel []float32, rows, steps, cRowBytes, aRowBytes, aStepBytes int)
	multiplyInt8     func(c []float32, a, panel, ahead []int8, starts []int32, rowScales, columnScales []float32, rows, steps, cRowBytes, aRowBytes int)
}

var active = supported()[0]

// Name returns the instruction set in use.
func Name() string { return active.name }

// Sum returns the sum of x.
func Sum(x []float32) float32 { return active.sum(x) }

// Max returns the largest element of x.
func Max(x []float32) float32 { return active.max(x) }

// Dot returns the inner product of x and y.
func Dot(x, y []float32) float32 { return active.dot(x, y[:len(x)]) }

// Affine sets dst to x*scale + shift.
func Affine(dst, x []float32, scale, shift float32) { active.affine(dst, x[:len(dst)], scale, shift) }

// AddScaled adds x*scale to dst.
func AddScaled(dst, x []float32, scale float32) { active.addScaled(dst, x[:len(dst)], scale) }

// MaxShifted raises each element of dst to that of x plus shift.
func MaxShifted(dst, x []float32, shift float32) { active.maxShifted(dst, x[:len(dst)], shift) }

// AddProduct adds x*y to dst, element by element.
func AddProduct(dst, x, y []float32) { active.addProduct(dst, x[:len(dst)], y[:len(dst)]) }

// Exp sets dst to e^(x+shift), held within 2^±100, and returns its sum.
func Exp(dst, x []float32, shift float32) float32 { return active.exp(dst, x[:len(dst)], shift) }

// Softmax sets dst to the distribution whose logits are x.
func Softmax(dst, x []float32) { Affine(dst, dst, 1/Exp(dst, x, -Max(x[:len(dst)])), 0) }

// GELU sets dst to x times the normal distribution function of x.
func GELU(dst, x []float32) { active.gelu(dst, x[:len(dst)]) }

// GELUGradient adds dy times the slope of GELU at x to dx.
func GELUGradient(dx, dy, x []float32) { active.geluGradient(dx, dy[:len(dx)], x[:len(dx)]) }

// Quantize rounds x to multiples of the returned scale, between -127 and 127.
func Quantize(dst []int8, x []float32) (scale float32) {
	x = x[:len(dst)]
	scale = max(active.maxAbs(x), 1e-20) / 127
	active.quantize(dst, x, 1/scale)
	return scale
}

// LSTMCell takes one step. gates holds the input, forget, candidate and output logits, and is left holding their
// activations.
func LSTMCell(hidden, cell, gates []float32) {
	n := len(hidden)
	active.lstmCell(hidden, cell[:n], gates[:n], gates[n:2*n], gates[2*n:3*n], gates[3*n:4*n])
}

// Adam takes one step with betas 0.9 and 0.999. The gradient is multiplied by scale, and the weights by keep.
func Adam(weights, gradient, mean, square []float32, scale, rate, keep, epsilon float32) {
	n := len(weights)
	active.adam(weights, gradient[:n], mean[:n], square[:n], scale, rate, keep, epsilon)
}
