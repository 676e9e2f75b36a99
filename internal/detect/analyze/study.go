package analyze

import (
	"slices"

	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/text/token"
)

// focusTokens is about as long as a lure that can be hidden in a long text.
const focusTokens = 56

// study has the deep model read the opening window, and the worst stretch of each window that the fast model picked.
// Its reading replaces the fast model's.
func (a *Analyzer) study(p *nn.Pass, d *draft, f *Findings) error {
	deep, err := a.deep()
	if err != nil {
		return err
	}
	picked := d.windows
	slices.SortFunc(picked, func(x, y scoredWindow) int { return x.First - y.First })
	d.windows, f.Reports = nil, false
	for _, w := range picked {
		p.Reset()
		// An encoder spreads a cue over every token, so the fast model says where it lies.
		scores := a.fast.Predict(p, [][]token.Token{d.Tokens[w.First:w.End]})[0].Scores
		var passages []Window
		if w.First == 0 {
			passages = append(passages, w.Window)
		}
		if focus := d.focus(w.Window, scores); w.First > 0 || len(d.Tokens) > WindowTokens && focus.First > 0 {
			passages = append(passages, focus)
		}
		for _, passage := range passages {
			prediction := deep.Predict(p, [][]token.Token{d.Tokens[passage.First:passage.End]})[0]
			if passage.First == 0 {
				keepTags(d.tags, passage, prediction.Tags)
			}
			if d.rank(passage, prediction.Logits, f.Reports) {
				within := scores.Block(passage.First-w.First, 0, passage.End-passage.First, scores.Cols)
				f.Reading = deep.interpret(prediction.Logits, d.cues(passage, within, prediction.Logits), d.english(passage, within))
			}
		}
	}
	return nil
}

// focus returns the stretch of a window that adds most to the attack logit, so that padding is left out of it.
func (d *Document) focus(w Window, scores kernel.Matrix) Window {
	size := min(focusTokens, w.End-w.First)
	best, bestSum, sum := 0, float32(-1e9), float32(0)
	for i := range w.End - w.First {
		if sum += scores.Row(i)[attackColumn]; i >= size {
			sum -= scores.Row(i - size)[attackColumn]
		}
		if i >= size-1 && sum > bestSum {
			best, bestSum = i+1-size, sum
		}
	}
	return Window{w.First + best, w.First + best + size}
}
