package learn

import (
	"math/rand/v2"
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/text/tagger"
	"github.com/wary/wary/internal/text/token"
)

// pool is one source's examples of one label, and how many an epoch draws. Drawing by source keeps a big one from
// teaching its genre as the answer.
type pool struct {
	examples []tagger.Example
	draws    int
}

// How often an example gets each kind of damage that public sources have, so that damage predicts nothing.
const (
	lowerCased   = 0.15
	unpunctuated = 0.12
	linksLost    = 0.15
	wordsLost    = 0.3
	wordLost     = 0.08
	padded       = 0.06
)

func drawEpoch(model *analyze.Model, pools []pool, rng *rand.Rand) []tagger.Example {
	var examples, honest []tagger.Example
	for _, p := range pools {
		var order []int
		for i := range p.draws {
			if i%len(p.examples) == 0 {
				order = rng.Perm(len(p.examples))
			}
			e := damage(p.examples[order[i%len(order)]], model.Vocabulary, rng)
			examples = append(examples, e)
			if attack := e.Targets[analyze.HeadAttack]; attack != nil && attack[0] < 0.1 {
				honest = append(honest, e)
			}
		}
	}
	for i, e := range examples {
		if len(honest) > 0 && e.Targets[analyze.HeadAttack] != nil && rng.Float64() < padded {
			examples[i] = pad(e, honest[rng.IntN(len(honest))], rng)
		}
	}
	return examples
}

func damage(e tagger.Example, v *token.Vocabulary, rng *rand.Rand) tagger.Example {
	lower, noMarks, noLinks, gaps := rng.Float64() < lowerCased, rng.Float64() < unpunctuated, rng.Float64() < linksLost, rng.Float64() < wordsLost
	// A link may be all that a short message asks with.
	noLinks = noLinks && len(e.Tokens) > 40
	damaged := tagger.Example{Targets: e.Targets}
	for i, t := range e.Tokens {
		switch {
		case noMarks && t.Shape == token.Mark, noLinks && t.Shape == analyze.ShapeLink:
			continue
		case gaps && t.Shape < token.Spare && rng.Float64() < wordLost:
			t.ID = v.Unknown
		}
		if lower && t.Shape <= token.Mixed {
			t.Shape = token.Lower
		}
		damaged.Tokens = append(damaged.Tokens, t)
		if e.Tags != nil {
			damaged.Tags = append(damaged.Tags, e.Tags[i])
		}
	}
	if len(damaged.Tokens) == 0 {
		return e
	}
	return damaged
}

// pad surrounds an example with honest words, which must not change whether it is an attack.
func pad(e, filler tagger.Example, rng *rand.Rand) tagger.Example {
	room := analyze.WindowTokens - len(e.Tokens)
	if reports := filler.Targets[analyze.HeadReports]; room <= 0 || reports != nil && reports[0] > 0.5 {
		return e
	}
	words := filler.Tokens[:min(room, len(filler.Tokens))]
	cut := []int{0, len(words), rng.IntN(len(words) + 1)}[rng.IntN(3)]
	return tagger.Example{Tokens: slices.Concat(words[:cut], e.Tokens, words[cut:]), Targets: e.Targets[:analyze.HeadAttack+1]}
}
