package restore

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/text/lexicon"
)

// The costs of the noisy channel, in natural logarithms. They were chosen on development data.
const (
	plainCost    = 3.0  // a letter written as a glyph whose obvious reading it is
	tamePenalty  = 4.0  // any other reading, in a text whose other glyphs mean what they seem to
	anyCost      = 12.0 // a letter written as a glyph that is not known to resemble it
	swapCost     = 1.2  // an ASCII letter's being swapped at all
	unlistedCost = 5.0  // a word's not being in the lexicon
	numberCost   = 5.0
	digitCost    = 2.0
	beam         = 3.5 // how far behind the best a candidate may be, since its neighbours can still lift it

	mostCandidates = 6
	// A word's search ends after mostSteps, or after hurriedSteps once the text has used up textSteps.
	mostSteps, textSteps, hurriedSteps = 3000, 500_000, 30
)

// candidate is a reading of a word. Its node is the root when it is not in the lexicon.
type candidate struct {
	text string
	node lexicon.Node
	cost float32
}

// decoder finds the words that a row of glyphs may stand for.
type decoder struct {
	wild, swapsASCII bool

	glyphs  []rune
	options [longestWord + 1][]option
	// least holds the lowest cost of reading the glyphs from each position on.
	least [longestWord + 2]float32
	trial []byte
	found []candidate
	bound float32
	// steps counts over all words, and lastStep ends the present search.
	steps, lastStep int
}

// candidates returns the readings of a word of at most longestWord characters, best first.
func (d *decoder) candidates(text string) []candidate {
	d.glyphs = d.glyphs[:0]
	for _, r := range text {
		if !isMark(r) {
			d.options[len(d.glyphs)] = d.appendOptions(d.options[len(d.glyphs)][:0], r)
			d.glyphs = append(d.glyphs, r)
		}
	}
	d.least[len(d.glyphs)] = 0
	for i := len(d.glyphs) - 1; i >= 0; i-- {
		d.least[i] = d.least[i+1] + d.options[i][0].cost
	}
	d.found, d.bound, d.lastStep = nil, 1e9, d.steps+mostSteps
	if d.steps > textSteps {
		d.lastStep = d.steps + hurriedSteps
	}
	d.offer(d.unlisted())
	if number, ok := d.number(); ok {
		d.offer(number)
	}
	d.trial = d.trial[:0]
	d.descend(lexicon.Root, 0, 0)
	return d.found
}

// appendOptions lists a glyph's readings, cheapest first. There is always one.
func (d *decoder) appendOptions(options []option, r rune) []option {
	g := glyphOf(r)
	var extra float32
	switch {
	case r == '’' || r == '\'':
		return append(options, option{"'", 0})
	case r < utf8.RuneSelf:
		options, extra = append(options, option{string(r), 0}), swapCost
		if !d.swapsASCII {
			return options
		}
	case !d.wild && g.plain != "":
		extra = tamePenalty
	}
	for _, o := range g.options {
		options = append(options, option{o.text, o.cost + extra})
	}
	if g.plain != "" {
		for _, o := range [...]option{{g.plain, plainCost}, {otherReading(r, g.plain), plainCost + 1.5}} {
			at, _ := slices.BinarySearchFunc(options, o, func(a, b option) int { return cmp.Compare(a.cost, b.cost) })
			options = slices.Insert(options, at, o)
		}
	}
	if len(options) == 0 {
		return append(options, option{string(r), anyCost})
	}
	return options
}

// otherReading is the second thing that a glyph plainly is: the other upright stroke, or the other case.
func otherReading(r rune, plain string) string {
	switch {
	case r == 'ß':
		return "b"
	case plain == "I":
		return "l"
	case plain == "l":
		return "I"
	case isLower(plain[0]):
		return strings.ToUpper(plain)
	}
	return strings.ToLower(plain)
}

// caseCost is the cost of a letter's case after the letters before it.
func caseCost(before []byte, c byte) float32 {
	const capital, allCapitals, change = 1.5, 2, 4.5
	switch n := len(before); {
	case !isLetter(c) || n > 0 && !isLetter(before[n-1]):
		return 0
	case n == 0 && isUpper(c):
		return capital
	case n == 1 && isUpper(before[0]) && isUpper(c):
		return allCapitals
	case n == 0 || isUpper(before[n-1]) == isUpper(c) || isUpper(before[n-1]) && (n == 1 || isLower(before[n-2])):
		return 0
	}
	return change
}

