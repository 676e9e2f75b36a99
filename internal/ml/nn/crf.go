package nn

import (
	"errors"
	"math"

	"github.com/wary/wary/internal/ml/kernel"
)

const transitionsSuffix = ".transitions"

// CRF scores whole tag sequences, from each token's tag scores and a score for each pair of neighbouring tags.
// Tag 0 is taken to come before the first token.
type CRF struct {
	transitions *Param
	tags        int
}

// NewCRF adds a linear-chain conditional random field to ps.
func NewCRF(ps *Params, name string, tags int) CRF {
	c := CRF{ps.add(name+transitionsSuffix, tags, tags, 0, 0), tags}
	if c.transitions.quantized != nil {
		ps.err = errors.New("a CRF's transitions must be float32")
	}
	return c
}

// Loss is the negative log-likelihood that the tokens from row first on have allowed tags. allowed has a row of 0 or 1
// for each token. A row with several ones leaves the tag open, as when a source does not annotate some types.
func (c CRF) Loss(p *Pass, scores Tensor, first int, allowed kernel.Matrix, weight float32) float64 {
	mark := p.used
	defer func() { p.used = mark }()
	links := p.matrix(c.tags, c.tags)
	kernel.Exp(links.Data, c.transitions.Data, 0)
	all, permitted := p.matrix(allowed.Rows, c.tags), p.zeros(allowed.Rows, c.tags)
	for t := range all.Rows {
		row := scores.Row(first + t)[:c.tags]
		// The floor keeps a path's probability inside float32.
		kernel.Exp(all.Row(t), row, -kernel.Max(row))
		kernel.Affine(all.Row(t), all.Row(t), 1, 1e-12)
		kernel.AddProduct(permitted.Row(t), all.Row(t), allowed.Row(t))
	}
	return c.logTotal(p, scores, first, all, links, weight) + c.logTotal(p, scores, first, permitted, links, -weight)
}

// logTotal returns the weighted log of the sum over all paths, by the forward-backward algorithm.
func (c CRF) logTotal(p *Pass, scores Tensor, first int, emissions, links kernel.Matrix, weight float32) float64 {
	n := emissions.Rows
	// Row t of forward is the distribution of the tag before token t.
	forward, reach, sums := p.zeros(n+1, c.tags), p.zeros(n, c.tags), p.floats(n)
	forward.Data[0] = 1
	p.packed.Pack(links)
	total := 0.0
	for t := range n {
		kernel.MulAdd(reach.Block(t, 0, 1, c.tags), forward.Block(t, 0, 1, c.tags), &p.packed)
		next := forward.Row(t + 1)
		kernel.AddProduct(next, reach.Row(t), emissions.Row(t))
		sums[t] = kernel.Sum(next)
		kernel.Affine(next, next, 1/sums[t], 0)
		total += math.Log(float64(sums[t]))
	}
	if !p.training {
		return float64(weight) * total
	}

	onward, backward := p.zeros(n, c.tags), p.zeros(1, c.tags)
	kernel.Affine(backward.Data, backward.Data, 0, weight)
	p.packed.Pack(links.T())
	for t := n - 1; t >= 0; t-- {
		kernel.AddProduct(scores.Grad.Row(first + t)[:c.tags], forward.Row(t+1), backward.Data)
		kernel.AddProduct(onward.Row(t), emissions.Row(t), backward.Data)
		kernel.Affine(onward.Row(t), onward.Row(t), 1/sums[t], 0)
		clear(backward.Data)
		kernel.MulAdd(backward, onward.Block(t, 0, 1, c.tags), &p.packed)
	}
	pairs := p.zeros(c.tags, c.tags)
	p.mulAdd(pairs, forward.Block(0, 0, n, c.tags).T(), onward)
	kernel.AddProduct(c.transitions.grad(p).Data, pairs.Data, links.Data)
	return float64(weight) * total
}
