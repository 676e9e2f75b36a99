package tagger

import (
	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/text/token"
)

// Prediction is the network's reading of one passage. Logits and Scores live until the Pass is reset.
type Prediction struct {
	// Logits holds the heads' labels one after another.
	Logits []float32
	// Scores has each token's share in the logits, a row a token.
	Scores kernel.Matrix
	// Tags has a tag for each token. Spans decodes them.
	Tags []int32
}

// Predict reads a batch of passages, none of them empty. A passage's result does not depend on the others.
func (n *Network) Predict(p *nn.Pass, passages [][]token.Token) []Prediction {
	out := n.forward(p, passages)
	predictions, tags := make([]Prediction, len(passages)), make([]int32, out.tags.Rows)
	for i, passage := range passages {
		first := out.firsts[i]
		if len(n.Heads) > 0 {
			predictions[i].Logits = out.logits.Row(i)
			predictions[i].Scores = out.scores.Block(first, 0, len(passage), out.scores.Cols)
		}
		if len(n.Spans) > 0 {
			predictions[i].Tags = tags[first : first+len(passage)]
			n.decoder.Decode(predictions[i].Tags, out.tags.Block(first, 0, len(passage), out.tags.Cols))
		}
	}
	return predictions
}

// Probabilities turns logits into the targets that an Example takes, one slice a head.
func (c *Config) Probabilities(logits []float32) [][]float32 {
	heads := make([][]float32, len(c.Heads))
	for i, head := range c.Heads {
		heads[i] = make([]float32, len(head.Labels))
		if head.Exclusive {
			kernel.Softmax(heads[i], logits[c.Column(i):])
			continue
		}
		for j := range head.Labels {
			heads[i][j] = float32(nn.Sigmoid(float64(logits[c.Column(i)+j])))
		}
	}
	return heads
}
