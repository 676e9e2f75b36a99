package nn

import (
	"math"
	"slices"
	"sync"

	"github.com/wary/wary/internal/ml/kernel"
)

// beam is how far behind the best path another may be and still be followed: a 3,000th of its probability.
const beam = 8

// Decoder finds the best tag sequence under a CRF's present weights. It is safe for concurrent use.
type Decoder struct {
	transitions kernel.Matrix
	// slack[best][other] is the most that the next tag can favour other over best, within the beam. A path further behind
	// is dropped, so most tokens have a single candidate.
	slack    kernel.Matrix
	lattices sync.Pool
}

type candidate struct {
	tag, previous int32
	score         float32
}

type lattice struct {
	candidates []candidate
	scores     []float32
}

// Decoder returns a decoder, which is valid until the weights change.
func (c CRF) Decoder() *Decoder {
	links := c.transitions.matrix()
	d := &Decoder{transitions: links, slack: kernel.RowMajor(make([]float32, c.tags*c.tags), c.tags)}
	d.lattices.New = func() any { return &lattice{scores: make([]float32, c.tags)} }
	for best := range c.tags {
		for other := range c.tags {
			var most float32
			for next := range c.tags {
				most = max(most, links.Row(other)[next]-links.Row(best)[next])
			}
			d.slack.Row(best)[other] = min(most, beam)
		}
	}
	return d
}

// Decode fills tags with the best path through as many rows of scores.
func (d *Decoder) Decode(tags []int32, scores kernel.Matrix) {
	l := d.lattices.Get().(*lattice)
	defer d.lattices.Put(l)
	l.candidates = append(l.candidates[:0], candidate{})
	from, leader := 0, 0
	for t := range tags {
		to := len(l.candidates)
		leader = d.extend(l, from, scores.Row(t)[:len(l.scores)])
		from = to
	}
	for t := len(tags) - 1; t >= 0; t-- {
		tags[t], leader = l.candidates[leader].tag, int(l.candidates[leader].previous)
	}
}

// extend adds the candidates of one token after those from an index on, and returns the index of the best.
func (d *Decoder) extend(l *lattice, from int, emissions []float32) (leader int) {
	live, scores := l.candidates[from:], l.scores
	kernel.Affine(scores, d.transitions.Row(int(live[0].tag)), 1, live[0].score)
	for _, c := range live[1:] {
		kernel.MaxShifted(scores, d.transitions.Row(int(c.tag)), c.score)
	}
	kernel.AddScaled(scores, emissions, 1)
	top := kernel.Max(scores)
	best := max(slices.Index(scores, top), 0)
	for tag, slack := range d.slack.Row(best) {
		if tag == best {
			leader = len(l.candidates)
		} else if !(scores[tag]+slack > top) {
			continue
		}
		previous, reach := 0, float32(-math.MaxFloat32)
		for i, c := range live {
			if score := c.score + d.transitions.Row(int(c.tag))[tag]; score > reach {
				previous, reach = i, score
			}
		}
		l.candidates = append(l.candidates, candidate{int32(tag), int32(from + previous), scores[tag] - top})
	}
	return leader
}
