package judge

import (
	"strings"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/dialogue"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/secret"
)

// ownLogit is the log-odds of an own message that gives nothing away.
const ownLogit = -20

var givenPhrases = map[string]string{
	ontology.Secret: "a secret", ontology.Details: "private details", ontology.Money: "money",
	ontology.Click: "a click", ontology.Install: "access to a device",
}

// MayLeak reports whether a message is the protected person's answer in a risky conversation, which deserves the deep model.
func (j *Judge) MayLeak(m *message.Message, h *history.Snapshot) bool {
	return m.Own && h.Conversation.At(m.Time).Risk >= j.settings.Suspicious
}

// own judges the protected person's message, which is as risky as its conversation when it gives something away.
func (j *Judge) own(m *message.Message, f *analyze.Findings, h *history.Snapshot, v *message.Verdict) tally {
	given, span := disclosed(m, f, h.Conversation.Asked)
	h.Conversation = h.Conversation.Said(given, dialogue.KindsOf(f.Refuses...))
	v.Discloses, v.Class = given.Names(), h.Conversation.Class

	t := tally{logit: ownLogit}
	var phrases []string
	for _, kind := range v.Discloses {
		if phrase, harmful := givenPhrases[kind]; harmful {
			phrases = append(phrases, phrase)
		}
	}
	if len(phrases) > 0 && h.Conversation.Risk >= j.settings.Suspicious {
		v.Leak = true
		t.logit = 0
		t.add("leak", "Gives away "+strings.Join(phrases, " and ")+" in a risky conversation.", Logit(min(h.Conversation.Risk, 1-1e-12)), span)
	}
	return t
}

// disclosed returns what a message gives, and where. A bare value counts when a secret was asked for.
func disclosed(m *message.Message, f *analyze.Findings, asked dialogue.Kinds) (dialogue.Kinds, message.Span) {
	given, aSecret := dialogue.KindsOf(f.Discloses...), dialogue.KindsOf(ontology.Secret)
	if len(f.Secrets) > 0 {
		return given | aSecret, message.Span{Start: f.Secrets[0].Start, End: f.Secrets[0].End}
	}
	if start, end, bare := secret.Bare(m.Text); bare && asked&aSecret != 0 {
		return given | aSecret, message.Span{Start: start, End: end}
	}
	if len(f.Tags) > 0 {
		return given, f.Tags[len(f.Tags)-1].Span
	}
	return given, message.Span{End: len(m.Text)}
}
