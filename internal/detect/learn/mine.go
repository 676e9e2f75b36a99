package learn

import (
	"cmp"
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/tagger"
	"github.com/wary/wary/internal/text/token"
)

// minedCandidates is how many benign passages are looked at for each one that is kept.
const minedCandidates = 4

// mine reorders shuffled benign examples so that, of the first kept, half are those that the network most takes for attacks.
func mine(network *tagger.Network, examples []tagger.Example, kept int) {
	if len(examples) <= kept {
		return
	}
	type scored struct {
		tagger.Example
		logit float32
	}
	candidates := examples[kept/2 : min(len(examples), minedCandidates*kept)]
	ranked := make([]scored, len(candidates))
	train.Each(len(candidates), func(p *nn.Pass, i int) {
		logits := network.Predict(p, [][]token.Token{candidates[i].Tokens})[0].Logits
		ranked[i] = scored{candidates[i], logits[network.Column(analyze.HeadAttack)]}
	})
	slices.SortStableFunc(ranked, func(a, b scored) int { return cmp.Compare(b.logit, a.logit) })
	for i := range ranked {
		candidates[i] = ranked[i].Example
	}
}
