package analyze

import (
	"math"

	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/text/token"
)

// commonWords is about where a BERT vocabulary, which is ordered by frequency, leaves function words behind.
const commonWords = 2200

// vector returns the direction of the words' embeddings, in which common words count for little.
func (m *Model) vector(tokens []token.Token) []float32 {
	sum, common := make([]float32, m.EmbeddingWidth()), make([]float32, m.EmbeddingWidth())
	for _, t := range tokens {
		switch {
		case t.Shape == token.Mark:
		case t.ID < commonWords:
			m.Embed(common, t.ID)
		default:
			m.Embed(sum, t.ID)
		}
	}
	kernel.AddScaled(sum, common, 0.25)
	kernel.Affine(sum, sum, float32(1/math.Sqrt(float64(kernel.Dot(sum, sum))+1e-12)), 0)
	return sum
}
