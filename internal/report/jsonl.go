package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/wary/wary/internal/message"
)

type jsonLines struct {
	out     *bufio.Writer
	line    bytes.Buffer
	encoder *json.Encoder
}

func newJSONLines(out io.Writer) *jsonLines {
	w := &jsonLines{out: bufio.NewWriterSize(out, 64<<10)}
	w.encoder = json.NewEncoder(&w.line)
	w.encoder.SetEscapeHTML(false)
	return w
}

func (w *jsonLines) Write(_ *message.Message, v *message.Verdict) error {
	if v.Evidence == nil {
		listed := *v
		listed.Evidence = []message.Evidence{}
		v = &listed
	}
	w.line.Reset()
	if err := w.encoder.Encode(v); err != nil {
		return fmt.Errorf("verdict %q: %w", v.ID, err)
	}
	// JSON lets C1 controls and direction overrides through. As escapes they mean the same and spare the terminal.
	line, done := w.line.Bytes(), 0
	for at, c := range line {
		if c == 0x7F || c == 0xC2 || c == 0xD8 || c == 0xE2 {
			if r, size := utf8.DecodeRune(line[at:]); isActive(r) {
				fmt.Fprintf(w.out, `%s\u%04x`, line[done:at], r)
				done = at + size
			}
		}
	}
	_, err := w.out.Write(line[done:])
	return err
}

func (w *jsonLines) Flush() error { return w.out.Flush() }

func (w *jsonLines) Close(Totals) error { return w.Flush() }
