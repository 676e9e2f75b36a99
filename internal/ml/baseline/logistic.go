package baseline

import (
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/wary/wary/internal/ml/nn"
)

// Logistic fits a ridge logistic regression to at least two rows of a few dense features, by Newton's method. The
// function that it returns gives log-odds.
func Logistic(rows [][]float64, positive []bool) (func([]float64) float64, error) {
	const steps, ridge = 15, 1
	width := len(rows[0]) + 1
	means, deviations, column := make([]float64, width-1), make([]float64, width-1), make([]float64, len(rows))
	for j := range means {
		for i, row := range rows {
			column[i] = row[j]
		}
		means[j], deviations[j] = stat.MeanStdDev(column, nil)
	}
	standard := func(row []float64) *mat.VecDense {
		x := mat.NewVecDense(width, nil)
		x.SetVec(width-1, 1)
		for j, value := range row {
			if deviations[j] > 1e-9 {
				x.SetVec(j, (value-means[j])/deviations[j])
			}
		}
		return x
	}
	weights := mat.NewVecDense(width, nil)
	for range steps {
		var slope, step mat.VecDense
		slope.ScaleVec(ridge, weights)
		curve := mat.NewSymDense(width, nil)
		for j := range width {
			curve.SetSym(j, j, ridge)
		}
		for i, row := range rows {
			x := standard(row)
			p := nn.Sigmoid(mat.Dot(x, weights))
			curve.SymRankOne(curve, p*(1-p), x)
			if positive[i] {
				p--
			}
			slope.AddScaledVec(&slope, p, x)
		}
		if err := step.SolveVec(curve, &slope); err != nil {
			return nil, err
		}
		weights.SubVec(weights, &step)
	}
	return func(row []float64) float64 { return mat.Dot(standard(row), weights) }, nil
}
