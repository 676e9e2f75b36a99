package score

import (
	"math"
	"testing"
)

func TestMetrics(t *testing.T) {
	for name, c := range map[string]struct{ got, want float64 }{
		"one of two words":           {WordAccuracy("yоur wаllet is", "Your wallet is", "your wаllet IS"), 0.5},
		"damage is free":             {WordAccuracy("yоur wallet", "your wallet", "your mallet"), 1},
		"a shift spoils later words": {WordAccuracy("a yоur wаllet", "a your wallet", "an your wallet"), 0},
		"alignment forgives a shift": {AlignedAccuracy("a yоur wаllet", "a your wallet", "an your wallet"), 1},
		"padding costs":              {AlignedAccuracy("yоur", "your", "our your"), 0.5},
		"jaccard":                    {Jaccard("a b c, a", "A b d,"), 3.0 / 5},
		"perfect bleu":               {BLEU("a b c d", "a b c d"), 1},
		"bleu":                       {BLEU("a b c d e", "a b c d x"), math.Pow(4.0/5*3/4*2/3*1/2, 0.25)},
		"short bleu":                 {BLEU("a b c d e", "a b c d"), math.Exp(1 - 5.0/4)},
		"empty bleu":                 {BLEU("a", ""), 0},
		"share":                      {Row{Text: "yоur", Clean: new("your")}.PerturbedShare(), 0.25},
	} {
		if math.Abs(c.got-c.want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}
