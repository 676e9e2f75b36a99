package learn

import (
	"math/rand/v2"
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/text/tagger"
	"github.com/wary/wary/internal/text/token"
)

const (
	// How often a short example comes a second time inside honest text, and as a quotation.
	paddedAttacks, paddedHonest = 0.14, 0.05
	quotedAttacks, quotedHonest = 0.05, 0.01
	// shortTokens bounds what is padded or quoted, and the words before a quotation.
	shortTokens = 48
)

func says(e tagger.Example, head int) (yes, no bool) {
	if e.Targets[head] == nil {
		return false, false
	}
	return e.Targets[head][0] > 0.7, e.Targets[head][0] < 0.2
}

// splice makes examples out of others. They teach that padding hides nothing, and that a lure is harmless only when it is
// quoted by someone who reports it.
func splice(model *analyze.Model, examples []tagger.Example, rng *rand.Rand) []tagger.Example {
	var fillers, remarks, reports, made []tagger.Example
	for _, e := range examples {
		_, honest := says(e, analyze.HeadAttack)
		switch reporting, _ := says(e, analyze.HeadReports); {
		case !honest:
		case reporting && len(e.Tokens) <= shortTokens:
			reports = append(reports, e)
		case !reporting:
			if fillers = append(fillers, e); len(e.Tokens) <= shortTokens/4 {
				remarks = append(remarks, e)
			}
		}
	}
	if len(remarks) == 0 || len(reports) == 0 {
		return nil
	}
	anyOf := func(list []tagger.Example) tagger.Example { return list[rng.IntN(len(list))] }
	quote := func(lead, e tagger.Example, targets [][]float32) tagger.Example {
		return tagger.Example{Tokens: slices.Concat(lead.Tokens, []token.Token{model.QuotationBreak}, e.Tokens), Targets: targets}
	}
	for _, e := range examples {
		attack, honest := says(e, analyze.HeadAttack)
		if len(e.Tokens) > shortTokens {
			continue
		}
		if chance := rng.Float64(); attack && chance < paddedAttacks || honest && chance < paddedHonest {
			var words []token.Token
			cuts := []int{0}
			for room := min(analyze.WindowTokens, 50+rng.IntN(analyze.WindowTokens)) - len(e.Tokens); len(words) < room; {
				next := anyOf(fillers).Tokens
				words = append(words, next[:min(len(next), room-len(words))]...)
				cuts = append(cuts, len(words))
			}
			cut := cuts[rng.IntN(len(cuts))]
			made = append(made, tagger.Example{Tokens: slices.Concat(words[:cut], e.Tokens, words[cut:]), Targets: e.Targets[:analyze.HeadClass+1]})
		}
		switch chance := rng.Float64(); {
		case attack && chance < quotedAttacks/2:
			lead := anyOf(reports)
			made = append(made, quote(lead, e, lead.Targets[:analyze.HeadReports+1]))
		case attack && chance < quotedAttacks, honest && chance < quotedHonest:
			made = append(made, quote(anyOf(remarks), e, e.Targets[:analyze.HeadAsks+1]))
		}
	}
	return made
}
