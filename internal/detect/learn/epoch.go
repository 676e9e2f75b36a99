package learn

import (
	"math/rand/v2"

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
)

func drawEpoch(model *analyze.Model, pools []pool, rng *rand.Rand) []tagger.Example {
	var examples []tagger.Example
	for _, p := range pools {
		var order []int
		for i := range p.draws {
			if i%len(p.examples) == 0 {
				order = rng.Perm(len(p.examples))
			}
			examples = append(examples, damage(p.examples[order[i%len(order)]], model.Vocabulary, rng))
		}
	}
	return append(examples, splice(model, examples, rng)...)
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
