package main

import "fmt"

// General registers of both tiles. Those of the loop are reused for the output once it ends.
const (
	rowCount integer = iota
	depth
	panel
	stride
	firstRow

	output    = depth
	rowScales = firstRow
)

const cacheLine = 64

// tile keeps a block of sums in registers while it walks the depth.
type tile struct {
	machine
	signature
	rows, vectors int
}

func (t tile) sum(row, column int) vector { return vector(row*t.vectors + column) }
func (t tile) weights(column int) vector  { return vector(t.rows*t.vectors + column) }
func (t tile) input() vector              { return t.weights(t.vectors) }
func (t tile) width() int                 { return 4 * t.shape().lanes }

// pointAtRows repeats the last row when there are too few, so that an edge needs no other code.
func (t tile) pointAtRows() {
	t.argument(rowCount, t.location("rows"))
	t.argument(stride, t.location("aRowBytes"))
	t.argument(firstRow, t.location("a"))
	for row := 1; row < t.rows; row++ {
		pointer, next := firstRow+integer(row), fmt.Sprint("row", row)
		t.copyInt(pointer, pointer-1)
		t.jumpIfBelow(rowCount, row+1, next)
		t.addInt(pointer, stride)
		t.label(next)
	}
}

// walk loads one line of the panel a step, and calls visit with each row's input in its register.
func (t tile) walk(visit func(row int)) {
	t.argument(depth, t.location("steps"))
	t.argument(panel, t.location("panel"))
	t.label("loop")
	for column := range t.vectors {
		t.load(t.weights(column), panel, column*t.width())
	}
	for row := range t.rows {
		t.broadcast(t.input(), firstRow+integer(row), 0)
		visit(row)
	}
	t.addImmediate(panel, t.vectors*t.width())
	t.addImmediate(depth, -1)
	t.jumpIfAbove(depth, 0, "loop")
}

// addToOutput calls finish on each real row, then adds its sums to c.
func (t tile) addToOutput(finish func(row int)) {
	t.argument(output, t.location("c"))
	t.argument(stride, t.location("cRowBytes"))
	for row := range t.rows {
		t.jumpIfBelow(rowCount, row+1, "done")
		finish(row)
		for column := range t.vectors {
			t.load(t.input(), output, column*t.width())
			t.compute(opAdd, t.input(), t.input(), t.sum(row, column))
			t.store(t.input(), output, column*t.width(), false)
		}
		t.addInt(output, stride)
	}
	t.label("done")
	t.leave()
}

func floatTile() kernel {
	parameters := parse("c,a,panel:[]float32 rows,steps,cRowBytes,aRowBytes,aStepBytes:int")
	return kernel{"multiplyFloat", parameters, func(m machine, s signature) {
		t := tile{m, s, m.shape().floatRows, m.shape().floatVectors}
		t.pointAtRows()
		t.argument(stride, t.location("aStepBytes"))
		for sum := range t.weights(0) {
			t.zero(sum)
		}
		t.walk(func(row int) {
			t.addInt(firstRow+integer(row), stride)
			for column := range t.vectors {
				t.compute(opMulAdd, t.sum(row, column), t.input(), t.weights(column))
			}
		})
		t.addToOutput(func(int) {})
	}}
}

func int8Tile() kernel {
	parameters := parse("c:[]float32 a,panel,ahead:[]int8 starts:[]int32 rowScales,columnScales:[]float32 rows,steps,cRowBytes,aRowBytes:int")
	return kernel{"multiplyInt8", parameters, func(m machine, s signature) {
		t := tile{m, s, m.shape().int8Rows, m.shape().int8Vectors}
		spare := t.input() + 1
		t.pointAtRows()
		t.argument(panel, t.location("starts"))
		for sum := range t.weights(0) {
			t.load(sum, panel, int(sum)%t.vectors*t.width())
		}
		t.setUpDot(spare)
		t.argument(stride, t.location("ahead"))
		t.walk(func(row int) {
			if row == 0 {
				t.prefetch(stride)
				t.addImmediate(stride, cacheLine)
			}
			t.addImmediate(firstRow+integer(row), 4)
			t.prepareDot(t.input(), spare)
			for column := range t.vectors {
				t.dot(t.sum(row, column), t.input(), t.weights(column), spare)
			}
		})
		t.argument(panel, t.location("columnScales"))
		for column := range t.vectors {
			t.load(t.weights(column), panel, column*t.width())
		}
		t.argument(rowScales, t.location("rowScales"))
		t.addToOutput(func(row int) {
			t.broadcast(spare, rowScales, 4*row)
			for column := range t.vectors {
				sum := t.sum(row, column)
				t.compute(opToFloat, sum, sum, sum)
				t.compute(opMul, sum, sum, t.weights(column))
				t.compute(opMul, sum, sum, spare)
			}
		})
	}}
}
