package token

import (
	"fmt"
	"strings"
	"testing"
)

func smallVocabulary(tb testing.TB) *Vocabulary {
	v, err := ParseVocabulary(strings.ReplaceAll("[UNK] [CLS] [SEP] cafe pass ##word ##s , ' 中 4 ##2 a ##a", " ", "\n"), false)
	if err != nil {
		tb.Fatal(err)
	}
	return v
}

func TestPiecesKeepTheirPlaces(t *testing.T) {
	v := smallVocabulary(t)
	for text, want := range map[string]string{
		"CAFÉS, Passwords":       "cafe=CAFÉ ##s=S ,=, pass=Pass ##word=word ##s=s",
		"pass\u200bword 42中a":    "pass=pass\u200b ##word=word 4=4 ##2=2 中=中 a=a",
		"passport \xff a":        "[UNK]=passport a=a",
		strings.Repeat("a", 101): "[UNK]=" + strings.Repeat("a", 101),
	} {
		var got []string
		for _, token := range v.Append(nil, text) {
			got = append(got, fmt.Sprintf("%s=%s", v.Piece(token.ID), text[token.Start:token.End]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestShapes(t *testing.T) {
	for word, want := range map[string]Shape{"ana": Lower, "Élan": Title, "VPN": Upper, "iPhone": Mixed, "42": Digits, "b2b": Alphanumeric, "€": Mark} {
		if got := ShapeOf(word); got != want {
			t.Errorf("%q has shape %d, want %d", word, got, want)
		}
	}
}

func FuzzAppend(f *testing.F) {
	v := smallVocabulary(f)
	f.Add("Café passwords, 中\u0301\xff")
	f.Fuzz(func(t *testing.T, text string) {
		var end int32
		for _, token := range v.Append(nil, text) {
			if token.Start < end || token.End < token.Start || int(token.End) > len(text) {
				t.Fatalf("token %v is out of order", token)
			}
			end = token.End
		}
	})
}
