package read

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/wary/wary/internal/message"
)

// lineReader reads lines of any length in bounded memory, which bufio.Scanner cannot: it stops at the first long one.
type lineReader struct {
	r      *bufio.Reader
	ending byte
	long   []byte
	failed error

	text   string
	number int
	// cut is true when text is only the first maxRecord bytes of the line.
	cut bool
}

func (in *input) lines() *lineReader { return in.linesOf(in.text()) }

func (in *input) linesOf(r io.Reader) *lineReader {
	return &lineReader{r: bufio.NewReaderSize(r, headSize), ending: lineEnding(in.head)}
}

func lineEnding(head string) byte {
	if strings.Count(head, "\r")-strings.Count(head, "\r\n") > strings.Count(head, "\n") {
		return '\r'
	}
	return '\n'
}

func (l *lineReader) next() bool {
	if l.failed != nil {
		return false
	}
	line, err := l.r.ReadSlice(l.ending)
	l.cut = false
	if errors.Is(err, bufio.ErrBufferFull) {
		l.long = append(l.long[:0], line...)
		for errors.Is(err, bufio.ErrBufferFull) {
			line, err = l.r.ReadSlice(l.ending)
			room := maxRecord - len(l.long)
			l.cut = l.cut || len(line) > room
			l.long = append(l.long, line[:min(len(line), room)]...)
		}
		line = l.long
	}
	l.failed = err
	l.number++
	l.text = strings.TrimRight(string(line), "\r\n")
	return len(line) > 0
}

func (l *lineReader) err() error {
	if errors.Is(l.failed, io.EOF) {
		return nil
	}
	return l.failed
}

// message starts a message at the current line.
func (l *lineReader) message() message.Message {
	m := message.Message{Line: l.number}
	l.markCut(&m)
	return m
}

func (l *lineReader) markCut(m *message.Message) {
	if l.cut {
		markUnreadable(m, tooLarge("the line", maxRecord))
	}
}

// blank also counts the end-of-file mark of DOS, and the byte-order mark that joining files leaves in their midst.
func blank(line string) bool {
	return strings.TrimLeft(line, " \t\r\n\x1a\u00a0\ufeff") == ""
}

// headLines returns the lines of a file's head that are not blank.
func headLines(head string) []string {
	var lines []string
	for line := range strings.SplitSeq(head, string(lineEnding(head))) {
		if !blank(line) {
			lines = append(lines, strings.TrimRight(line, "\r"))
		}
	}
	return lines
}
