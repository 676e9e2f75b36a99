package analyze

import (
	"github.com/wary/wary/internal/detect/link"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/secret"
)

// Findings are what one message shows by itself. Offsets count bytes of the message as it came.
type Findings struct {
	Restored   string
	Obfuscated bool
	Indicators []link.Found
	Secrets    []secret.Secret
	Tags       []message.Tag
	Reading
	// Evidence is about links, headers and disguise.
	Evidence []message.Evidence
	// Gist is the most telling stretch of the restored text. Its secrets are masked when history may keep it.
	Gist string
	// Vector has unit length, and is near those of messages with like words. It is set only for a message that asks for
	// something or holds an indicator.
	Vector []float32
	// Recap is the reading of this message after the sender's earlier ones, when that was worth making.
	Recap *Reading
}

// Reading is one tier's opinion of some wording.
type Reading struct {
	// Wording is the log-odds of an attack from the words alone: a bias plus the Terms.
	Wording float64
	Terms   []message.Evidence
	Class   string
	message.Intent
	// Reports is true when the text describes a lure in order to warn or ask about it.
	Reports bool
	// Deep is true when the deep tier made the reading.
	Deep bool
}

// mostFromLinks keeps a pile of related signs, which are far from independent, from outweighing the words.
const mostFromLinks = 9

// Signs returns what Evidence adds to the log-odds.
func (f *Findings) Signs() float64 {
	total := 0.0
	for _, e := range f.Evidence {
		total += e.Weight
	}
	return min(total, mostFromLinks)
}

// Logit returns the log-odds that the message is an attack, without any history.
func (f *Findings) Logit() float64 { return f.Wording + f.Signs() }
