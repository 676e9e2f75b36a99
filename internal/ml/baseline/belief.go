package baseline

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/ml/nn"
)

// beliefNetwork trains each layer in turn as a restricted Boltzmann machine, and then all of them on the labels.
func beliefNetwork(ctx context.Context, d Data) (Classifier, error) {
	const epochs = 3
	n, rng := newNetwork(d, 128, 64), newRand()
	n.binary = true
	var stack []machine
	for _, layer := range n.hidden {
		m := machine{kernel.RowMajor(layer.Weight.Data, layer.Weight.Cols), layer.Bias.Data, make([]float32, layer.Weight.Cols), rectify}
		if stack == nil {
			m.visibleUnit, m.visibleBias = nn.Sigmoid, columnOdds(d)
		}
		for range epochs {
			for batch := range slices.Chunk(rng.Perm(len(d.Rows)), batchRows) {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				visible := n.dense(n.pick(batch))
				for _, below := range stack {
					visible = below.up(visible, rectify)
				}
				m.learn(visible, rng)
			}
		}
		stack = append(stack, m)
	}
	return n.fit(ctx)
}

// columnOdds returns the log-odds that a row has each column.
func columnOdds(d Data) []float32 {
	odds := make([]float32, d.Columns)
	for _, row := range d.Rows {
		for _, e := range row {
			odds[e.Column]++
		}
	}
	for column, count := range odds {
		odds[column] = float32(math.Log(float64((count + 1) / (float32(len(d.Rows)) - count + 1))))
	}
	return odds
}

// machine is a restricted Boltzmann machine with noisy rectified hidden units (Nair and Hinton, 2010), so that its
// weights suit the smooth rectifier of the network.
type machine struct {
	weights                 kernel.Matrix
	hiddenBias, visibleBias []float32
	visibleUnit             func(float64) float64
}

func rectify(x float64) float64 { return max(x, 0) }

func (m machine) up(visible kernel.Matrix, unit func(float64) float64) kernel.Matrix {
	return activate(visible, m.weights.T(), m.hiddenBias, unit)
}

// learn takes one step of contrastive divergence.
func (m machine) learn(visible kernel.Matrix, rng *rand.Rand) {
	const rate = 0.005
	hidden := m.up(visible, func(x float64) float64 { return rectify(x + rng.NormFloat64()*math.Sqrt(nn.Sigmoid(x))) })
	imagined := activate(hidden, m.weights, m.visibleBias, m.visibleUnit)
	imaginedHidden := m.up(imagined, rectify)
	m.reinforce(visible, m.up(visible, rectify), rate/float32(visible.Rows))
	m.reinforce(imagined, imaginedHidden, -rate/float32(visible.Rows))
}

// reinforce overwrites hidden.
func (m machine) reinforce(visible, hidden kernel.Matrix, rate float32) {
	for row := range visible.Rows {
		kernel.AddScaled(m.visibleBias, visible.Row(row), rate)
		kernel.AddScaled(m.hiddenBias, hidden.Row(row), rate)
	}
	kernel.Affine(hidden.Data, hidden.Data, rate, 0)
	mulAdd(m.weights, hidden.T(), visible)
}

func activate(x, weights kernel.Matrix, bias []float32, unit func(float64) float64) kernel.Matrix {
	y := kernel.RowMajor(slices.Repeat(bias, x.Rows), len(bias))
	mulAdd(y, x, weights)
	for i, value := range y.Data {
		y.Data[i] = float32(unit(float64(value)))
	}
	return y
}

func mulAdd(c, a, b kernel.Matrix) {
	var packed kernel.Packed
	packed.Pack(b)
	kernel.MulAdd(c, a, &packed)
}
