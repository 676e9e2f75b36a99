package analyze

import (
	"slices"

	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/text/language"
	"github.com/wary/wary/internal/text/token"
)

const recapTokens = 144

// Recap joins one sender's turns into a passage. Long turns lose their middles, since a pretext opens a turn and an ask
// closes it.
func (e *Encoder) Recap(turns []string) []token.Token {
	passages := make([][]token.Token, len(turns))
	for i, turn := range turns {
		passages[i] = e.Encode(turn)
	}
	size := func(longest int) (total int) {
		for _, passage := range passages {
			total += min(len(passage), longest) + 1
		}
		return total
	}
	longest := recapTokens
	for longest > 2 && size(longest) > recapTokens {
		longest--
	}
	for i, passage := range passages {
		if len(passage) > longest {
			passages[i] = slices.Delete(passage, longest/2, len(passage)-(longest-longest/2))
		}
	}
	return e.Join(passages...)
}

// Reread judges a sender's turns as one, which catches a lure that is spread over them. The last is the newest. It
// returns nil when they hold no words.
func (a *Analyzer) Reread(turns []string) (*Reading, error) {
	tokens := a.fast.Recap(turns)
	if len(tokens) == 0 {
		return nil, nil
	}
	p := a.passes.Get().(*nn.Pass)
	defer a.passes.Put(p)
	english := language.IsEnglish(turns[len(turns)-1])
	read := func(m *Model) *Reading {
		p.Reset()
		reading := m.interpret(m.Predict(p, [][]token.Token{tokens})[0].Logits, new(cues), english)
		return &reading
	}
	reading := read(a.fast)
	if !a.goesDeep(reading.Wording, reading.Asks) {
		return reading, nil
	}
	deep, err := a.deep()
	if err != nil {
		return nil, err
	}
	return read(deep), nil
}
