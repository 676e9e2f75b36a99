package baseline

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/ml/nn"
)

// documents draws three terms of a class's own and five of noise.
func documents(rng *rand.Rand, n int) (documents [][]string, labels []int) {
	for i := range n {
		var terms []string
		for range 3 {
			terms = append(terms, fmt.Sprint("class", i%3, rng.IntN(4)))
		}
		for range 5 {
			terms = append(terms, fmt.Sprint("noise", rng.IntN(120)))
		}
		documents, labels = append(documents, terms), append(labels, i%3)
	}
	return documents, labels
}

func TestMethodsLearnAndRepeat(t *testing.T) {
	all, labels := documents(newRand(), 400)
	tfidf := NewTFIDF(all[:300])
	d := Data{Labels: labels[:300], Columns: tfidf.Columns(), Classes: 3}
	for _, document := range all[:300] {
		d.Rows = append(d.Rows, tfidf.Row(document))
	}
	for _, method := range Methods {
		t.Run(method.Name, func(t *testing.T) {
			classify, err := method.Fit(t.Context(), d)
			again, errAgain := method.Fit(t.Context(), d)
			if err != nil || errAgain != nil {
				t.Fatal(err, errAgain)
			}
			right := 0
			for i := 300; i < len(all); i++ {
				row := tfidf.Row(all[i])
				if !slices.Equal(classify(row), again(row)) {
					t.Fatal("a second fit gives other scores")
				}
				if floats.MaxIdx(classify(row)) == labels[i] {
					right++
				}
			}
			if right < 90 {
				t.Errorf("%d of 100 are right", right)
			}
			if scores := classify(nil); len(scores) != 3 || floats.HasNaN(scores) {
				t.Errorf("an empty row scores %v", scores)
			}
		})
	}
}

func TestMachineLearnsToReconstruct(t *testing.T) {
	rng, patterns := newRand(), kernel.RowMajor([]float32{1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1}, 6)
	m := machine{zeros(8, 6), make([]float32, 8), make([]float32, 6), nn.Sigmoid}
	for i := range m.weights.Data {
		m.weights.Data[i] = float32(rng.NormFloat64() / 10)
	}
	for range 5000 {
		m.learn(patterns, rng)
	}
	for i, got := range activate(m.up(patterns, rectify), m.weights, m.visibleBias, m.visibleUnit).Data {
		if math.Abs(float64(got-patterns.Data[i])) > 0.2 {
			t.Errorf("unit %d is %v, want %v", i, got, patterns.Data[i])
		}
	}
}

func TestLogisticFindsTheOdds(t *testing.T) {
	rng := newRand()
	var rows [][]float64
	var positive []bool
	for range 5000 {
		x := 10 + rng.NormFloat64()
		rows, positive = append(rows, []float64{x, rng.Float64(), 7}), append(positive, rng.Float64() < nn.Sigmoid(2*x-21))
	}
	logit, err := Logistic(rows, positive)
	if err != nil {
		t.Fatal(err)
	}
	for x, want := range map[float64]float64{10: -1, 11: 1} {
		if got := logit([]float64{x, 0.5, 7}); math.Abs(got-want) > 0.15 {
			t.Errorf("the log-odds at %v are %v, want %v", x, got, want)
		}
	}
}
