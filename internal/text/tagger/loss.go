package tagger

import (
	"math/rand/v2"

	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/token"
)

// Example is a passage and whatever is known about it.
type Example struct {
	Tokens []token.Token
	// Targets has each head's probabilities, nil where they are unknown. It may be shorter than the list of heads.
	Targets [][]float32
	// Tags is nil when the spans are unknown.
	Tags []int32
	// Unmarked lists the span labels that the example's source does not annotate, and which Outside may thus hide.
	Unmarked []int
}

// Weights balance the parts of the loss: one for each head, and one for the tags.
type Weights struct {
	Heads []float32
	Tags  float32
}

// Task returns the network's training task. It is validated on dev, unless that is empty.
func (n *Network) Task(weights Weights, epoch func(*rand.Rand) []Example, dev []Example) train.Task[Example] {
	task := train.Task[Example]{
		Params: n.Params,
		Epoch:  epoch,
		Tokens: func(e Example) int { return len(e.Tokens) + 2 },
		Loss:   func(p *nn.Pass, examples []Example) float64 { return n.loss(p, examples, weights) },
	}
	if len(dev) > 0 {
		task.Validate = func() float64 { return train.MeanLoss(task, dev) }
	}
	return task
}

func (n *Network) loss(p *nn.Pass, examples []Example, weights Weights) float64 {
	passages := make([][]token.Token, len(examples))
	for i, e := range examples {
		passages[i] = e.Tokens
	}
	out := n.forward(p, passages)
	loss := 0.0
	for i, e := range examples {
		for head, target := range e.Targets {
			if target != nil && n.Heads[head].Exclusive {
				loss += nn.ChoiceLoss(out.logits, i, n.Column(head), target, weights.Heads[head])
				continue
			}
			for j, probability := range target {
				loss += nn.BinaryLoss(out.logits, i, n.Column(head)+j, probability, weights.Heads[head])
			}
		}
		if e.Tags != nil && len(n.Spans) > 0 {
			loss += n.crf.Loss(p, out.tags, out.firsts[i], n.allowedTags(e), weights.Tags)
		}
	}
	return loss
}

func (n *Network) allowedTags(e Example) kernel.Matrix {
	allowed := kernel.RowMajor(make([]float32, len(e.Tags)*n.tagCount()), n.tagCount())
	for i, tag := range e.Tags {
		row := allowed.Row(i)
		row[tag] = 1
		if tag == Outside {
			for _, label := range e.Unmarked {
				row[beginTag(label)], row[beginTag(label)+1] = 1, 1
			}
		}
	}
	return allowed
}
