package exchange

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
)

// writeStandOff writes the annotations without their text.
func writeStandOff(w io.Writer, records []labelled.Record) error {
	var notes []labelled.StandOff
	for _, r := range records {
		for i, p := range r.Passages() {
			notes = append(notes, labelled.StandOff{ID: r.PassageID(i), Label: r.Label, End: utf8.RuneCountInString(p.Text), Annotations: p.Annotations})
		}
	}
	return WriteLines(w, notes)
}

// ReadStandOff joins stand-off annotations to their texts, and returns the records that they name. Annotations of part of
// a text make a record of that part.
func ReadStandOff(name string, content io.Reader, texts []labelled.Record) (entries []Entry, err error) {
	if content, err = labelled.Unpack(name, content); err != nil {
		return nil, err
	}
	type place struct{ row, turn int }
	places, joined := map[string]place{}, map[int]int{}
	for row, r := range texts {
		places[r.ID] = place{row, 0}
		for turn := range r.Turns {
			places[r.PassageID(turn)] = place{row, turn}
		}
	}
	err = filledLines(name, content, func(number int, line []byte) {
		var n labelled.StandOff
		err := json.Unmarshal(line, &n)
		at, known := places[n.ID]
		if err != nil || !known {
			entries = append(entries, Entry{Line: number, Err: cmp.Or(err, fmt.Errorf("no text has the id %q", n.ID))})
			return
		}
		r := texts[at.row]
		text := r.Passages()[at.turn].Text
		length := utf8.RuneCountInString(text)
		switch {
		case n.Start < 0 || n.End > length || n.End <= n.Start && n.Start+n.End != 0:
			entries = append(entries, Entry{Line: number, Err: fmt.Errorf("%d-%d does not lie within the text's %d characters", n.Start, n.End, length)})
		case n.Start > 0 || n.End > 0 && n.End < length:
			offsets := message.NewOffsets(text)
			entries = append(entries, Entry{Line: number, Record: labelled.Record{
				ID: fmt.Sprintf("%s@%d-%d", n.ID, n.Start, n.End), Origin: r.ID, Split: r.Split, Label: n.Label,
				Passage: labelled.Passage{Text: text[offsets.Byte(n.Start):offsets.Byte(n.End)], Annotations: n.Annotations},
			}})
		default:
			if _, started := joined[at.row]; !started {
				r.Turns, joined[at.row] = slices.Clone(r.Turns), len(entries)
				entries = append(entries, Entry{Line: number, Record: r})
			}
			whole := &entries[joined[at.row]].Record
			if whole.Label = cmp.Or(n.Label, whole.Label); n.End > 0 || n.Spans != nil {
				whole.Passages()[at.turn].Annotations = n.Annotations
			}
		}
	})
	return entries, err
}
