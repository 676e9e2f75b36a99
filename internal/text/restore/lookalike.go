package restore

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/wary/wary/internal/text/lexicon"
)

// readLookalikes replaces planted letters and false accents, toward the script that the text is written in.
func readLookalikes(s string, obfuscated bool) []edit {
	if !strings.ContainsFunc(s, mayBePlanted) {
		return nil
	}
	words := splitWords(s)
	var edits []edit
	home := homeOf(words)
	if home != nil {
		edits, words = home.restore(words)
	}
	survey := surveyWords(s, words)
	if !survey.proved && !obfuscated {
		return edits
	}
	readings := survey.read(s, words, home == nil && survey.isWild())
	for i, w := range words {
		if readings[i] != w.text {
			edits = append(edits, edit{w.start, w.end, readings[i], Lookalike, proof})
		}
	}
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	return edits
}

// mayBePlanted lets texts whose only odd characters are punctuation and emoji skip the glyph table.
func mayBePlanted(r rune) bool {
	return r < 0x2000 && r > 0xA0 && r != '£' && r != '©' && r != '®' || 0x2C00 <= r && r < 0x2E00 || 0xA4D0 <= r && r < 0xAC00 ||
		r >= 0x2000 && isAlphabetic(r)
}

// survey is what the words of a text say about it as a whole.
type survey struct {
	language
	proved bool
	// odd counts the words that are not ASCII, misses those whose plain reading is no word, and strange those misses
	// that no language could have spelt.
	odd, misses, strange int
	// accents scores the English words that wear accents, and mixed counts words of more than one script.
	accents, mixed int
	// borrowed counts the lower-case words that look like honest words of another language.
	borrowed int
	words    int
}

func surveyWords(s string, words []word) survey {
	v := survey{words: len(words)}
	for i := range words {
		v.count(&words[i])
	}
	phonetic := strings.ContainsAny(s, "ˈˌː")
	for i := range words {
		w := &words[i]
		if w.ascii || w.length == 0 || w.length > longestWord && w.scripts() == 1 || isNative(w) {
			continue
		}
		v.odd++
		if !w.node.IsWord() {
			v.misses++
		}
		switch before := lastRune(s[:w.start]); {
		case w.scripts() > 1:
			v.weighMixed(w)
		case w.letters[latin] == 0:
			// A word made wholly of twins, among English ones.
			v.proved = v.proved || w.length >= 4 && w.node.Cost() < commonCost && v.english > 0
		case fitsAlphabet(w.text):
			v.accents += accentScore(w)
			if !w.capitalised() && w.node.Cost() > commonCost && !keepsAccents(w) {
				v.borrowed++
			}
		case !phonetic && before != '/' && before != '[':
			v.weighUnspellable(w)
		}
	}
	const wordsPerAccent = 100
	needed := 2 + 2*v.borrowed + len(words)/wordsPerAccent
	v.proved = v.proved || v.mixed >= 2 || v.isEnglish() && v.accents >= needed ||
		!v.isForeign() && v.misses == 0 && v.unlisted == 0 && v.accents >= needed+2
	return v
}

// isNative reports whether a word is honestly spelt in one script other than Latin.
func isNative(w *word) bool {
	return w.letters[latin] == 0 && w.scripts() == 1 && w.length >= 4 &&
		strings.ContainsFunc(w.text, func(r rune) bool { return unicode.IsLetter(r) && glyphOf(r).class != twin })
}

// scientific letters stand beside Latin ones in honest text: μm, TNFα, Δt, kΩ.
const scientific = "αβγδεζηθικλμµνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"

func (v *survey) weighMixed(w *word) {
	planted, lookalike := 0, true
	for _, r := range w.text {
		if s := scriptOf(r); s != noScript && s != latin {
			lookalike = lookalike && glyphOf(r).class == twin && s != distant
			if s != distant && !strings.ContainsRune(scientific, r) {
				planted++
			}
		}
	}
	if !w.node.IsWord() && (!lookalike || !fitsAlphabet(w.text)) {
		v.strange++
	}
	if planted > 0 && w.length >= 3 {
		v.mixed++
	}
	switch {
	case planted > 0 && lookalike:
		v.proved = v.proved || w.length >= 3 || w.node.Cost() < everydayCost
	case planted > 0:
		v.proved = v.proved || w.length >= 4 && readsAsWord(w) || w.length == 3 && w.node.Cost() < everydayCost
	case scriptOf(firstRune(w.text)) != distant && scriptOf(lastRune(w.text)) != distant:
		if w.length >= 3 && w.node.Cost() < commonCost {
			v.mixed++
		}
		v.proved = v.proved || w.length >= 4 && w.node.Cost() < everydayCost+1 || w.length >= 6 && readsAsWord(w)
	}
}

