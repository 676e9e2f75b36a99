package perturb

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSwapsOneForOneAndRepeats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, err := New(rapid.SampledFrom([]Method{ECES, DCES, ICES}).Draw(t, "method"), rapid.Float64Range(0, 1).Draw(t, "p"), 1)
		if err != nil {
			t.Fatal(err)
		}
		text := rapid.String().Draw(t, "text")
		got := p.Text(text)
		if utf8.RuneCountInString(got) != utf8.RuneCountInString(text) || p.Text(text) != got {
			t.Fatalf("%q gave %q", text, got)
		}
	})
}

func TestSwapsAtTheGivenRate(t *testing.T) {
	p, err := New(ICES, 0.2, 1)
	if err != nil {
		t.Fatal(err)
	}
	if kept := strings.Count(p.Text(strings.Repeat("a ", 5000)), "a"); kept < 3900 || kept > 4100 {
		t.Errorf("kept %d of 5000", kept)
	}
}
