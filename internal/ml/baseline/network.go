package baseline

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ml/train"
)

const batchRows = 64

// network is a stack of dense layers.
type network struct {
	Data
	params *nn.Params
	hidden []nn.Dense
	output nn.Dense
	// binary networks see only whether a row has a column.
	binary bool
}

func newNetwork(d Data, widths ...int) *network {
	n, inputs := &network{Data: d, params: nn.Trainable(nil, 1)}, d.Columns
	for layer, width := range widths {
		n.hidden, inputs = append(n.hidden, nn.NewDense(n.params, fmt.Sprint("hidden.", layer), inputs, width)), width
	}
	n.output = nn.NewDense(n.params, "output", inputs, d.Classes)
	return n
}

func perceptron(ctx context.Context, d Data) (Classifier, error) { return newNetwork(d, 128).fit(ctx) }

func zeros(rows, cols int) kernel.Matrix { return kernel.RowMajor(make([]float32, rows*cols), cols) }

func (n *network) dense(rows []Row) kernel.Matrix {
	x := zeros(len(rows), n.Columns)
	for i, row := range rows {
		for _, e := range row {
			if n.binary {
				e.Value = 1
			}
			x.Row(i)[e.Column] = float32(e.Value)
		}
	}
	return x
}

func (n *network) pick(indices []int) []Row {
	rows := make([]Row, len(indices))
	for i, index := range indices {
		rows[i] = n.Rows[index]
	}
	return rows
}

func (n *network) forward(p *nn.Pass, rows []Row) nn.Tensor {
	x := nn.Tensor{Matrix: n.dense(rows), Grad: zeros(len(rows), n.Columns)}
	for _, layer := range n.hidden {
		x = nn.Dropout(p, nn.GELU(p, layer.Forward(p, x)), 0.25)
	}
	return n.output.Forward(p, x)
}

func (n *network) fit(ctx context.Context) (Classifier, error) {
	task := train.Task[int]{
		Params: n.params,
		Epoch:  func(rng *rand.Rand) []int { return rng.Perm(len(n.Rows)) },
		Tokens: func(int) int { return 1 },
		Loss: func(p *nn.Pass, indices []int) float64 {
			logits, loss := n.forward(p, n.pick(indices)), 0.0
			for i, index := range indices {
				target := make([]float32, n.Classes)
				target[n.Labels[index]] = 1
				loss += nn.ChoiceLoss(logits, i, 0, target, 1)
			}
			return loss
		},
	}
	// A small set needs more epochs to make enough steps.
	epochs := max(6, 200*batchRows/max(len(n.Rows), batchRows))
	err := train.Run(ctx, task, train.Settings{Seed: 1, Epochs: epochs, Rate: 3e-3, Decay: 0.01, BatchTokens: batchRows}, train.Output{})
	return func(row Row) (scores []float64) {
		for _, logit := range n.forward(new(nn.Pass), []Row{row}).Row(0) {
			scores = append(scores, float64(logit))
		}
		return scores
	}, err
}
