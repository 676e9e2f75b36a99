package analyze

import (
	"strings"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/text/language"
	"github.com/wary/wary/internal/text/token"
)

// cueReach is how many words on each side of the strongest one a cue may show.
const cueReach = 5

// languageReach is how many tokens on each side of it are enough to tell their language.
const languageReach = 16

// cues finds the phrase behind the attack head, and behind each term that the logits assert.
func (d *Document) cues(w Window, scores kernel.Matrix, logits []float32) *cues {
	var found cues
	found[0] = d.phrase(d.peak(w, scores, attackColumn))
	for i, t := range terms {
		if logits[t.column] > 0 {
			found[1+i] = d.phrase(d.peak(w, scores, t.column))
		}
	}
	return &found
}

// english reports whether a window is in English, or at least its worst stretch is, so foreign padding buys nothing.
func (d *Document) english(w Window, scores kernel.Matrix) bool {
	if language.IsEnglish(d.textOf(w)) {
		return true
	}
	peak := d.peak(w, scores, attackColumn)
	near := w.overlap(Window{peak - languageReach, peak + languageReach})
	return near != w && language.IsEnglish(d.textOf(near))
}

// peak returns the token that adds most to a logit, preferring a word to a mark.
func (d *Document) peak(w Window, scores kernel.Matrix, column int) int {
	best, bestScore := w.First, float32(-1e9)
	for i, t := range d.Tokens[w.First:w.End] {
		score := scores.Row(i)[column]
		if t.Shape == token.Mark || t.Shape == shapeQuotation {
			score -= 100
		}
		if score > bestScore {
			best, bestScore = w.First+i, score
		}
	}
	return best
}

// phrase widens a token to the words around it in its sentence.
func (d *Document) phrase(position int) message.Span {
	index := d.partAt(position)
	if index < 0 {
		return message.Span{}
	}
	p := &d.parts[index]
	first, last := position, position
	for words := 0; first > p.First && (d.joined(first) || words < cueReach && !d.startsSentence(p, first)); first-- {
		if !d.joined(first) {
			words++
		}
	}
	for words := 0; last+1 < p.End && (d.joined(last+1) || words < cueReach && !d.startsSentence(p, last+1)); last++ {
		if !d.joined(last + 1) {
			words++
		}
	}
	return d.span(index, int(d.Tokens[first].Start), int(d.Tokens[last].End))
}

// joined reports whether a token follows the one before it without a space.
func (d *Document) joined(position int) bool {
	return d.Tokens[position].Start == d.Tokens[position-1].End
}

func (d *Document) startsSentence(p *part, position int) bool {
	before := d.Tokens[position-1]
	return strings.Contains(p.Text[before.End:d.Tokens[position].Start], "\n") ||
		before.Shape == token.Mark && strings.ContainsAny(p.Text[before.Start:before.End], ".!?")
}
