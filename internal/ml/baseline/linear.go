package baseline

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// linear scores with a row of weights for each class. The last weight is the bias.
func linear(weights *mat.Dense) Classifier {
	classes, width := weights.Dims()
	return func(row Row) []float64 {
		scores := make([]float64, classes)
		for class := range scores {
			scores[class] = row.dot(weights.RawRowView(class)) + weights.At(class, width-1)
		}
		return scores
	}
}

// naiveBayes is the multinomial kind.
func naiveBayes(d Data) Classifier {
	const smoothing = 0.1
	weights := mat.NewDense(d.Classes, d.Columns+1, nil)
	for i, row := range d.Rows {
		counts := weights.RawRowView(d.Labels[i])
		row.addTo(counts, 1)
		counts[d.Columns]++
	}
	for class := range d.Classes {
		w := weights.RawRowView(class)
		total := floats.Sum(w[:d.Columns]) + smoothing*float64(d.Columns)
		for column := range d.Columns {
			w[column] = math.Log((w[column] + smoothing) / total)
		}
		w[d.Columns] = math.Log(w[d.Columns])
	}
	return linear(weights)
}

// linearSVM sets each class against the rest, by dual coordinate descent on the squared hinge (Hsieh et al., 2008).
func linearSVM(d Data) Classifier {
	const sweeps, cost = 30, 1.0
	weights, rng := mat.NewDense(d.Classes, d.Columns+1, nil), newRand()
	for class := range d.Classes {
		w, duals := weights.RawRowView(class), make([]float64, len(d.Rows))
		for range sweeps {
			for _, i := range rng.Perm(len(d.Rows)) {
				row, sign, norm := d.Rows[i], -1.0, d.Rows[i].norm()
				if d.Labels[i] == class {
					sign = 1
				}
				slope := sign*(row.dot(w)+w[d.Columns]) - 1 + duals[i]/(2*cost)
				step := max(-slope/(norm*norm+1+1/(2*cost)), -duals[i])
				duals[i] += step
				row.addTo(w, sign*step)
				w[d.Columns] += sign * step
			}
		}
	}
	return linear(weights)
}

// principalSVM is a linear SVM on the first principal components, which subspace iteration finds.
func principalSVM(ctx context.Context, d Data) (Classifier, error) {
	const components, iterations = 100, 4
	width, rng, mean := min(components, d.Columns), newRand(), make([]float64, d.Columns)
	for _, row := range d.Rows {
		row.addTo(mean, 1/float64(len(d.Rows)))
	}
	basis := mat.NewDense(d.Columns, width, nil)
	basis.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, basis)
	for range iterations {
		// The projections sum to zero, so the rows need no centring of their own.
		project, product := projector(basis, mean), mat.NewDense(d.Columns, width, nil)
		for _, row := range d.Rows {
			point := project(row)
			for _, e := range row {
				floats.AddScaled(product.RawRowView(e.Column), e.Value, point)
			}
		}
		var svd mat.SVD
		if !svd.Factorize(product, mat.SVDThinU) {
			return nil, errors.New("the principal components did not converge")
		}
		svd.UTo(basis)
	}

	project := projector(basis, mean)
	reduce := func(row Row) (reduced Row) {
		for column, value := range project(row) {
			reduced = append(reduced, Entry{column, value})
		}
		return reduced
	}
	reduced := Data{Labels: d.Labels, Columns: width, Classes: d.Classes}
	for _, row := range d.Rows {
		reduced.Rows = append(reduced.Rows, reduce(row))
	}
	classify := linearSVM(reduced)
	return func(row Row) []float64 { return classify(reduce(row)) }, ctx.Err()
}

// projector returns a function that centres a row and projects it on the columns of basis.
func projector(basis *mat.Dense, mean []float64) func(Row) []float64 {
	var origin mat.VecDense
	origin.MulVec(basis.T(), mat.NewVecDense(len(mean), mean))
	origin.ScaleVec(-1, &origin)
	return func(row Row) []float64 {
		point := slices.Clone(origin.RawVector().Data)
		for _, e := range row {
			floats.AddScaled(point, e.Value, basis.RawRowView(e.Column))
		}
		return point
	}
}
