package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ontology"
)

func TestLemmas(t *testing.T) {
	const cases = `addresses/NNS/address policies/NNS/policy cases/NNS/case boxes/NNS/box cookies/NNS/cookie children/NNS/child
sent/VBD/send verified/VBN/verify stopped/VBD/stop called/VBD/call cancelled/VBN/cancel installed/VBN/install noted/VBD/note
sharing/VBG/share opening/VBG/open agreed/VBD/agree 's/VBZ/be 's/POS/'s safer/JJR/safe bigger/JJR/big left/JJ/left uses/VBZ/use`
	for c := range strings.FieldsSeq(cases) {
		if parts := strings.Split(c, "/"); lemma(parts[0], parts[1]) != parts[2] {
			t.Errorf("%s: got %s", c, lemma(parts[0], parts[1]))
		}
	}
}

func TestAnnotate(t *testing.T) {
	a, err := New(ontology.Default())
	if err != nil {
		t.Fatal(err)
	}
	turn := func(role, text string) labelled.Turn {
		return labelled.Turn{Role: role, Passage: labelled.Passage{Text: text}}
	}
	r := labelled.Record{Turns: []labelled.Turn{
		turn(labelled.Outsider, "😀\nPlease send the verification codes to tech support right away."),
		turn(labelled.Target, "Send the verification codes?"),
		turn(labelled.Outsider, `Send the verification code! Run C:\Temp\fix.exe from example[.]com.`),
	}}
	a.Annotate(&r, nil)
	first := r.Turns[0].Sentences[1]
	if got := fmt.Sprint(first.Chunks[:2], first.Tokens[4], first.Bigrams[:2]); got != "[{9 13 VP } {14 36 NP }] {31 36 NNS code 0 } [please send verification code]" {
		t.Error(got)
	}
	for want, got := range map[string]labelled.Counters{
		"{1 0 0 [send verification codes] [verification code tech support] 0}": first.Counters,
		"{0 0 0 [send verification codes] [verification code] 0}":              r.Turns[1].Sentences[0].Counters,
		"{0 0 0 [send verification code] [verification code] 0.612}":           r.Turns[2].Sentences[0].Counters,
		"{0 1 1 [] [] 0}": r.Turns[2].Sentences[1].Counters,
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
