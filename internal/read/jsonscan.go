package read

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

// jsonScanner cuts a JSON document into values without parsing them. Unlike a decoder it counts lines, and it carries
// on after a value that is malformed or too large.
type jsonScanner struct {
	r      *bufio.Reader
	line   int
	buffer []byte
	// err is io.EOF once the input has ended.
	err error
}

func (s *jsonScanner) window() []byte {
	if s.r.Buffered() == 0 && s.err == nil {
		_, s.err = s.r.Peek(1)
	}
	window, _ := s.r.Peek(s.r.Buffered())
	return window
}

func (s *jsonScanner) skip(n int) {
	s.line += bytes.Count(s.window()[:n], []byte("\n"))
	_, _ = s.r.Discard(n) // they are buffered
}

// peek returns the first byte of the next value or closing bracket, and false at the end.
func (s *jsonScanner) peek() (byte, bool) {
	for window := s.window(); len(window) > 0; window = s.window() {
		rest := bytes.TrimLeft(window, " \t\r\n,:\x1a")
		if s.skip(len(window) - len(rest)); len(rest) > 0 {
			return rest[0], true
		}
	}
	return 0, false
}

// more reports whether the open array or object goes on, and leaves it when it does not.
func (s *jsonScanner) more() bool {
	c, ok := s.peek()
	if ok && (c == ']' || c == '}') {
		s.skip(1)
		return false
	}
	if !ok && errors.Is(s.err, io.EOF) {
		s.err = refusal("the JSON ends early, so the file may have been cut short")
	}
	return ok
}

// value returns the next value, and whether it was cut at maxRecord.
func (s *jsonScanner) value() (raw string, cut bool) {
	first, _ := s.peek()
	bare := first != '{' && first != '[' && first != '"'
	depth, inString, escaped, done := 0, false, false, false
	s.buffer = s.buffer[:0]
	for window := s.window(); len(window) > 0; window = s.window() {
		n := 0
		for ; n < len(window) && !done; n++ {
			switch c := window[n]; {
			case escaped:
				escaped = false
			case inString:
				escaped, inString = c == '\\', c != '"'
				done = !inString && depth == 0
			case bare:
				if done = len(s.buffer)+n > 0 && strings.IndexByte(" \t\r\n,:]}", c) >= 0; done {
					n--
				}
			case c == '"':
				inString = true
			case c == '{' || c == '[':
				depth++
			case c == '}' || c == ']':
				depth--
				done = depth == 0
			}
		}
		room := maxRecord - len(s.buffer)
		s.buffer, cut = append(s.buffer, window[:min(n, room)]...), cut || n > room
		if s.skip(n); done {
			break
		}
	}
	return string(s.buffer), cut
}

var (
	jsonEscape     = pattern(`(?s)\\(?:x[0-9A-Fa-f]{2}|.)`)
	bareDocumentID = pattern(`("document_id": *)([^"\s][^\n]*?)(,?\r?\n)`)
)

// mendJSON repairs what some versions of Telegram write: \xNN escapes and a document_id without quotation marks.
func mendJSON(raw string) string {
	return jsonEscape().ReplaceAllStringFunc(bareDocumentID().ReplaceAllString(raw, `$1""$3`), func(escape string) string {
		if len(escape) == 4 && escape[1] == 'x' {
			return `\u00` + escape[2:]
		}
		return escape
	})
}
