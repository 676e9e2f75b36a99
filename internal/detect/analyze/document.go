package analyze

import (
	"github.com/wary/wary/internal/detect/link"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
	"github.com/wary/wary/internal/text/restore"
	"github.com/wary/wary/internal/text/token"
)

// A long message is read in overlapping windows, so that padding cannot hide a lure.
const (
	WindowTokens = 112
	windowStride = 80
)

// The parts of a message in the order that they are read.
const (
	subjectPart = iota
	textPart
	quotedPart
	// Text that seems hidden may not be, so it is read too. It has windows of its own, where it can dilute nothing.
	hiddenPart
)

var partFields = [...]string{message.FieldSubject, message.FieldText, message.FieldQuoted, message.FieldHidden}

// Document is a message's subject, text, quotation and hidden text, restored and as one row of tokens.
type Document struct {
	Tokens     []token.Token
	parts      [len(partFields)]part
	indicators []link.Found
}

// part is one field. Its tokens' offsets count in the restored text.
type part struct {
	restore.Result
	Window
}

// Window is a range of a document's tokens.
type Window struct{ First, End int }

func (w Window) overlap(other Window) Window {
	first := max(w.First, other.First)
	return Window{first, max(first, min(w.End, other.End))}
}

// Read restores and encodes a message.
func (e *Encoder) Read(m *message.Message) Document {
	d := Document{Tokens: make([]token.Token, 0, (len(m.Subject)+len(m.Text)+len(m.Quoted))/3+4)}
	for i, field := range partFields {
		text := m.Part(message.Span{Field: field})
		if text == "" {
			continue
		}
		if len(d.Tokens) > 0 && i == quotedPart {
			d.Tokens = append(d.Tokens, e.QuotationBreak)
		} else if len(d.Tokens) > 0 {
			d.Tokens = append(d.Tokens, e.fieldBreak)
		}
		p := &d.parts[i]
		p.Result, p.First = restore.Text(text), len(d.Tokens)
		indicators := indicator.Scan(p.Text)
		d.Tokens = e.append(d.Tokens, p.Text, indicators)
		p.End = len(d.Tokens)
		if i == hiddenPart {
			break
		}
		for _, found := range indicators {
			found.Start, found.End = p.Original(found.Start, found.End)
			d.indicators = append(d.indicators, link.Found{Field: field, Indicator: found})
		}
	}
	if len(d.Tokens) == 0 {
		d.Tokens = append(d.Tokens, e.fieldBreak)
	}
	return d
}

// Windows covers the document, in order.
func (d *Document) Windows() []Window {
	hidden := d.parts[hiddenPart].Window
	if hidden.First == 0 || hidden.First == hidden.End {
		return Window{0, len(d.Tokens)}.cover(nil)
	}
	return hidden.cover(Window{0, hidden.First - 1}.cover(nil))
}

// cover appends windows over w. All but a lone one are full.
func (w Window) cover(windows []Window) []Window {
	for end := min(w.First+WindowTokens, w.End); ; end = min(end+windowStride, w.End) {
		if windows = append(windows, Window{max(w.First, end-WindowTokens), end}); end == w.End {
			return windows
		}
	}
}

// TextTokens returns the range that the message's text takes, and a copy of its tokens with offsets in the original.
func (d *Document) TextTokens() (Window, []token.Token) {
	p := &d.parts[textPart]
	tokens := make([]token.Token, 0, p.End-p.First)
	for _, t := range d.Tokens[p.First:p.End] {
		start, end := p.Original(int(t.Start), int(t.End))
		t.Start, t.End = int32(start), int32(end)
		tokens = append(tokens, t)
	}
	return p.Window, tokens
}

// partAt returns the index of the part that holds a token, or -1 for a break between parts.
func (d *Document) partAt(position int) int {
	for i := range d.parts {
		if d.parts[i].First <= position && position < d.parts[i].End {
			return i
		}
	}
	return -1
}

// span returns the place in the message of some bytes of a part's restored text.
func (d *Document) span(index, start, end int) message.Span {
	start, end = d.parts[index].Original(start, end)
	return message.Span{Start: start, End: end, Field: partFields[index]}
}

// textOf returns the restored words of the part that has most of a window.
func (d *Document) textOf(w Window) string {
	var longest string
	for i := range d.parts {
		if within := w.overlap(d.parts[i].Window); within.End > within.First {
			if text := d.parts[i].Text[d.Tokens[within.First].Start:d.Tokens[within.End-1].End]; len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}
