package style

import "math"

// MaxOrder is the longest run of tokens that a language model can count.
const MaxOrder = 3

// discount is what Kneser-Ney smoothing takes from every count, to give to the shorter context.
const discount = 0.75

// Ids that no word has. Zero pads a gram.
const (
	boundary = iota + 1
	unknown
	firstWord
)

// gram holds a token and then those before it, the nearest first.
type gram [MaxOrder]int32

func (g gram) first(n int) gram {
	clear(g[n:])
	return g
}

func (g gram) context() gram {
	g[0] = 0
	return g
}

// languageModel is an interpolated Kneser-Ney model.
type languageModel struct {
	order int
	// counts holds how often each longest gram occurs, and after how many different tokens each shorter one does.
	counts   map[gram]int
	contexts map[gram]followers
}

type followers struct{ total, kinds int }

func newLanguageModel(order int) *languageModel {
	return &languageModel{order, make(map[gram]int), make(map[gram]followers)}
}

func (m *languageModel) add(g gram) {
	for n, isNew := m.order, true; n > 0 && isNew; n-- {
		g = g.first(n)
		m.counts[g]++
		f := m.contexts[g.context()]
		f.total++
		if isNew = m.counts[g] == 1; isNew {
			f.kinds++
		}
		m.contexts[g.context()] = f
	}
}

// probability is that of a gram's token, out of a number of choices, after its context.
func (m *languageModel) probability(g gram, choices int) float64 {
	p := 1 / float64(choices)
	for n := 1; n <= m.order; n++ {
		if f := m.contexts[g.first(n).context()]; f.total > 0 {
			p = (max(float64(m.counts[g.first(n)])-discount, 0) + discount*float64(f.kinds)*p) / float64(f.total)
		}
	}
	return p
}

// Contrast is one language model of deceptive text and one of honest text (Zhou, Shi and Zhang, 2008).
type Contrast struct {
	ids               map[string]int32
	deceptive, honest *languageModel
}

// NewContrast counts runs of up to order tokens, which is at most MaxOrder. The models share a vocabulary of the tokens
// that occur twice, so that both learn how often a word is new.
func NewContrast(order int, deceptive, honest [][]string) *Contrast {
	c := &Contrast{make(map[string]int32), newLanguageModel(order), newLanguageModel(order)}
	seen := make(map[string]int)
	for _, texts := range [][][]string{deceptive, honest} {
		for _, tokens := range texts {
			for _, t := range tokens {
				if seen[t]++; seen[t] == 2 {
					c.ids[t] = int32(firstWord + len(c.ids))
				}
			}
		}
	}
	for model, texts := range map[*languageModel][][]string{c.deceptive: deceptive, c.honest: honest} {
		for _, tokens := range texts {
			c.eachGram(tokens, model.add)
		}
	}
	return c
}

// Ratio returns the log-likelihood ratio of a text, by the token. It is positive when the deceptive model fits better.
func (c *Contrast) Ratio(tokens []string) float64 {
	ratio := 0.0
	c.eachGram(tokens, func(g gram) {
		ratio += math.Log(c.deceptive.probability(g, c.choices()) / c.honest.probability(g, c.choices()))
	})
	return ratio / float64(len(tokens)+1)
}

func (c *Contrast) choices() int { return len(c.ids) + firstWord - boundary }

// eachGram visits each token, and then the end of the text.
func (c *Contrast) eachGram(tokens []string, visit func(gram)) {
	g := gram{boundary, boundary, boundary}
	for _, t := range tokens {
		g = gram{max(c.ids[t], unknown), g[0], g[1]}
		visit(g)
	}
	visit(gram{boundary, g[0], g[1]})
}
