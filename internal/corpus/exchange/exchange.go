// Package exchange reads and writes records in the formats of annotation tools.
//
// Tools know a text with spans, so a dialogue goes out as one item a turn. All else that is known of an item travels with
// it as an opaque note named "wary", and so a round trip loses nothing.
package exchange

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/wary/wary/internal/labelled"
)

// Entry is a record and the line where it starts, or else why that line was refused.
type Entry struct {
	Line   int
	Record labelled.Record
	Err    error
}

var readers = map[string]func(name string, content io.Reader) ([]Entry, error){
	"jsonl":        readRecords,
	"csv":          readCSV,
	"conllu":       readCoNLLU,
	"iob":          itemReader(readIOB),
	"doccano":      itemReader(jsonLines(fromDoccano)),
	"prodigy":      itemReader(jsonLines(fromProdigy)),
	"label-studio": itemReader(readLabelStudio),
	"xml":          itemReader(readXML),
}

var writers = map[string]func(io.Writer, []labelled.Record) error{
	"jsonl":        WriteLines[labelled.Record],
	"conllu":       writeCoNLLU,
	"iob":          itemWriter(writeIOB),
	"doccano":      itemWriter(eachLine(toDoccano)),
	"prodigy":      itemWriter(eachLine(toProdigy)),
	"label-studio": itemWriter(writeLabelStudio),
	"xml":          itemWriter(writeXML),
	"standoff":     writeStandOff,
	"classes":      writeClasses,
	"tags":         writeTags,
	"dialogues":    writeDialogues,
}

// ReadFormats lists the formats of Read.
func ReadFormats() []string { return slices.Sorted(maps.Keys(readers)) }

// WriteFormats lists the formats of Write.
func WriteFormats() []string { return slices.Sorted(maps.Keys(writers)) }

// Read returns the entries of a file, unchecked. An error ends the file, and the entries before it still come.
func Read(format, name string, content io.Reader) ([]Entry, error) {
	read, known := readers[format]
	if !known {
		return nil, fmt.Errorf("format %q is none of %s", format, strings.Join(ReadFormats(), ", "))
	}
	content, err := labelled.Unpack(name, content)
	if err != nil {
		return nil, err
	}
	return read(name, content)
}

// Write writes checked records. Each call of w.Write holds whole characters.
func Write(format string, w io.Writer, records []labelled.Record) error {
	write, known := writers[format]
	if !known {
		return fmt.Errorf("format %q is none of %s", format, strings.Join(WriteFormats(), ", "))
	}
	return write(w, records)
}

// WriteLines writes JSON Lines.
func WriteLines[T any](w io.Writer, values []T) error {
	for _, value := range values {
		line, err := labelled.Marshal(value)
		if err != nil {
			return err
		}
		if _, err := w.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return nil
}

func readRecords(name string, content io.Reader) (entries []Entry, err error) {
	err = filledLines(name, content, func(number int, line []byte) {
		r, err := labelled.Parse(line)
		r.Split = cmp.Or(r.Split, labelled.SplitOfFile(name))
		entries = append(entries, Entry{number, r, err})
	})
	return entries, err
}

func filledLines(name string, content io.Reader, visit func(number int, line []byte)) error {
	return labelled.Lines(name, content, func(number int, line []byte) error {
		if slices.ContainsFunc(line, func(c byte) bool { return c > ' ' }) {
			visit(number, line)
		}
		return nil
	})
}
