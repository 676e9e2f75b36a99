package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/wary/wary/internal/counter/decoy"
	"github.com/wary/wary/internal/counter/policy"
	"github.com/wary/wary/internal/counter/reply"
	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/secret"
)

// CodeDecoy is the evidence of a decoy that came back.
const CodeDecoy = "decoy"

const (
	// decoyRisk is above any threshold in use, and decoyWeight is its log-odds.
	decoyRisk   = 1 - 1e-9
	decoyWeight = 20
	// wordsAroundDecoy is the most that an own message can say beside a decoy and still be taken to give nothing real.
	wordsAroundDecoy = 12
)

// respond judges a message, and adds the action and the advice.
func (e *Engine) respond(m *message.Message, f *analyze.Findings, h history.Snapshot) (message.Verdict, history.Snapshot, error) {
	judged, findings, returned, err := e.weighDecoys(m, f)
	if err != nil {
		return message.Verdict{}, h, fmt.Errorf("decoys: %w", err)
	}
	v, next := e.judge.Judge(judged, findings, h)
	switch {
	case returned:
		// No trust or rule outweighs a value that only an attacker was given.
		v.Level, v.Risk, v.Class, v.Action = message.Attack, max(v.Risk, decoyRisk), cmp.Or(v.Class, f.Class), message.Escalate
	case v.Level == message.Safe:
		v.Action = message.Allow
	case !m.Own:
		situation := policy.SituationOf(&v, &next)
		v.Action = e.policy.Choose(&situation)
	case v.Level == message.Attack:
		v.Action = message.Escalate
	default:
		v.Action = message.Watch
	}
	v.Advice = reply.Advice(&v)
	v.CountPoints(m)
	return v, next, nil
}

// weighDecoys returns what the judge should see of a message, and whether an outsider's holds a decoy.
func (e *Engine) weighDecoys(m *message.Message, f *analyze.Findings) (*message.Message, *analyze.Findings, bool, error) {
	if e.decoys == nil {
		return m, f, false, nil
	}
	if m.Own {
		given, err := decoy.Find(e.decoys, m.Text)
		if len(given) == 0 || givesMore(m, f, given) {
			return m, f, false, err
		}
		blank, harmless := *m, *f
		blank.Text, harmless.Secrets, harmless.Discloses = "", nil, nil
		return &blank, &harmless, false, err
	}
	evidence, err := e.returnedDecoys(m, f)
	f.Evidence = append(f.Evidence, evidence...)
	return m, f, len(evidence) > 0, err
}

// givesMore reports whether an own message may give something real beside its decoys.
func givesMore(m *message.Message, f *analyze.Findings, given []decoy.Sighting) bool {
	rest := m.Text
	for _, s := range given {
		rest = strings.ReplaceAll(strings.ReplaceAll(rest, s.Value, ""), m.Text[s.Start:s.End], "")
	}
	isReal := func(found secret.Secret) bool {
		return !slices.ContainsFunc(given, func(s decoy.Sighting) bool {
			return strings.Contains(strings.ToLower(m.Text[found.Start:found.End]), s.Token)
		})
	}
	isDeed := func(kind string) bool { return kind != ontology.Secret && kind != ontology.Details }
	return strings.ContainsFunc(rest, unicode.IsDigit) || len(strings.Fields(rest)) > wordsAroundDecoy ||
		slices.ContainsFunc(f.Secrets, isReal) || slices.ContainsFunc(f.Discloses, isDeed)
}

func (e *Engine) returnedDecoys(m *message.Message, f *analyze.Findings) (evidence []message.Evidence, err error) {
	var seen []string
	look := func(text string, in message.Span, placed bool) {
		if err != nil {
			return
		}
		var sightings []decoy.Sighting
		sightings, err = decoy.Find(e.decoys, text)
		for _, s := range sightings {
			// A reply quotes the message that gave the decoy.
			if slices.Contains(seen, s.Token) || in.Field == message.FieldQuoted && s.Conversation == m.Conversation {
				continue
			}
			if seen = append(seen, s.Token); placed {
				in.Start, in.End = s.Start, s.End
			}
			evidence = append(evidence, message.Evidence{Code: CodeDecoy, Detail: "Holds " + s.Origin() + ".", Weight: decoyWeight, Span: in})
		}
	}
	for _, field := range []string{message.FieldText, message.FieldSubject, message.FieldQuoted, message.FieldHidden, message.FieldSenderName} {
		look(m.Part(message.Span{Field: field}), message.Span{Field: field}, true)
	}
	for i, link := range m.Links {
		look(link.URL, message.Span{Field: message.FieldLinks, Item: i}, true)
	}
	for i, name := range m.Attachments {
		look(name, message.Span{Field: message.FieldAttachments, Item: i}, true)
	}
	// The restorer leaves wide digits alone, since they are honest in some scripts.
	if plain := norm.NFKC.String(f.Restored); plain != m.Text {
		look(plain, message.Span{}, false)
	}
	return evidence, err
}
