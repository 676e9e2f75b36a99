package report

import (
	"html/template"

	"github.com/wary/wary/internal/message"
)

// Inert returns at most so many code points of hostile text as one plain line, with its links defanged.
func Inert(text string, most int) string { return inert(clip(text, most)) }

// Highlight returns about size code points of text as inert HTML, around the spans and with them marked. The spans
// count code points and come in order of importance. size must be over 50. It masks nothing.
func Highlight(text string, spans []message.Span, size int) template.HTML {
	return template.HTML(escape.excerpt(text, spans, size))
}

// Reasons returns the evidence that does not reassure, heaviest first.
func Reasons(v *message.Verdict) []message.Evidence { return reasons(v) }

// Percent writes a risk, and never rounds it up to certainty.
func Percent(risk float64) string { return percent(risk) }
