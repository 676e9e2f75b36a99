package nn

import (
	"math"
	"slices"
	"sync"

	"github.com/wary/wary/internal/ml/kernel"
)

// Decoder finds the best tag sequence under a CRF's present weights. It is safe for concurrent use.
type Decoder struct {
	transitions kernel.Matrix
	// slack[best][other] is the most that neighbours can favour other over best. A tag further behind than that is
	// on no best path, so most tokens have a single candidate.
	slack   kernel.Matrix
	lattice sync.Pool
}

// Decoder returns a decoder, which is valid until the weights change.
func (c CRF) Decoder() *Decoder {
	links := c.transitions.matrix()
	d := &Decoder{transitions: links, slack: kernel.RowMajor(make([]float32, c.tags*c.tags), c.tags)}
	d.lattice.New = func() any { return new([]candidate) }
	for best := range c.tags {
		for other := range c.tags {
			var in, out float32
			for k := range c.tags {
				in = max(in, links.Row(k)[other]-links.Row(k)[best])
				out = max(out, links.Row(other)[k]-links.Row(best)[k])
			}
			d.slack.Row(best)[other] = in + out
		}
	}
	return d
}

type candidate struct {
	tag, previous int32
	score         float32
}

// Decode fills tags with the best path through as many rows of scores.
func (d *Decoder) Decode(tags []int32, scores kernel.Matrix) {
	held := d.lattice.Get().(*[]candidate)
	lattice, from := append((*held)[:0], candidate{}), 0
	for t := range tags {
		row, to := scores.Row(t)[:d.transitions.Cols], len(lattice)
		best := max(slices.Index(row, kernel.Max(row)), 0)
		for tag, slack := range d.slack.Row(best) {
			if row[tag]+slack < row[best] {
				continue
			}
			next := candidate{tag: int32(tag), score: -math.MaxFloat32}
			for i := from; i < to; i++ {
				if score := lattice[i].score + d.transitions.Row(int(lattice[i].tag))[tag] + row[tag] - row[best]; score > next.score {
					next.previous, next.score = int32(i), score
				}
			}
			lattice = append(lattice, next)
		}
		from = to
	}
	at := from
	for i := from; i < len(lattice); i++ {
		if lattice[i].score > lattice[at].score {
			at = i
		}
	}
	for t := len(tags) - 1; t >= 0; t-- {
		tags[t], at = lattice[at].tag, int(lattice[at].previous)
	}
	*held = lattice
	d.lattice.Put(held)
}
