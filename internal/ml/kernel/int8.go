package kernel

import "slices"

// Quantized is a matrix of int8 values between -127 and 127, with a scale for each row.
type Quantized struct {
	Values []int8
	Scales []float32
	Cols   int
}

// Set quantizes x into q, reusing its memory. Rows are independent, so a batch never changes one row's result.
func (q *Quantized) Set(x Matrix) {
	// A tile reads inputs in fours. What lies past a row's end meets zero weights.
	size := x.Rows * x.Cols
	q.Values = slices.Grow(q.Values[:0], size+3)[:size]
	q.Scales, q.Cols = slices.Grow(q.Scales[:0], x.Rows)[:x.Rows], x.Cols
	for row := range x.Rows {
		q.Scales[row] = Quantize(q.Values[row*x.Cols:][:x.Cols], x.Row(row))
	}
}

// AddRow adds one row's real values to dst.
func (q *Quantized) AddRow(dst []float32, row int) {
	active.addScaledInt8(dst[:q.Cols], q.Values[row*q.Cols:][:q.Cols], q.Scales[row])
}

// PackedInt8 is the transposed right-hand side of an int8 product.
type PackedInt8 struct {
	panels      []int8
	starts      []int32
	scales      []float32
	depth, cols int
}

// PackInt8 prepares weights that hold one output a row.
func PackInt8(weights *Quantized) *PackedInt8 {
	width, steps := active.int8Tile.columns, roundUp(weights.Cols, 4)/4
	padded := roundUp(len(weights.Scales), width)
	p := &PackedInt8{make([]int8, padded*steps*4), make([]int32, padded), make([]float32, padded), weights.Cols, len(weights.Scales)}
	copy(p.scales, weights.Scales)
	for output := range weights.Scales {
		row := weights.Values[output*weights.Cols:][:weights.Cols]
		at := 4 * (output/width*width*steps + output%width)
		var sum int32
		for ; len(row) >= 4; row, at = row[4:], at+4*width {
			four := [4]int8(row)
			*(*[4]int8)(p.panels[at:]) = four
			sum += int32(four[0]) + int32(four[1]) + int32(four[2]) + int32(four[3])
		}
		for i, v := range row {
			p.panels[at+i] = v
			sum += int32(v)
		}
		p.starts[output] = -active.inputOffset * sum
	}
	return p
}

// MulAddInt8 adds the product of a, which Set has filled, and b to c.
func MulAddInt8(c Matrix, a *Quantized, b *PackedInt8) {
	if a.Cols != b.depth || c.Rows != len(a.Scales) || c.Cols != b.cols {
		panic("kernel: shapes do not match")
	}
	if c.Rows == 0 {
		return
	}
	c.check()
	steps := roundUp(a.Cols, 4) / 4
	inputs := a.Values[:(c.Rows-1)*a.Cols+4*steps]
	shape := active.int8Tile
	eachTile(c, shape, func(out []float32, outStride, row, col, rows int) {
		// Large weights are not in the cache, so each tile prefetches a cache line a step of the panels to come.
		ahead := min(4*(col+shape.columns)*steps+row/shape.rows*64*steps, len(b.panels)-1)
		active.multiplyInt8(out, inputs[row*a.Cols:], b.panels[4*col*steps:], b.panels[ahead:], b.starts[col:], a.Scales[row:], b.scales[col:],
			rows, steps, 4*outStride, a.Cols)
	})
}
