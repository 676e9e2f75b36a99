// Package document turns text, Markdown, HTML, PDF and JSON Lines into the plain text of reports.
package document

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wary/wary/internal/labelled"
)

// MaxBytes limits a document, after decompression.
const MaxBytes = 64 << 20

// Document is one report.
type Document struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	Text  string `json:"text,omitempty"`
	// Converted is true when Text cannot be found as it is in the input.
	Converted bool `json:"-"`
}

// Path yields the documents of a file, or of every file under a folder. It goes on after an error.
func Path(root string) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			hidden := err == nil && path != root && entry.Name()[0] == '.'
			switch {
			case hidden && entry.IsDir():
				return fs.SkipDir
			case hidden || err == nil && (entry.IsDir() || path != root && !entry.Type().IsRegular()):
			case err != nil && !yield(Document{}, err), err == nil && !file(path, yield):
				return fs.SkipAll
			}
			return nil
		})
	}
}

func file(path string, yield func(Document, error) bool) bool {
	f, err := os.Open(path)
	if err != nil {
		return yield(Document{}, err)
	}
	defer f.Close()
	for d, err := range Stream(path, f) {
		if !yield(d, err) {
			return false
		}
	}
	return true
}

// Stream yields the documents of one input. A bad record is an error, and the records after it still come.
func Stream(name string, r io.Reader) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		content, err := labelled.Unpack(name, r)
		if err != nil {
			yield(Document{}, err)
			return
		}
		buffered := bufio.NewReader(content)
		head, _ := buffered.Peek(64)
		if extension(name) == ".jsonl" || bytes.HasPrefix(bytes.Join(bytes.Fields(head), nil), []byte(`{"`)) {
			records(name, buffered, yield)
			return
		}
		d := Document{ID: name}
		body, err := io.ReadAll(io.LimitReader(buffered, MaxBytes+1))
		if err == nil {
			d, err = Parse(name, "", body)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
		yield(d, err)
	}
}

func extension(name string) string {
	return strings.ToLower(filepath.Ext(strings.TrimSuffix(name, ".gz")))
}

func records(name string, r io.Reader, yield func(Document, error) bool) {
	stopped := errors.New("stopped")
	err := labelled.Lines(name, r, func(number int, line []byte) error {
		if len(bytes.TrimSpace(line)) == 0 {
			return nil
		}
		place := fmt.Sprint(name, ":", number)
		record, err := Record(line)
		if err != nil {
			err = fmt.Errorf("%s: %w", place, err)
		}
		if record.ID = cmp.Or(record.ID, place); !yield(record, err) {
			return stopped
		}
		return nil
	})
	if err != nil && !errors.Is(err, stopped) {
		yield(Document{}, err)
	}
}

// Parse reads one whole document. contentType is a server's, or empty.
func Parse(name, contentType string, body []byte) (d Document, err error) {
	switch {
	case len(body) > MaxBytes:
		err = fmt.Errorf("is over the limit of %d MB", MaxBytes>>20)
	case bytes.HasPrefix(body, []byte("%PDF-")) || extension(name) == ".pdf":
		d, err = parsePDF(body)
	case slices.Contains([]string{".html", ".htm"}, extension(name)) ||
		extension(name) != ".md" && strings.Contains(cmp.Or(contentType, http.DetectContentType(body)), "html"):
		d, err = parsePage(contentType, body)
	case !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0:
		err = errors.New("is not UTF-8 text, HTML or PDF")
	default:
		d.Text = unwrap(string(body))
	}
	d.ID = name
	return d, err
}

// unwrap turns the line breaks inside sentences into spaces, which keeps every offset.
func unwrap(text string) string {
	const shortestWrapped = 40
	out, lineStart := []byte(text), 0
	for at, c := range out {
		if c != '\n' {
			continue
		}
		line := strings.TrimSuffix(text[lineStart:at], "\r")
		if len(line) >= shortestWrapped && strings.Contains(line, " ") && line[0] != '#' && !strings.ContainsAny(line[len(line)-1:], ".:!?|") &&
			at+1 < len(text) && !strings.ContainsAny(text[at+1:at+2], "\r\n#*-|>`") {
			copy(out[lineStart+len(line):at+1], "  ")
		}
		lineStart = at + 1
	}
	return string(out)
}
