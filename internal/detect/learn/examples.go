package learn

import (
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/dialogue"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/tagger"
)

// A label is never fully trusted: every source has mislabelled rows.
const (
	attackTarget = 0.985
	benignTarget = 0.002
)

// maker turns records into examples, and files each under the label of its attack head.
type maker struct {
	*analyze.Model
	annotated bool
	byLabel   map[string][]tagger.Example
}

func makeExamples(model *analyze.Model, records []labelled.Record, annotated bool) map[string][]tagger.Example {
	m := maker{model, annotated, make(map[string][]tagger.Example)}
	for i := range records {
		if r := &records[i]; len(r.Turns) > 0 {
			m.addDialogue(r)
		} else {
			m.addMessage(r, &r.Passage, r.Label)
		}
	}
	return m.byLabel
}

func (m *maker) add(e tagger.Example, r *labelled.Record, label string) {
	switch label {
	case labelled.Attack:
		e.Targets[analyze.HeadAttack] = []float32{attackTarget}
		// Public sources, which have no scenarios, mean other things by the same class names.
		if slices.Contains(ontology.Classes, r.Class) && r.Scenario != "" {
			e.Targets[analyze.HeadClass] = target(analyze.HeadClass, r.Class)
		}
	case labelled.Benign:
		e.Targets[analyze.HeadAttack] = []float32{benignTarget}
	default:
		label = ""
	}
	m.byLabel[label] = append(m.byLabel[label], e)
}

func (m *maker) addMessage(r *labelled.Record, passage *labelled.Passage, label string) {
	document := m.Read(&message.Message{Subject: r.Subject, Text: passage.Text, Quoted: r.Quoted})
	windows := document.Windows()
	opening := newExample(&document, windows[0])
	if m.annotated {
		annotate(opening.Targets, &passage.Annotations)
		if slices.Contains(ontology.Pretexts, r.Pretext) && len(r.Turns) == 0 {
			opening.Targets[analyze.HeadPretext] = target(analyze.HeadPretext, r.Pretext)
		}
	} else if label == labelled.Attack {
		opening.Targets[analyze.HeadReports] = []float32{0}
	}
	if (m.annotated || passage.Spans != nil) && r.Quoted == "" {
		// The subject carries no spans, so an example that teaches tags starts after it.
		text, tokens := document.TextTokens()
		if tags := tagger.Tags(tokens, m.spans(passage)); text.First == 0 {
			opening.Tags = tags[:min(len(tags), len(opening.Tokens))]
		} else if text.End > text.First {
			body := newExample(&document, analyze.Window{First: text.First, End: min(text.End, text.First+analyze.WindowTokens)})
			body.Tags = tags[:len(body.Tokens)]
			m.add(body, r, "")
		}
		if len(opening.Tags) != len(opening.Tokens) {
			opening.Tags = nil
		}
	}
	m.add(opening, r, label)

	// Every part of an honest text is honest, but a lure's later parts may be filler.
	if label != labelled.Benign {
		label = ""
	}
	if last := len(windows) - 1; last > 0 {
		m.add(newExample(&document, windows[last]), r, label)
		if last > 2 {
			m.add(newExample(&document, windows[last/2]), r, label)
		}
	}
}

// addDialogue adds each turn alone, and the outsider's turns so far as a recap.
func (m *maker) addDialogue(r *labelled.Record) {
	var said []string
	alarming, marked := false, slices.ContainsFunc(r.Turns, func(turn labelled.Turn) bool { return turn.Lure })
	for i := range r.Turns {
		turn := &r.Turns[i]
		label := ""
		switch {
		case r.Label == labelled.Benign || turn.Role == labelled.Target && marked:
			label = labelled.Benign
		case turn.Lure:
			label, alarming = labelled.Attack, true
		}
		m.addMessage(r, &turn.Passage, label)
		if turn.Role != labelled.Outsider {
			continue
		}
		if said = append(said, turn.Text); len(said) > dialogue.RecapTurns {
			said = slices.Delete(said, 1, 2)
		}
		// Without lures marked, only the opening turns taken together are sure to show the attack.
		if !marked && len(said) == dialogue.RecapTurns-1 || r.Leak != nil && *r.Leak == i+1 {
			alarming = true
		}
		if tokens := m.Recap(said); len(said) > 1 && len(tokens) > 0 && (r.Label == labelled.Benign || alarming) {
			m.add(tagger.Example{Tokens: tokens, Targets: make([][]float32, len(analyze.Heads))}, r, r.Label)
		}
		alarming = alarming && marked
	}
}

func newExample(d *analyze.Document, w analyze.Window) tagger.Example {
	return tagger.Example{Tokens: slices.Clone(d.Tokens[w.First:w.End]), Targets: make([][]float32, len(analyze.Heads))}
}

func annotate(targets [][]float32, a *labelled.Annotations) {
	targets[analyze.HeadReports] = []float32{0}
	if a.Reports {
		targets[analyze.HeadReports][0] = 1
	}
	for head, labels := range map[int][]string{
		analyze.HeadAsks: a.Asks, analyze.HeadDiscloses: a.Discloses, analyze.HeadRefuses: a.Refuses,
		analyze.HeadTone: a.Tone, analyze.HeadPrinciples: a.Principles,
	} {
		targets[head] = target(head, labels...)
	}
}

func target(head int, labels ...string) []float32 {
	values := make([]float32, len(analyze.Heads[head].Labels))
	for i, label := range analyze.Heads[head].Labels {
		if slices.Contains(labels, label) {
			values[i] = 1
		}
	}
	return values
}

// spans returns, in bytes, those of a passage's spans whose labels the network has.
func (m *maker) spans(passage *labelled.Passage) []tagger.Span {
	offsets := message.NewOffsets(passage.Text)
	var spans []tagger.Span
	for _, s := range passage.Spans {
		if label := slices.Index(m.Spans, analyze.SpanLabel(s.Category, s.Label)); label >= 0 {
			spans = append(spans, tagger.Span{Start: offsets.Byte(s.Start), End: offsets.Byte(s.End), Label: label})
		}
	}
	return spans
}

// spanLabels lists the span labels that the training data uses.
func spanLabels(sets []dataset) []string {
	var labels []string
	add := func(spans []labelled.Span) {
		for _, s := range spans {
			if label := analyze.SpanLabel(s.Category, s.Label); !slices.Contains(labels, label) {
				labels = append(labels, label)
			}
		}
	}
	for _, set := range sets {
		for _, r := range set.train {
			add(r.Spans)
			for _, turn := range r.Turns {
				add(turn.Spans)
			}
		}
	}
	slices.Sort(labels)
	return labels
}