func (d *decoder) descend(node lexicon.Node, at int, cost float32) {
	const possessive = 4
	if at == len(d.glyphs) {
		if total := cost + node.Cost(); node.IsWord() && total < d.bound {
			d.offer(candidate{d.spelt(d.trial), node, total})
		}
		return
	}
	if d.steps++; d.steps > d.lastStep {
		return
	}
	length := len(d.trial)
	if at == len(d.glyphs)-2 && d.options[at][0].text == "'" && node.IsWord() {
		if i := slices.IndexFunc(d.options[at+1], func(o option) bool { return o.text == "s" || o.text == "S" }); i >= 0 {
			s := d.options[at+1][i]
			d.offer(candidate{d.spelt(append(d.trial, '\'', s.text[0])), node, cost + node.Cost() + possessive + s.cost})
		}
	}
	floor := cost + d.least[at+1]
	children := node.Letters()
	for _, o := range d.options[at] {
		if floor+o.cost+node.Best() >= d.bound {
			break
		}
		next := children.Next(o.text[0])
		for i := 1; i < len(o.text) && next != lexicon.Root; i++ {
			next = next.Next(o.text[i])
		}
		d.step(next, at, cost+o.cost, o.text)
		d.trial = d.trial[:length]
	}
	if d.wild && d.glyphs[at] >= utf8.RuneSelf && floor+anyCost+node.Best() < d.bound {
		for child := range node.Children() {
			if letter := child.Letter(); isLower(letter) {
				d.step(child, at, cost+anyCost, letters[letter-'a':][:1])
				d.trial = d.trial[:length]
			}
		}
	}
}

const letters = "abcdefghijklmnopqrstuvwxyz"

func (d *decoder) step(next lexicon.Node, at int, cost float32, text string) {
	if next == lexicon.Root {
		return
	}
	if cost += caseCost(d.trial, text[0]); cost+d.least[at+1]+next.Best() < d.bound {
		d.trial = append(d.trial, text...)
		d.descend(next, at+1, cost)
	}
}

// spelt returns a reading with the word's own apostrophe.
func (d *decoder) spelt(reading []byte) string {
	if slices.Contains(d.glyphs, '’') {
		return strings.ReplaceAll(string(reading), "'", "’")
	}
	return string(reading)
}

func (d *decoder) offer(c candidate) {
	if same := slices.IndexFunc(d.found, func(old candidate) bool { return old.node == c.node }); same >= 0 {
		if d.found[same].cost <= c.cost {
			return
		}
		d.found = slices.Delete(d.found, same, same+1)
	}
	at, _ := slices.BinarySearchFunc(d.found, c, func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) })
	d.found = slices.Insert(d.found, at, c)
	d.found = d.found[:min(len(d.found), mostCandidates)]
	d.bound = min(d.bound, d.found[0].cost+beam)
	if len(d.found) == mostCandidates {
		d.bound = min(d.bound, d.found[mostCandidates-1].cost)
	}
}

// unlisted reads the glyphs as a name or a code, letter by letter. ASCII characters and symbols are taken as they are.
func (d *decoder) unlisted() candidate {
	var text []byte
	var a, b byte
	total := float32(unlistedCost)
	for at, r := range d.glyphs {
		options := d.options[at]
		if r < utf8.RuneSelf || r == '’' {
			options = options[:1]
		} else if !unicode.IsLetter(r) {
			options = []option{{string(r), plainCost}}
		}
		best := option{cost: 1e9}
		for _, o := range options {
			if o.cost >= best.cost {
				break
			}
			cost := o.cost + caseCost(text, o.text[0])
			if isDigit(b) && isDigit(o.text[0]) {
				cost += digitCost
			} else {
				cost += lexicon.SpellingCost(a, b, o.text[0])
			}
			if cost < best.cost {
				best = option{o.text, cost}
			}
		}
		text, total = append(text, best.text...), total+best.cost
		a, b = b, best.text[len(best.text)-1]
	}
	return candidate{text: d.spelt(text), cost: total + lexicon.SpellingCost(a, b, 0)}
}

// number reads the glyphs as digits, if each can be one.
func (d *decoder) number() (candidate, bool) {
	c := candidate{cost: numberCost}
	d.trial = d.trial[:0]
	for _, options := range d.options[:len(d.glyphs)] {
		i := slices.IndexFunc(options, func(o option) bool { return isDigit(o.text[0]) })
		if i < 0 {
			return c, false
		}
		d.trial, c.cost = append(d.trial, options[i].text...), c.cost+options[i].cost+digitCost
	}
	c.text = string(d.trial)
	return c, true
}

// bestPath chooses one candidate for each word, so that neighbours go together. joined says whether word i follows the
// one before it with only a space between.
func bestPath(lattice [][]candidate, joined func(i int) bool) []string {
	from := make([][mostCandidates]uint8, len(lattice))
	var totals [mostCandidates]float32
	previous := []candidate{{}}
	for i, candidates := range lattice {
		var next [mostCandidates]float32
		inContext := i > 0 && len(previous)*len(candidates) > 1 && joined(i)
		for j, c := range candidates {
			next[j] = 1e30
			for k, p := range previous {
				total := totals[k] + c.cost
				if inContext {
					total -= lexicon.Affinity(p.node, c.node)
				}
				if total < next[j] {
					next[j], from[i][j] = total, uint8(k)
				}
			}
		}
		// Only differences matter, and small sums keep their precision in a long text.
		least := slices.Min(next[:len(candidates)])
		for j := range candidates {
			totals[j] = next[j] - least
		}
		previous = candidates
	}
	readings := make([]string, len(lattice))
	choice := slices.Index(totals[:], 0)
	for i := len(lattice) - 1; i >= 0; i-- {
		readings[i], choice = lattice[i][choice].text, int(from[i][choice])
	}
	return readings
}