// weighUnspellable weighs a Latin word whose letters belong to no one language.
func (v *survey) weighUnspellable(w *word) {
	capitals := 0
	for _, r := range w.text {
		if glyphOf(r).class == smallCap {
			capitals++
		}
	}
	if !w.node.IsWord() && capitals < 2 {
		v.strange++
	}
	if w.node.Cost() < commonCost && w.length >= 2 {
		v.accents += 2
	}
	// A name from an unlisted language can be read as some rare word by chance.
	isEnglish := w.length >= 4 && w.node.Cost() < commonCost ||
		!w.capitalised() && (w.length >= 4 && w.node.IsWord() || w.length >= 5 && readsAsWord(w))
	v.proved = v.proved || capitals >= 3 || isEnglish && !v.isForeign()
}

// accentScore says how unlikely it is that an English writer put the accents on this word. Names and borrowed French
// and Spanish words have them by right.
func accentScore(w *word) int {
	if w.length < 3 || w.node.Cost() > commonCost || w.letters[noScript] > 1 || keepsAccents(w) {
		return 0
	}
	borrowable := !strings.ContainsFunc(strings.ToLower(w.text), func(r rune) bool {
		return r >= utf8.RuneSelf && !strings.ContainsRune("éèêâîôûáíóúçñāīūōﬀﬁﬂﬃﬄ’", r)
	})
	switch {
	case !strings.ContainsFunc(w.text, func(r rune) bool { return r >= utf8.RuneSelf && r < 'ﬀ' && isAlphabetic(r) }):
		return 0
	case w.capitalised() && (borrowable || w.length < 4 || w.node.Cost() > everydayCost+1):
		return 0
	case w.capitalised() || borrowable || w.length < 4 || w.node.Cost() > everydayCost+1:
		return 1
	}
	return 2
}

func keepsAccents(w *word) bool { return loanwords()[strings.ToLower(foldTwins(w.text))] }

// isWild reports whether letters were swapped for anything roughly like them, so that the plain readings mislead.
func (v *survey) isWild() bool {
	return !v.isForeign() && v.proved && (v.strange > 0 && 6*v.misses >= v.odd || v.english > 0 && v.misses >= 2 && 3*v.misses >= v.odd)
}

// read returns each word's reading in a text that is known to be disguised.
func (v *survey) read(s string, words []word, wild bool) []string {
	// Only a generator swaps one ASCII letter for another, and it touches many words.
	d := decoder{wild: wild, swapsASCII: wild && 4*v.odd >= v.words}
	lattice := make([][]candidate, len(words))
	for i := range words {
		w := &words[i]
		only := candidate{text: w.text, node: w.node}
		switch honest := w.scripts() == 1 && w.letters[latin] > 0 && fitsAlphabet(w.text); {
		case w.ascii && (!d.swapsASCII || w.letters[noScript] > 1 || w.length == 0), isNative(w):
		case w.length == 0 && !wild, w.letters[distant] == w.length && !wild:
		case !wild && w.letters[latin] == 0 && w.scripts() == 1 && !w.node.IsWord() && foldTwins(w.text) != plainText(w.text):
		case v.isForeign() || w.length+w.letters[noScript] > longestWord || !wild && (!w.node.IsWord() || keepsAccents(w)) && fitsAlphabet(w.text):
			only.text = foldTwins(w.text)
			if !fitsAlphabet(only.text) {
				only.text = plainText(w.text)
			}
		case honest && !wild && (v.accents == 0 || w.capitalised() && v.accents < 2 || v.english == 0 && !v.proved):
		default:
			lattice[i] = d.candidates(w.text)
			continue
		}
		if !only.node.IsWord() {
			only.node = lexicon.Root
		}
		lattice[i] = []candidate{only}
	}
	return bestPath(lattice, func(i int) bool { return s[words[i-1].end:words[i].start] == " " })
}

// foldTwins moves letters of other scripts to Latin, with their accents, and keeps Latin letters as they are.
func foldTwins(text string) string {
	var out strings.Builder
	for _, r := range norm.NFD.String(text) {
		if g := glyphOf(r); g.plain != "" && unicode.IsLetter(r) && (scriptOf(r) != latin || alphabetsOf()[r] == 0) {
			out.WriteString(g.plain)
		} else {
			out.WriteRune(r)
		}
	}
	return norm.NFC.String(out.String())
}

func readsAsWord(w *word) bool {
	if w.length+w.letters[noScript] > longestWord {
		return false
	}
	d := decoder{wild: true}
	return d.candidates(w.text)[0].node != lexicon.Root
}
