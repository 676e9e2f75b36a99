package nn

import (
	"math"

	"github.com/wary/wary/internal/ml/kernel"
)

// Mean returns one row a sequence: the mean of its rows.
func Mean(p *Pass, x Tensor, lengths []int) Tensor {
	y := p.tensor(len(lengths), x.Cols)
	clear(y.Data)
	eachRow(lengths, func(index, row int) { kernel.AddScaled(y.Row(index), x.Row(row), 1/float32(lengths[index])) })
	p.record(func() {
		eachRow(lengths, func(index, row int) { kernel.AddScaled(x.Grad.Row(row), y.Grad.Row(index), 1/float32(lengths[index])) })
	})
	return y
}

// Last returns one row a sequence: its last.
func Last(p *Pass, x Tensor, lengths []int) Tensor {
	y := p.tensor(len(lengths), x.Cols)
	for index, first := range sequences(lengths) {
		last := first + lengths[index] - 1
		copy(y.Row(index), x.Row(last))
		p.record(func() { kernel.AddScaled(x.Grad.Row(last), y.Grad.Row(index), 1) })
	}
	return y
}

// LogMeanExp returns one row a sequence. It is near the mean of small scores and near the maximum of large ones, so a
// few tokens can decide it, and their scores say which.
func LogMeanExp(p *Pass, x Tensor, lengths []int) Tensor {
	y, powers, sums := p.tensor(len(lengths), x.Cols), p.matrix(x.Rows, x.Cols), p.zeros(len(lengths), x.Cols)
	kernel.Exp(powers.Data, x.Data, 0)
	eachRow(lengths, func(index, row int) { kernel.AddScaled(sums.Row(index), powers.Row(row), 1) })
	for index, length := range lengths {
		for j, sum := range sums.Row(index) {
			y.Row(index)[j] = float32(math.Log(float64(sum) / float64(length)))
		}
	}
	p.record(func() {
		for i, sum := range sums.Data {
			sums.Data[i] = y.Grad.Data[i] / sum
		}
		eachRow(lengths, func(index, row int) { kernel.AddProduct(x.Grad.Row(row), powers.Row(row), sums.Row(index)) })
	})
	return y
}

func eachRow(lengths []int, visit func(index, row int)) {
	for index, first := range sequences(lengths) {
		for row := range lengths[index] {
			visit(index, first+row)
		}
	}
}
