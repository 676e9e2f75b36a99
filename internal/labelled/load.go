package labelled

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is far above any real record, and stops a file without line breaks from filling memory.
const maxLine = 16 << 20

// Load reads and checks the records of a JSON Lines file, which may be gzipped. A record without a source or a split
// takes them from a file name such as source.dev.jsonl.
func Load(path string) ([]Record, error) {
	source, _, _ := strings.Cut(filepath.Base(path), ".")
	split := SplitOfFile(path)
	var records []Record
	err := Decode(path, func(r Record) error {
		r.Source, r.Split = cmp.Or(r.Source, source), cmp.Or(r.Split, split)
		r.Label = strings.ToLower(strings.TrimSpace(r.Label))
		records = append(records, r)
		return r.Check()
	})
	return records, err
}

// SplitOfFile returns the split in a file name such as source.dev.jsonl, or "".
func SplitOfFile(path string) string {
	if name := strings.Split(filepath.Base(path), "."); len(name) > 2 && slices.Contains(Splits, name[1]) {
		return name[1]
	}
	return ""
}

// Decode calls visit with each line of a JSON Lines file, and adds the file and line to any error.
func Decode[T any](path string, visit func(T) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := Unpack(path, file)
	if err != nil {
		return err
	}
	return Lines(path, content, func(_ int, line []byte) error {
		if len(bytes.TrimSpace(line)) == 0 {
			return nil
		}
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			return err
		}
		return visit(value)
	})
}

// Unpack undoes the gzip of a file named .gz, and follows a byte-order mark.
func Unpack(name string, content io.Reader) (_ io.Reader, err error) {
	if strings.HasSuffix(name, ".gz") {
		if content, err = gzip.NewReader(content); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return transform.NewReader(content, unicode.BOMOverride(transform.Nop)), nil
}

// Lines calls visit with each line and its number, and adds the name and line to any error.
func Lines(name string, content io.Reader, visit func(number int, line []byte) error) error {
	lines := bufio.NewScanner(content)
	lines.Buffer(nil, maxLine)
	number := 1
	for ; lines.Scan(); number++ {
		if err := visit(number, lines.Bytes()); err != nil {
			return fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s:%d: %w", name, number, err)
	}
	return nil
}

// Check reports a label, a role, a turn number or a span that cannot be right.
func (r *Record) Check() error {
	if !slices.Contains([]string{"", Attack, Benign, Spam}, r.Label) {
		return fmt.Errorf("label %q is none of attack, benign and spam", r.Label)
	}
	for _, turn := range []*int{r.FirstAsk, r.Leak} {
		if turn != nil && (*turn < 0 || *turn >= len(r.Turns)) {
			return fmt.Errorf("there is no turn %d", *turn)
		}
	}
	for i, turn := range r.Turns {
		if turn.Role != Outsider && turn.Role != Target {
			return fmt.Errorf("turn %d: role %q is neither outsider nor target", i, turn.Role)
		}
		if err := turn.CheckSpans(); err != nil {
			return fmt.Errorf("turn %d: %w", i, err)
		}
	}
	return r.CheckSpans()
}

// CheckSpans reports a span that is empty or lies outside the text.
func (p *Passage) CheckSpans() error {
	length := utf8.RuneCountInString(p.Text)
	for _, s := range p.Spans {
		if s.Start < 0 || s.End <= s.Start || s.End > length {
			return fmt.Errorf("span %d-%d does not lie within the text's %d characters", s.Start, s.End, length)
		}
	}
	return nil
}
