package token

import (
	"iter"
	"strings"
	"testing"
	"unicode/utf8"
)

func pieces(text string, cut func(string) iter.Seq2[int, int]) []string {
	var all []string
	for start, end := range cut(text) {
		all = append(all, text[start:end])
	}
	return all
}

func TestSentences(t *testing.T) {
	for _, want := range []string{
		"Go to example[.]com now.|Then call Mr. J. Smith, e.g. at 5 p.m. today.",
		"See example [.] com or example (.) org or a.example/x?y=1.|ok?|thanks",
		"We are Acme Ltd.|Pay invoice no. 55 for $3.50.|I said no.|Bye",
		"1. Open it... then wait...|Done!!!|She said \"Why?\" and left.",
		"It is due on the 1st.|Pay",
	} {
		if got := strings.Join(pieces(strings.ReplaceAll(want, "|", " "), Sentences), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := strings.Join(pieces(" hi\r\n\nthere 你好。再见", Sentences), "|"); got != "hi|there 你好。|再见" {
		t.Errorf("got %s", got)
	}
}

func TestTreebank(t *testing.T) {
	for text, want := range map[string]string{
		"They'll pay $3,000.50, I can’t (cannot)...":      "They 'll pay $ 3,000.50 , I ca n’t ( can not ) ...",
		"it 's do n't 'so'":                               "it 's do n't ' so '",
		"Mr. O'Neil's one-time code,ok?":                  "Mr. O'Neil 's one-time code , ok ?",
		"See https://a.example/x?y=1&z=2, example[.]com.": "See https://a.example/x?y=1&z=2 , example[.]com .",
		"hi👨‍👩‍👧👍🏽 _url_ ann@b.example at 10:30--ok":      "hi 👨‍👩‍👧 👍🏽 _url_ ann@b.example at 10:30 -- ok",
	} {
		if got := strings.Join(pieces(text, Treebank), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzCutsKeepTheText(f *testing.F) {
	f.Add("Mr. A can't see a[.]b 👍🏽. n't é。x")
	f.Fuzz(func(t *testing.T, text string) {
		for _, cut := range []func(string) iter.Seq2[int, int]{Sentences, Treebank} {
			all := pieces(text, cut)
			for _, piece := range all {
				if piece == "" || utf8.ValidString(text) && !utf8.ValidString(piece) {
					t.Fatalf("bad piece %q", piece)
				}
			}
			if got, want := strings.Fields(strings.Join(all, " ")), strings.Fields(text); strings.Join(got, "") != strings.Join(want, "") {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}
