package exchange

import (
	"cmp"
	"io"
	"slices"

	"github.com/wary/wary/internal/labelled"
)

// writeClasses writes the messages that have a class.
func writeClasses(w io.Writer, records []labelled.Record) error {
	var rows []labelled.Record
	for _, r := range records {
		if r.Class != "" && len(r.Turns) == 0 {
			rows = append(rows, labelled.Record{
				ID: r.ID, Label: r.Label, Class: r.Class, Channel: r.Channel, Split: r.Split, Subject: r.Subject, Quoted: r.Quoted,
				Passage: labelled.Passage{Text: r.Text},
			})
		}
	}
	return WriteLines(w, rows)
}

// writeTags writes every message and turn with its spans, which may be none.
func writeTags(w io.Writer, records []labelled.Record) error {
	var rows []labelled.Record
	for _, r := range records {
		for i, p := range r.Passages() {
			if p.Text != "" {
				row := labelled.Record{ID: r.PassageID(i), Split: r.Split}
				row.Text, row.Spans = p.Text, append([]labelled.Span{}, p.Spans...)
				rows = append(rows, row)
			}
		}
	}
	return WriteLines(w, rows)
}

// writeDialogues writes the dialogues, each turn with a speaker.
func writeDialogues(w io.Writer, records []labelled.Record) error {
	var rows []labelled.Record
	for _, r := range records {
		if r.Turns = slices.Clone(r.Turns); len(r.Turns) == 0 {
			continue
		}
		for i, turn := range r.Turns {
			r.Turns[i].Speaker = cmp.Or(turn.Speaker, turn.Role)
		}
		rows = append(rows, r)
	}
	return WriteLines(w, rows)
}
