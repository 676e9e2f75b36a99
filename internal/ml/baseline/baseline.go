// Package baseline holds the textbook classifiers that Wary is compared with. Their settings are fixed and their
// randomness is seeded.
package baseline

import (
	"context"
	"math"
	"math/rand/v2"
)

// Entry is a value of a row that is not zero.
type Entry struct {
	Column int
	Value  float64
}

// Row is a sparse vector, in the order of its columns.
type Row []Entry

// Data is what a classifier learns from. Labels count from 0, and each class has a row.
type Data struct {
	Rows             []Row
	Labels           []int
	Columns, Classes int
}

// Classifier returns a score for each class. The highest wins.
type Classifier func(Row) []float64

// Method is a way to learn a classifier.
type Method struct {
	Name string
	Fit  func(context.Context, Data) (Classifier, error)
}

// Methods are the baselines.
var Methods = []Method{
	{"naive Bayes", direct(naiveBayes)},
	{"kNN", direct(nearestNeighbours)},
	{"decision tree", direct(decisionTree)},
	{"random forest", direct(randomForest)},
	{"linear SVM", direct(linearSVM)},
	{"PCA + linear", principalSVM},
	{"DBN", beliefNetwork},
	{"MLP", perceptron},
}

// direct adapts a method that is quick and cannot fail.
func direct(fit func(Data) Classifier) func(context.Context, Data) (Classifier, error) {
	return func(ctx context.Context, d Data) (Classifier, error) { return fit(d), ctx.Err() }
}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 0)) }

func (r Row) dot(weights []float64) float64 {
	sum := 0.0
	for _, e := range r {
		sum += e.Value * weights[e.Column]
	}
	return sum
}

func (r Row) addTo(weights []float64, scale float64) {
	for _, e := range r {
		weights[e.Column] += e.Value * scale
	}
}

func (r Row) norm() float64 {
	sum := 0.0
	for _, e := range r {
		sum += e.Value * e.Value
	}
	return math.Sqrt(sum)
}
