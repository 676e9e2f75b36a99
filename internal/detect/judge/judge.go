// Package judge reaches a verdict as a pure function of a message's findings, its history and the settings.
package judge

import (
	"cmp"
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ontology"
)

// CodeUnreadable is the evidence of a message that could not be read in full.
const CodeUnreadable = "unreadable"

// Judge is safe for concurrent use.
type Judge struct{ settings Settings }

// New checks the settings and returns a judge.
func New(settings Settings) (*Judge, error) {
	settings, err := settings.withDefaults()
	return &Judge{settings}, err
}

// tally adds up evidence in log-odds.
type tally struct {
	logit    float64
	evidence []message.Evidence
}

func (t *tally) add(code, detail string, weight float64, span message.Span) {
	t.logit += weight
	t.evidence = append(t.evidence, message.Evidence{Code: code, Detail: detail, Weight: weight, Span: span})
}

// raise adds evidence that lifts the tally to a floor, if it is below.
func (t *tally) raise(code, detail string, floor float64, span message.Span) {
	if t.logit < floor {
		t.add(code, detail, floor-t.logit+1e-9, span)
	}
}

// lower adds evidence that brings the tally under a ceiling, if it is not.
func (t *tally) lower(code, detail string, ceiling float64) {
	t.add(code, detail, min(ceiling-t.logit, 0), message.Span{})
}

// Judge returns the verdict on a message, and the history after it. The verdict's offsets count bytes, and it has no
// action yet.
func (j *Judge) Judge(m *message.Message, f *analyze.Findings, h history.Snapshot) (message.Verdict, history.Snapshot) {
	v := message.Verdict{
		ID: m.ID, Conversation: m.Conversation, Restored: f.Restored, Obfuscated: f.Obfuscated, Tags: slices.Clone(f.Tags), Intent: f.Intent,
	}
	h.Conversation = h.Conversation.At(m.Time)
	var t tally
	if m.Own {
		t = j.own(m, f, &h, &v)
	} else {
		t = j.outsider(m, f, &h, &v)
	}
	learn(m, &h)
	if m.Unreadable != "" {
		t.add(CodeUnreadable, "Could not be read in full: "+m.Unreadable+".", max(Logit(j.settings.Suspicious)-t.logit+1e-9, 0), message.Span{})
	}

	v.Risk = nn.Sigmoid(t.logit)
	v.Level = j.level(v.Risk)
	if h.Conversation.Risk >= j.settings.Suspicious {
		v.LeakRisk, v.Ledger = h.Conversation.LeakRisk(), h.Conversation.Ledger()
	}
	if v.Level == message.Safe {
		v.Class = ""
	} else if !m.Own {
		v.Claim, v.TagRelations = claim(m, f), ontology.Relations(m.Text, f.Tags)
	}
	v.Evidence = shown(t.evidence, v.Level)
	return v, h
}

func (j *Judge) level(risk float64) message.Level {
	switch {
	case risk >= j.settings.Attack:
		return message.Attack
	case risk >= j.settings.Suspicious:
		return message.Suspicious
	}
	return message.Safe
}

// shown orders evidence by weight, and drops the accusation that the wording would be where it does not hold.
func shown(evidence []message.Evidence, level message.Level) []message.Evidence {
	kept := make([]message.Evidence, 0, len(evidence))
	for _, e := range evidence {
		if e.Code != analyze.CodeWording || level != message.Safe && e.Weight > 0 {
			kept = append(kept, e)
		}
	}
	slices.SortStableFunc(kept, func(a, b message.Evidence) int { return cmp.Compare(b.Weight, a.Weight) })
	return kept
}
