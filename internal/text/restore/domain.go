package restore

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"

	"github.com/wary/wary/internal/text/lexicon"
)

// Domain returns what a domain, or one label of it, looks like in lower-case ASCII: "pаypal.example" and its xn-- form
// both give "paypal.example". It is for comparing with known names, never for showing in place of the domain. Honest
// accents are folded too. ASCII characters are kept, and so are letters that resemble none.
func Domain(label string) string {
	labels := strings.Split(strings.ToLower(label), ".")
	for i, label := range labels {
		if decoded, err := idna.Punycode.ToUnicode(label); err == nil {
			label = decoded
		}
		labels[i] = readLabel(norm.NFKC.String(label))
	}
	return strings.ToLower(strings.Join(labels, "."))
}

func readLabel(label string) string {
	plain := plainText(label)
	unclear := func(r rune) bool {
		class := glyphOf(r).class
		return r >= utf8.RuneSelf && class != twin && class != accented && class != smallCap
	}
	if !strings.ContainsFunc(label, unclear) || lexicon.Find(plain).IsWord() {
		return plain
	}
	w := newWord(label, 0, len(label))
	if w.letters[latin] == 0 {
		return plain
	}
	if d := (decoder{}); utf8.RuneCountInString(label) <= longestWord {
		if best := d.candidates(w.text)[0]; best.node != lexicon.Root {
			return best.text
		}
	}
	var out strings.Builder
	for _, r := range plain {
		if g := glyphOf(r); r >= utf8.RuneSelf && scriptOf(r) != distant && len(g.options) > 0 {
			out.WriteString(g.options[0].text)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
