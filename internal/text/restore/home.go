package restore

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/text/lexicon"
)

// home is a script other than Latin in which a text is written, and toward which its planted letters are restored.
type home struct {
	script script
	// twins cannot be told from a letter of the script; likes only resemble one.
	twins, likes map[rune]rune
}

func pairsOf(list string) map[rune]rune {
	pairs := map[rune]rune{}
	for entry := range strings.FieldsSeq(list) {
		pairs[firstRune(entry)] = lastRune(entry)
	}
	return pairs
}

var homes = sync.OnceValue(func() []home {
	return []home{
		{cyrillic,
			pairsOf(`aа cс eе oо pр xх yу kк ëё AА BВ CС EЕ HН KК MМ OО PР TТ XХ YУ ËЁ
				αа οо ρр κк πп τт χх φф ΑА ΒВ ΓГ ΕЕ ΗН ΚК ΛЛ ΜМ ΟО ΠП ΡР ΤТ ΥУ ΦФ ΧХ
				ᴀа ʙв ᴦг ᴇе ᴈз ɜз ᴎи ᴋк ĸк ᴧл ᴫл ᴍм ʜн ᴏо ᴨп ᴩр ᴘр ᴄс ᴛт ʏу ɸф ᴙя`),
			pairsOf(`bь gд hн iи mт nп rг tт uи wш NИ RЯ UИ WШ βв γу δб εе ϵе ηп λл μм σо ωш ςс υи ΔД ɯш ƃб ƅь`)},
		{greek,
			pairsOf(`oο vν AΑ BΒ EΕ HΗ IΙ KΚ MΜ NΝ OΟ PΡ TΤ XΧ YΥ ZΖ оο рρ АΑ ВΒ ЕΕ НΗ КΚ МΜ ОΟ РΡ ТΤ ХΧ óό`),
			pairsOf(`aα iι kκ nη pρ tτ uυ wω xχ yγ аα кκ пπ тτ хχ`)},
	}
})

// reading returns the letter of the script that r passes for, or 0.
func (h *home) reading(r rune) rune {
	if own, ok := h.twins[r]; ok {
		return own
	}
	if own, ok := h.likes[r]; ok {
		return own
	}
	if g := glyphOf(r); r >= utf8.RuneSelf && g.class == twin {
		return h.twins[firstRune(g.plain)]
	}
	return 0
}

// fits reports whether each letter of a word is the script's own or passes for one.
func (h *home) fits(w *word) bool {
	return !strings.ContainsFunc(w.text, func(r rune) bool {
		return scriptOf(r) != noScript && scriptOf(r) != h.script && h.reading(r) == 0
	})
}

// claims reports whether a word is more likely the script's own than a Latin one with letters planted in it.
func (h *home) claims(w *word) bool {
	own := w.letters[h.script]
	if own == 0 || !h.fits(w) || w.length >= 3 && 2*w.letters[latin] > w.length && w.node.Cost() < commonCost {
		return false
	}
	return strings.ContainsFunc(w.text, func(r rune) bool { return scriptOf(r) == h.script && isTelltale(r) })
}

// isTelltale reports whether r is in the everyday Russian or Greek alphabet and has no Latin twin.
func isTelltale(r rune) bool {
	return ('А' <= r && r <= 'я' || 'Ά' <= r && r <= 'ώ') && glyphOf(r).class != twin
}

// homeOf returns the script other than Latin that a fair part of the text is in, or nil.
func homeOf(words []word) *home {
	for i := range homes() {
		h := &homes()[i]
		claimed, pure, rest := 0, 0, 0
		for j := range words {
			switch w := &words[j]; {
			case !h.claims(w):
				if !h.fits(w) || w.length >= 3 && w.node.Cost() < commonCost {
					rest += w.letters[latin]
				}
			case w.letters[h.script] == w.length && w.length >= 3:
				pure += w.length
				fallthrough
			default:
				claimed += w.letters[h.script]
			}
		}
		const enoughWords = 12
		if pure >= enoughWords || pure > 0 && 4*pure >= rest || claimed >= 2 && 3*claimed > 2*rest {
			return h
		}
	}
	return nil
}

// restore returns the edits to the script's own words, and the words that are left for Latin.
func (h *home) restore(words []word) (edits []edit, others []word) {
	planted := map[rune]bool{}
	var own []*word
	score := 0
	for i := range words {
		w := &words[i]
		switch {
		case w.letters[h.script] > 0 && hasForeignStem(w) && !h.fits(w):
		case w.letters[h.script] > 0 && h.fits(w) && (h.claims(w) || w.length < 4 || w.node.Cost() > commonCost || w.scripts() == 1):
			own = append(own, w)
			score += h.weigh(w, planted)
		case w.letters[h.script] > 0 && foldTwins(w.text) != onlyTwins(w.text):
			// Neither script can spell it, so it is two words run together.
		case w.letters[h.script] == 0 && h.fits(w) && !besideLatin(words, i) && (w.length < 3 || w.node.Cost() > commonCost || !w.ascii):
			own = append(own, w)
		default:
			others = append(others, *w)
		}
	}
	m := readingOfM(own)
	for _, w := range own {
		if w.letters[h.script] == w.length && w.letters[noScript] == 0 {
			continue
		}
		// A single wrong letter is a slip of the keyboard layout.
		e := edit{w.start, w.end, h.spell(w, planted, m), Lookalike, doubtful}
		switch mixed := w.letters[h.script] > 0 && w.scripts() > 1; {
		case e.text == w.text || !mixed && score < 2:
			continue
		case score >= 2:
			e.certainty = proof
		case !hasForeignStem(w) && w.length >= 3 && score == 1:
			e.certainty = harmless
		}
		edits = append(edits, e)
	}
	return edits, others
}

