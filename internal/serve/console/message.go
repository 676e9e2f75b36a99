package console

import (
	"cmp"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/report"
	"github.com/wary/wary/internal/store"
)

// extent is how much of a message is shown: the code points of a field, and how many links or files.
type extent struct{ size, items int }

var (
	glance = extent{260, 0}
	usual  = extent{2500, 8}
	entire = extent{message.MaxText, 1000}
)

// messageView is a stored message, ready to show.
type messageView struct {
	store.Entry
	Name, Subject, Text, Restored template.HTML
	Others                        []partView
	Reasons, Reassurances         []message.Evidence
	// Cut is true when there is more to see on the message's own page.
	Cut     bool
	Earlier []messageView
}

type partView struct {
	Label string
	Body  template.HTML
}

// Tone is the class that colours the message.
func (v messageView) Tone() string {
	if v.Verdict.Leak {
		return "leak"
	}
	return string(v.Verdict.Level)
}

// Speaker names the sender as briefly as possible.
func (v messageView) Speaker() string {
	return cmp.Or(v.Message.SenderName, v.Message.Sender, map[bool]string{true: "You", false: "Unnamed sender"}[v.Message.Own])
}

func viewOf(e store.Entry, limit extent) messageView {
	m := &e.Message
	view := messageView{Entry: e, Reasons: report.Reasons(&e.Verdict)}
	view.Reassurances = slices.DeleteFunc(slices.Clone(e.Verdict.Evidence), func(e message.Evidence) bool { return e.Weight >= 0 })
	spans := map[message.Span][]message.Span{}
	for _, reason := range view.Reasons {
		if part := (message.Span{Field: reason.Field, Item: reason.Item}); !reason.Empty() && view.Tone() != string(message.Safe) {
			spans[part] = append(spans[part], reason.Span)
		}
	}
	show := func(field string, item int) template.HTML {
		part := message.Span{Field: field, Item: item}
		text := m.Part(part)
		if limit == glance {
			return excerpt(text, spans[part], limit.size)
		}
		view.Cut = view.Cut || utf8.RuneCountInString(text) > limit.size
		return paragraphs(text, spans[part], limit.size)
	}
	view.Name = report.Highlight(m.SenderName, spans[message.Span{Field: message.FieldSenderName}], nameSize)
	view.Subject, view.Text = show(message.FieldSubject, 0), show(message.FieldText, 0)
	if limit == glance {
		return view
	}
	if e.Verdict.Obfuscated {
		view.Restored = paragraphs(e.Verdict.Restored, nil, limit.size)
	}
	add := func(label string, body template.HTML) {
		if body != "" {
			view.Others = append(view.Others, partView{label, body})
		}
	}
	add("Reply to", report.Highlight(m.ReplyTo, nil, sentenceSize))
	add("Quoted", show(message.FieldQuoted, 0))
	add("Hidden", show(message.FieldHidden, 0))
	isShown := func(field string, item int) bool {
		shown := item < limit.items || spans[message.Span{Field: field, Item: item}] != nil
		view.Cut = view.Cut || !shown
		return shown
	}
	for i, link := range m.Links {
		if !isShown(message.FieldLinks, i) {
			continue
		}
		body := show(message.FieldLinks, i)
		if link.Label != "" {
			body += " shown as “" + report.Highlight(link.Label, nil, nameSize) + "”"
		}
		add("Link", body)
	}
	for i := range m.Attachments {
		if isShown(message.FieldAttachments, i) {
			add("File", show(message.FieldAttachments, i))
		}
	}
	return view
}

// excerpt is report.Highlight on only the part of a very long text that follows its first span, so that a page of
// such texts stays quick.
func excerpt(text string, spans []message.Span, size int) template.HTML {
	const lead, reach = 100, 8
	if len(text) <= reach*size {
		return report.Highlight(text, spans, size)
	}
	start := 0
	if len(spans) > 0 {
		start = max(0, spans[0].Start-lead)
	}
	text = after(text, start)
	text = text[:len(text)-len(after(text, reach*size))]
	return report.Highlight(text, spansWithin(spans, start, start+reach*size), size)
}

// after returns what follows the first code points of a text.
func after(text string, points int) string {
	for at := range text {
		if points--; points < 0 {
			return text[at:]
		}
	}
	return ""
}

// spansWithin returns the spans that touch a stretch, counted from its start.
func spansWithin(spans []message.Span, start, end int) (within []message.Span) {
	for _, s := range spans {
		if s.Start < end && s.End > start {
			within = append(within, message.Span{Start: max(0, s.Start-start), End: s.End - start})
		}
	}
	return within
}

// paragraphs is report.Highlight with the line breaks of a text that is shown whole.
func paragraphs(text string, spans []message.Span, size int) template.HTML {
	if utf8.RuneCountInString(text) > size {
		return excerpt(text, spans, size)
	}
	var lines []string
	start := 0
	for line := range strings.Lines(text) {
		end := start + utf8.RuneCountInString(line)
		// Blank lines are dropped, or a sender could push the rest out of sight.
		if shown := report.Highlight(line, spansWithin(spans, start, end), size); shown != "" {
			lines = append(lines, string(shown))
		}
		start = end
	}
	return template.HTML(strings.Join(lines, "<br>"))
}

func (c *console) message(r *http.Request) (http.Handler, error) {
	e, err := c.Store.Entry(r.Context(), int64(number(r.PathValue("seq"))))
	return page{Template: "whole", Title: "Message", Section: "/messages", Data: viewOf(e, entire)}, err
}

// listing is a page of messages, latest first.
type listing struct {
	Rows []messageView
	// Before asks for the next page, and is 0 on the last.
	Before int64
}

func listingOf(entries []store.Entry) (l listing) {
	for _, e := range slices.Backward(entries) {
		l.Rows = append(l.Rows, viewOf(e, glance))
	}
	if len(entries) == pageSize {
		l.Before = entries[0].Seq
	}
	return l
}

func (c *console) messages(r *http.Request) (http.Handler, error) {
	entries, err := c.Store.Latest(r.Context(), pageOf(r))
	return page{Template: "messages", Title: "Messages", Section: "/messages", Data: listingOf(entries)}, err
}

// Through asks for the page of the conversation that ends with this message.
func (v messageView) Through() int64 { return v.Seq + 1 }
