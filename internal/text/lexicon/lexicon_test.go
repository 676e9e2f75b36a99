package lexicon

import "testing"

func TestTablesAgreeWithEnglish(t *testing.T) {
	if !Find("Bitcoin").IsWord() || !Find("don't").IsWord() || Find("passwor").IsWord() || Find("").IsWord() {
		t.Error("words and prefixes are confused")
	}
	if Find("the").Cost() >= Find("theatre").Cost() || Find("th").Best() != Find("the").Cost() {
		t.Error(`"the" is not the commonest`)
	}
	if Affinity(Find("credit"), Find("card")) <= Affinity(Find("credit"), Find("cart")) {
		t.Error("pairs are lost")
	}
	if SpellingCost(0, 'q', 'u') >= SpellingCost(0, 'q', 'x') {
		t.Error("spelling is lost")
	}
}
