package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/wary/wary/internal/message"
)

const (
	shownReasons = 6
	// nameSize and sentenceSize are the most code points shown of a name and of a reason.
	nameSize, sentenceSize = 120, 400
)

// reasons returns the evidence that does not reassure, heaviest first.
func reasons(v *message.Verdict) []message.Evidence {
	against := slices.DeleteFunc(slices.Clone(v.Evidence), func(e message.Evidence) bool { return e.Weight < 0 })
	slices.SortStableFunc(against, func(a, b message.Evidence) int { return cmp.Compare(b.Weight, a.Weight) })
	return against
}

func (p *page) tone(level message.Level, leak bool) lipgloss.Style {
	switch {
	case leak || level == message.Attack:
		return p.danger
	case level == message.Suspicious:
		return p.caution
	}
	return p.faint
}

// percent never rounds a risk up to certainty.
func percent(risk float64) string { return fmt.Sprintf("%.0f%%", min(99, 100*risk)) }

func words(name string) string { return Plain(strings.ReplaceAll(name, "_", " ")) }

func (p *page) card(c *card) {
	m, v := &c.message, &c.verdict
	secrets := newMasker(m, v, p.showSecrets)
	why := reasons(v)
	why = why[:min(len(why), shownReasons)]
	p.gutter = p.tone(v.Level, c.leaked()).Render("┃") + " "
	p.heading(c)
	p.gap()
	markup(p.highlight).parts(m, why, secrets, p.row)
	if len(why) > 0 {
		p.gap()
	}
	label := "Why"
	for _, e := range why {
		p.hanging(p.label(label)+"• ", inert(clip(secrets.mask(e.Detail), sentenceSize)))
		label = ""
	}
	advice := v.Advice
	if c.thread != nil && c.thread.count > 1 {
		p.gap()
		p.timeline(c.thread)
		advice = cmp.Or(c.thread.leakAdvice, advice)
	}
	if advice != "" {
		p.gap()
		p.row("Advice", p.strong.Render(inert(advice)))
	}
	p.gutter = ""
	p.gap()
}

func (p *page) heading(c *card) {
	v := &c.verdict
	var title []string
	if v.Level != message.Safe {
		title = append(title, p.tone(v.Level, false).Render(strings.ToUpper(string(v.Level))))
	}
	if c.leaked() {
		title = append(title, p.danger.Render("LEAK"))
	}
	if v.Class != "" {
		title = append(title, p.strong.Render(words(v.Class)))
	}
	p.hanging("", strings.Join(append(title, "risk "+percent(v.Risk)), " · "))

	if origin := c.origin(); origin != "" {
		p.hanging("", p.faint.Render(origin))
	}
}

// origin says where and when a card's message came.
func (c *card) origin() string {
	m, v := &c.message, &c.verdict
	var origin []string
	note := func(prefix, value string) {
		if value != "" {
			origin = append(origin, prefix+Plain(clip(value, 2*nameSize)))
		}
	}
	if m.Source != "" && m.Line > 0 {
		note("", fmt.Sprint(m.Source, ":", m.Line))
	} else {
		note("", m.Source)
		note("id ", inert(m.ID))
	}
	note("conversation ", inert(m.Conversation))
	note("campaign ", v.Campaign)
	if !m.Time.IsZero() {
		note("", m.Time.Format("2006-01-02 15:04"))
	}
	note("reported by ", inert(m.Reporter))
	return strings.Join(origin, " · ")
}

// parts shows the sender, the subject and the text, and any other part that a reason points at.
func (write markup) parts(m *message.Message, why []message.Evidence, secrets masker, row func(label, body string)) {
	spans := map[message.Span][]message.Span{}
	for _, e := range why {
		if !e.Empty() {
			part := message.Span{Field: e.Field, Item: e.Item}
			spans[part] = append(spans[part], e.Span)
		}
	}
	show := func(part message.Span, size int) string {
		return write.excerpt(secrets.mask(m.Part(part)), spans[part], size)
	}
	row("From", strings.TrimSpace(show(message.Span{Field: message.FieldSenderName}, nameSize)+" "+write(inert(clip(m.Sender, nameSize)), false)))
	row("Subject", show(message.Span{Field: message.FieldSubject}, nameSize))
	row("Text", write.excerpt(secrets.text, spans[message.Span{}], sentenceSize))
	labels := map[string]string{
		message.FieldQuoted: "Quoted", message.FieldHidden: "Hidden", message.FieldLinks: "Link", message.FieldAttachments: "File",
	}
	for _, e := range why {
		if part := (message.Span{Field: e.Field, Item: e.Item}); labels[e.Field] != "" && spans[part] != nil {
			row(labels[e.Field], show(part, sentenceSize/2))
			delete(spans, part)
		}
	}
}

func (p *page) timeline(c *conversation) {
	const speakerWidth = 10
	label, previous := "Turns", 0
	for _, t := range c.turns {
		if skipped := t.number - previous - 1; skipped > 0 {
			p.hanging(p.label(label), p.faint.Render("  ⋮ "+counted(skipped, "turn")))
			label = ""
		}
		speaker := cmp.Or(inert(t.speaker), "them")
		if t.own {
			speaker = "you"
		}
		speaker = ansi.Truncate(speaker, speakerWidth, "…")
		speaker += strings.Repeat(" ", speakerWidth-lipgloss.Width(speaker))
		gauge := fmt.Sprintf("%c %4s", []rune("▁▂▃▄▅▆▇█")[int(math.Round(7*max(0, min(1, t.risk))))], percent(t.risk))
		if t.leak {
			gauge = "! LEAK"
		}
		lead := fmt.Sprintf("%s%3d %s %s ", p.label(label), t.number, p.tone(t.level, t.leak).Render(gauge), p.strong.Render(speaker))
		room := p.width - lipgloss.Width(p.gutter+lead)
		p.text.WriteString(p.gutter + lead + ansi.Truncate(markup(p.highlight).excerpt(t.text, nil, turnSize+1), room, "…") + "\n")
		label, previous = "", t.number
	}
	if c.ledger != nil {
		list := func(kinds []string) string { return words(strings.Join(kinds, ", ")) }
		p.row("Asked", list(c.ledger.Asked))
		if len(c.ledger.Given) > 0 {
			p.row("Given", p.danger.Render(list(c.ledger.Given)))
		}
		p.row("Refused", list(c.ledger.Refused))
	}
	if !c.leaked && c.leakRisk > 0 {
		p.row("Leak", "None yet. The chance of one reached "+percent(c.leakRisk)+".")
	}
}