// readingOfM settles whether m stands for м or for a handwritten т. Russian has about two т to each м, and the letter
// that was replaced has grown scarce.
func readingOfM(words []*word) rune {
	balance := 0
	for _, w := range words {
		balance += strings.Count(w.text, "т") - 3*strings.Count(w.text, "м")
	}
	if balance > 0 {
		return 'м'
	}
	return 'т'
}

// weigh counts the twins planted in a word, and notes every foreign letter in it.
func (h *home) weigh(w *word, planted map[rune]bool) (twins int) {
	if w.scripts() == 1 || w.length < 3 && w.letters[noScript] > 0 || hasForeignStem(w) {
		return 0
	}
	for _, r := range w.text {
		if s := scriptOf(r); s != noScript && s != h.script {
			planted[r] = true
			if h.twins[r] != 0 || r >= utf8.RuneSelf && !strings.ContainsRune(scientific, r) {
				twins++
			}
		}
	}
	return twins
}

// hasForeignStem reports whether a word is an ASCII name with a native ending, as in PHPшник.
func hasForeignStem(w *word) bool {
	stem := skip(w.text, 0, func(r rune) bool { return r < utf8.RuneSelf })
	return w.letters[latin] >= 2 && w.scripts() == 2 && !strings.ContainsFunc(w.text[stem:], func(r rune) bool { return scriptOf(r) == latin })
}

// besideLatin reports whether a word is part of a Latin phrase.
func besideLatin(words []word, i int) bool {
	isLatin := func(j int) bool {
		return 0 <= j && j < len(words) && words[j].ascii && words[j].length >= 3 && words[j].node.IsWord()
	}
	return isLatin(i-1) && (isLatin(i+1) || i+1 == len(words))
}

// onlyTwins is foldTwins for the letters that cannot be told from Latin ones.
func onlyTwins(text string) string {
	return strings.Map(func(r rune) rune {
		if g := glyphOf(r); g.class == twin {
			return firstRune(g.plain)
		}
		return r
	}, text)
}

// spell writes a word in the script. A word that may be Latin can use only twins, and letters that were
// planted elsewhere in the text.
func (h *home) spell(w *word, planted map[rune]bool, m rune) string {
	stem := w.text[:skip(w.text, 0, func(r rune) bool { return r < utf8.RuneSelf })]
	mayBeLatin := w.letters[h.script] == 0 || hasForeignStem(w) && (len(stem) >= 4 && lexicon.Find(stem).IsWord() || len(planted) == 0)
	letters := []rune(w.text)
	for i, r := range letters {
		if s := scriptOf(r); s == noScript || s == h.script {
			continue
		}
		if mayBeLatin && h.twins[r] == 0 && !planted[r] {
			return w.text
		}
		letters[i] = h.reading(r)
	}
	if h.script == cyrillic {
		respellCyrillic([]rune(w.text), letters, m)
	}
	if w.letters[h.script] == 0 && w.length < 3 && slices.ContainsFunc(letters, unicode.IsDigit) {
		return w.text // a model number
	}
	return string(letters)
}

// respellCyrillic settles the stand-ins whose reading depends on their neighbours.
func respellCyrillic(written, letters []rune, m rune) {
	const vowels = "аеёиоуыэюя"
	ukrainian := strings.ContainsAny(string(written), "іїєґ")
	at := func(i int) rune {
		if i < 0 || i >= len(letters) {
			return ' '
		}
		return unicode.ToLower(letters[i])
	}
	for i, r := range written {
		before, after := at(i-1), at(i+1)
		switch digit := strings.IndexRune("0346", r); {
		case r == 'b' && (before == ' ' || strings.ContainsRune(vowels, before)):
			letters[i] = 'б'
		case r == 'm':
			letters[i] = m
		case r == 'i' && ukrainian:
			letters[i] = 'і'
		case digit >= 0 && len(letters) >= 2 && !unicode.IsDigit(before) && !unicode.IsDigit(after):
			// 3дня and план3 hold true numbers.
			inside := unicode.IsLetter(before) && unicode.IsLetter(after)
			opens := before == ' ' && (strings.ContainsRune(vowels, after) || len(letters) > 5 && strings.ContainsRune("лрвн", after))
			closes := r == '3' && after == ' ' && strings.ContainsRune(vowels, before) && unicode.IsLower(letters[i-1])
			if inside || opens || closes || r == '0' && len(letters) >= 3 {
				letters[i] = []rune("озчб")[digit]
				if unicode.IsLetter(after) && unicode.IsUpper(letters[i+1]) {
					letters[i] = unicode.ToUpper(letters[i])
				}
			}
		}
	}
}
