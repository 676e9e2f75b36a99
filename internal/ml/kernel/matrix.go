package kernel

import (
	"slices"
	"sync"
)

// Matrix is a view of float32 values, with strides counted in elements.
type Matrix struct {
	Data                 []float32
	Rows, Cols           int
	RowStride, ColStride int
}

// RowMajor views data as whole rows of cols values.
func RowMajor(data []float32, cols int) Matrix { return Matrix{data, len(data) / cols, cols, cols, 1} }

// T returns the transposed view.
func (m Matrix) T() Matrix { return Matrix{m.Data, m.Cols, m.Rows, m.ColStride, m.RowStride} }

// Block returns the view of rows by cols values that starts at (row, col).
func (m Matrix) Block(row, col, rows, cols int) Matrix {
	return Matrix{m.Data[row*m.RowStride+col*m.ColStride:], rows, cols, m.RowStride, m.ColStride}
}

// Row returns one row of a view that is not transposed.
func (m Matrix) Row(row int) []float32 { return m.Data[row*m.RowStride:][:m.Cols] }

// check panics when the view reaches past its data, which the assembly would not notice.
func (m Matrix) check() { _ = m.Data[(m.Rows-1)*m.RowStride+(m.Cols-1)*m.ColStride] }

// Packed is the right-hand side of a product, cut into panels as wide as a tile. The zero value is ready to Pack.
type Packed struct {
	data       []float32
	rows, cols int
}

// Pack copies b into p, reusing its memory.
func (p *Packed) Pack(b Matrix) {
	width := active.floatTile.columns
	size := roundUp(b.Cols, width) * b.Rows
	p.data, p.rows, p.cols = slices.Grow(p.data[:0], size)[:size], b.Rows, b.Cols
	for first := 0; first < b.Cols; first += width {
		panel, cols := p.data[first*b.Rows:][:width*b.Rows], min(width, b.Cols-first)
		if cols < width {
			clear(panel)
		}
		if b.ColStride == 1 {
			for row := range b.Rows {
				copy(panel[row*width:], b.Data[row*b.RowStride+first:][:cols])
			}
		} else {
			packTransposed(panel, width, b.Block(0, first, b.Rows, cols).T())
		}
	}
}

// packTransposed writes the rows of b as a panel's columns, four at a time where it can.
func packTransposed(panel []float32, width int, b Matrix) {
	col := 0
	for ; col+4 <= b.Rows; col += 4 {
		r0, r1, r2, r3 := b.Row(col), b.Row(col+1), b.Row(col+2), b.Row(col+3)
		for i, x := range r0 {
			out := panel[i*width+col:][:4]
			out[0], out[1], out[2], out[3] = x, r1[i], r2[i], r3[i]
		}
	}
	for ; col < b.Rows; col++ {
		for i, x := range b.Row(col) {
			panel[i*width+col] = x
		}
	}
}

// Blocks of the left-hand side are sized to stay in the second-level cache, and a panel's share in the first.
const (
	blockRows  = 192
	blockDepth = 256
)

// MulAdd adds the product of a and b to c, which must not be transposed.
func MulAdd(c, a Matrix, b *Packed) {
	if a.Cols != b.rows || c.Rows != a.Rows || c.Cols != b.cols {
		panic("kernel: shapes do not match")
	}
	if c.Rows == 0 || a.Cols == 0 {
		return
	}
	a.check()
	c.check()
	shape := active.floatTile
	for depth := 0; depth < a.Cols; depth += blockDepth {
		steps := min(blockDepth, a.Cols-depth)
		for top := 0; top < a.Rows; top += blockRows {
			block := c.Block(top, 0, min(blockRows, a.Rows-top), c.Cols)
			eachTile(block, shape, func(out []float32, outStride, row, col, rows int) {
				active.multiplyFloat(out, a.Data[(top+row)*a.RowStride+depth*a.ColStride:], b.data[col*b.rows+depth*shape.columns:],
					rows, steps, 4*outStride, 4*a.RowStride, 4*a.ColStride)
			})
		}
	}
}

const largestTile = 256

var edgeTiles = sync.Pool{New: func() any { return new([largestTile]float32) }}

// eachTile covers c panel by panel. A tile that would overhang the last column works on a copy.
func eachTile(c Matrix, shape tileShape, multiply func(out []float32, outStride, row, col, rows int)) {
	whole := c.Cols - c.Cols%shape.columns
	for col := 0; col < whole; col += shape.columns {
		for row := 0; row < c.Rows; row += shape.rows {
			multiply(c.Data[row*c.RowStride+col:], c.RowStride, row, col, min(shape.rows, c.Rows-row))
		}
	}
	if whole == c.Cols {
		return
	}
	edge := edgeTiles.Get().(*[largestTile]float32)
	defer edgeTiles.Put(edge)
	for row := 0; row < c.Rows; row += shape.rows {
		rows := min(shape.rows, c.Rows-row)
		clear(edge[:])
		multiply(edge[:], shape.columns, row, whole, rows)
		for i := range rows {
			AddScaled(c.Row(row + i)[whole:], edge[i*shape.columns:], 1)
		}
	}
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
