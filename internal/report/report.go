// Package report writes verdicts for people and for programs. Whatever a message holds stays inert text in it.
package report

import (
	"fmt"
	"io"

	"github.com/wary/wary/internal/message"
)

// The formats that New takes.
const (
	Text      = "text"
	JSONLines = "jsonl"
	CSV       = "csv"
	HTML      = "html"
)

// Writer reports messages in the order that they were judged. It is not safe for concurrent use.
type Writer interface {
	// Write keeps neither pointer, but may share the slices behind them until Close.
	Write(m *message.Message, v *message.Verdict) error
	// Flush passes on what is buffered. The text and HTML formats have nothing to show before Close.
	Flush() error
	// Close ends the report. It does not close the output.
	Close(Totals) error
}

// Totals is what a writer cannot count for itself.
type Totals struct {
	// Read counts the messages judged, and Skipped the records that could not be read.
	Read, Skipped int
}

// Options adjust a report. The zero value is the safe default.
type Options struct {
	// ShowSecrets leaves passwords, codes and card numbers unmasked in the text, CSV and HTML formats.
	ShowSecrets bool
	// Top is the most cards that are shown, or 0 for the format's own number.
	Top int
	// Width is the text format's columns, or 0 for the terminal's.
	Width int
	// Insider tells the accounts of the organisation, to which a disclosure is no exposure. It may be nil.
	Insider func(account string) bool
}

// DefaultTop is how many cards the text format shows unless told otherwise.
const DefaultTop = 20

// New returns a writer of the named format.
func New(format string, out io.Writer, opts Options) (Writer, error) {
	if opts.Top < 0 || opts.Width < 0 {
		return nil, fmt.Errorf("the number of cards (%d) and the width (%d) cannot be negative", opts.Top, opts.Width)
	}
	switch format {
	case Text:
		return &terminal{newWorst(opts, DefaultTop), out}, nil
	case JSONLines:
		return newJSONLines(out), nil
	case CSV:
		return newCSV(out, opts)
	case HTML:
		return newWebPage(out, opts), nil
	}
	return nil, fmt.Errorf("unknown output format %q: use %s, %s, %s or %s", format, Text, JSONLines, CSV, HTML)
}
