package labelled

import (
	"bufio"
	"bytes"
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
	name := strings.Split(filepath.Base(path), ".")
	var records []Record
	err := Decode(path, func(r Record) error {
		if r.Source == "" {
			r.Source = name[0]
		}
		if r.Split == "" && len(name) > 2 && slices.Contains([]string{Train, Dev, Test}, name[1]) {
			r.Split = name[1]
		}
		r.Label = strings.ToLower(strings.TrimSpace(r.Label))
		records = append(records, r)
		return r.Check()
	})
	return records, err
}

// Decode calls visit with each line of a JSON Lines file, and adds the file and line to any error.
func Decode[T any](path string, visit func(T) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var content io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if content, err = gzip.NewReader(file); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	lines := bufio.NewScanner(transform.NewReader(content, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var value T
		if err = json.Unmarshal(lines.Bytes(), &value); err == nil {
			err = visit(value)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s:%d: %w", path, number, err)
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
