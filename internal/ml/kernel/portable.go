package kernel

import (
	"math"
	"slices"
)

const portableColumns = 4

// portable runs anywhere, and is the reference that the assembly is tested against.
var portable = set{
	name:      "go",
	floatTile: tileShape{4, portableColumns},
	int8Tile:  tileShape{4, portableColumns},
	sum: func(x []float32) (sum float32) {
		for _, v := range x {
			sum += v
		}
		return sum
	},
	dot: func(x, y []float32) (sum float32) {
		for i, v := range x {
			sum += v * y[i]
		}
		return sum
	},
	max: slices.Max[[]float32],
	maxAbs: func(x []float32) (largest float32) {
		for _, v := range x {
			largest = max(largest, v, -v)
		}
		return largest
	},
	affine: func(dst, x []float32, scale, shift float32) {
		for i, v := range x {
			dst[i] = v*scale + shift
		}
	},
	addScaled: func(dst, x []float32, scale float32) {
		for i, v := range x {
			dst[i] += v * scale
		}
	},
	addScaledInt8: func(dst []float32, x []int8, scale float32) {
		for i, v := range x {
			dst[i] += float32(v) * scale
		}
	},
	maxShifted: func(dst, x []float32, shift float32) {
		for i, v := range x {
			dst[i] = max(dst[i], v+shift)
		}
	},
	addProduct: func(dst, x, y []float32) {
		for i, v := range x {
			dst[i] += v * y[i]
		}
	},
	quantize: func(dst []int8, x []float32, scale float32) {
		for i, v := range x {
			dst[i] = int8(math.RoundToEven(float64(v * scale)))
		}
	},
	exp: func(dst, x []float32, shift float32) (sum float32) {
		for i, v := range x {
			dst[i] = exp(v + shift)
			sum += dst[i]
		}
		return sum
	},
	gelu: func(dst, x []float32) {
		for i, v := range x {
			dst[i] = v * normalCDF(v)
		}
	},
	geluGradient: func(dx, dy, x []float32) {
		for i, v := range x {
			dx[i] += dy[i] * (normalCDF(v) + v*exp(-v*v/2)/(math.Sqrt2*math.SqrtPi))
		}
	},
	lstmCell: func(hidden, cell, input, forget, candidate, output []float32) {
		for i := range hidden {
			input[i], forget[i], candidate[i], output[i] = sigmoid(input[i]), sigmoid(forget[i]), tanh(candidate[i]), sigmoid(output[i])
			cell[i] = forget[i]*cell[i] + input[i]*candidate[i]
			hidden[i] = output[i] * tanh(cell[i])
		}
	},
	adam: func(weights, gradient, mean, square []float32, scale, rate, keep, epsilon float32) {
		for i, g := range gradient {
			g *= scale
			mean[i] = 0.9*mean[i] + 0.1*g
			square[i] = 0.999*square[i] + 0.001*g*g
			weights[i] = weights[i]*keep - rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+epsilon)
		}
	},
	multiplyFloat: portableFloatTile,
	multiplyInt8:  portableInt8Tile,
}

func exp(x float32) float32       { return float32(math.Exp2(min(max(float64(x)*math.Log2E, -100), 100))) }
func sigmoid(x float32) float32   { return 1 / (1 + exp(-x)) }
func tanh(x float32) float32      { return float32(math.Tanh(float64(x))) }
func normalCDF(x float32) float32 { return float32(math.Erfc(-float64(x)/math.Sqrt2) / 2) }

func portableFloatTile(c, a, panel []float32, rows, steps, cRowBytes, aRowBytes, aStepBytes int) {
	for row := range rows {
		var s0, s1, s2, s3 float32
		at := row * aRowBytes / 4
		for step := range steps {
			x, w := a[at], (*[portableColumns]float32)(panel[step*portableColumns:])
			s0, s1, s2, s3 = s0+x*w[0], s1+x*w[1], s2+x*w[2], s3+x*w[3]
			at += aStepBytes / 4
		}
		for column, sum := range [...]float32{s0, s1, s2, s3} {
			c[row*cRowBytes/4+column] += sum
		}
	}
}

func portableInt8Tile(c []float32, a, panel, _ []int8, _ []int32, rowScales, columnScales []float32, rows, steps, cRowBytes, aRowBytes int) {
	for row := range rows {
		for column := range portableColumns {
			var sum int32
			for step := range steps {
				x, w := (*[4]int8)(a[row*aRowBytes+4*step:]), (*[4]int8)(panel[4*(step*portableColumns+column):])
				sum += int32(x[0])*int32(w[0]) + int32(x[1])*int32(w[1]) + int32(x[2])*int32(w[2]) + int32(x[3])*int32(w[3])
			}
			c[row*cRowBytes/4+column] += float32(sum) * columnScales[column] * rowScales[row]
		}
	}
}
