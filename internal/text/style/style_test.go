package style

import (
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestCues(t *testing.T) {
	got := Cues("Maybe I can’t. I am always sorry, honestly!")
	want := map[string][]float64{
		"sentence length": {4.5}, "diversity": {8. / 9}, "long words": {1. / 9}, "modal": {1. / 9}, "tentative": {1. / 9},
		"negation": {1. / 9}, "certainty": {2. / 9}, "reasoning": {0, 0}, "emotion": {0, 1. / 9, 0, 0},
	}
	if !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
	empty := Cues("")
	for _, group := range Groups {
		if len(empty[group]) == 0 || slices.Max(empty[group]) != 0 {
			t.Errorf("an empty text has %s %v", group, empty[group])
		}
	}
}

func TestProbabilitiesSumToOne(t *testing.T) {
	texts := rapid.SliceOf(rapid.SliceOf(rapid.StringMatching("[a-f]")))
	rapid.Check(t, func(t *rapid.T) {
		c := NewContrast(rapid.IntRange(1, MaxOrder).Draw(t, "order"), texts.Draw(t, "deceptive"), texts.Draw(t, "honest"))
		ids := rapid.Int32Range(boundary, int32(c.choices()))
		g, sum := gram{0, ids.Draw(t, "last"), ids.Draw(t, "earlier")}, 0.0
		for g[0] = boundary; int(g[0]) <= c.choices(); g[0]++ {
			sum += c.deceptive.probability(g, c.choices())
		}
		if math.Abs(sum-1) > 1e-9 {
			t.Fatalf("the sum is %v", sum)
		}
	})
}

// This is what sets Kneser-Ney apart from other smoothing.
func TestAWordOfOneContextIsUnlikelyInANewOne(t *testing.T) {
	c := NewContrast(2, [][]string{Tokens("san francisco san francisco san francisco san francisco my cat san cat")}, nil)
	after := func(word string) float64 { return c.deceptive.probability(gram{c.ids[word], boundary}, c.choices()) }
	if after("francisco") >= after("cat") {
		t.Errorf("francisco has %v and cat %v", after("francisco"), after("cat"))
	}
}

func TestRatioFollowsWordOrder(t *testing.T) {
	lie, truth := Tokens("you pay me"), Tokens("me pay you")
	c := NewContrast(2, [][]string{lie}, [][]string{truth})
	if c.Ratio(lie) <= 0 || c.Ratio(truth) >= 0 {
		t.Errorf("the lie has %v and the truth %v", c.Ratio(lie), c.Ratio(truth))
	}
}
