package analyze

import (
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/restore"
)

// disguiseWeights are in log-odds. People do style their words for fun, but hardly ever hide letters in them.
var disguiseWeights = map[restore.Kind]float64{
	restore.Invisible: 2, restore.Bidi: 2, restore.Lookalike: 2.5, restore.Marks: 1.5,
	restore.Leet: 1.5, restore.Styled: 1, restore.Spaced: 1,
}

var disguiseDetails = map[restore.Kind]string{
	restore.Invisible: "Hides invisible characters inside words, to slip past filters.",
	restore.Bidi:      "Reverses the direction of writing, so it shows other words than it holds.",
	restore.Lookalike: "Spells words with look-alike letters, to slip past filters.",
	restore.Marks:     "Piles marks on its letters, to slip past filters.",
	restore.Leet:      "Spells words with digits and signs, to slip past filters.",
	restore.Styled:    "Uses an ornamental alphabet, which filters cannot read.",
	restore.Spaced:    "Breaks words into letters, to slip past filters.",
}

// disguise returns the weightiest sign that the message was disguised, with no weight when there is none.
func (d *Document) disguise() (evidence message.Evidence) {
	for i := range hiddenPart {
		if !d.parts[i].Obfuscated {
			continue
		}
		for _, change := range d.parts[i].Changes {
			if weight := disguiseWeights[change.Kind]; weight > evidence.Weight {
				span := message.Span{Start: change.Start, End: change.End, Field: partFields[i]}
				evidence = message.Evidence{Code: CodeDisguise, Detail: disguiseDetails[change.Kind], Weight: weight, Span: span}
			}
		}
	}
	return evidence
}
