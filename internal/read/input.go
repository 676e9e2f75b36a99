package read

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wary/wary/internal/message"
)

// headSize is how much of a file decides its format.
const headSize = 64 << 10

// input is one file or stream.
type input struct {
	*run
	// name is the file's path. source is the same, unless the file is one of several in an export.
	name, source string
	origin       io.Reader
	raw          *bufio.Reader
	// magic is the first bytes of the file.
	magic string
	// head is the start of the file as text, and whole is true when the file ends there.
	head  string
	whole bool
	// live is true for a pipe, whose next line may be hours away.
	live bool
	// found is true when a folder or an archive held the file, and nobody asked for it by name.
	found bool
	// archive is the budget of the archive that holds the file, if any.
	archive *expansion

	lastLine, onLine int
}

func (r *run) open(name string, from io.Reader, archive *expansion) *input {
	in := &input{run: r, name: name, source: name, origin: from, raw: bufio.NewReaderSize(from, headSize), archive: archive}
	if archive == nil {
		seeker, canSeek := from.(io.Seeker)
		if canSeek {
			_, err := seeker.Seek(0, io.SeekCurrent)
			canSeek = err == nil
		}
		in.live = !canSeek
	}
	return in
}

// read recognises the format and emits every message.
func (in *input) read() error { return in.readAs(in.Format) }

func (in *input) readAs(format string) (err error) {
	if err := in.peek(); err != nil {
		return err
	}
	reader, err := in.recognise(format)
	if err != nil {
		return err
	}
	defer func() {
		// Parsing libraries meet hostile files here. A panic of the caller's own loop is not ours to catch.
		if in.yielding {
			return
		}
		if cause := recover(); cause != nil {
			err = refusal(fmt.Sprint("damaged file: ", cause))
		}
	}()
	return reader(in)
}

// peek fills head. On a pipe it waits for no more than it takes to tell the format.
func (in *input) peek() error {
	for want := 1; ; {
		if !in.live {
			want = headSize
		}
		_, err := in.raw.Peek(want)
		if err != nil && !errors.Is(err, io.EOF) && in.raw.Buffered() == 0 {
			return err
		}
		start, _ := in.raw.Peek(in.raw.Buffered())
		in.head, _, _ = transform.String(in.decoder(), string(start))
		in.magic = string(start[:min(len(start), len(compoundFileMagic))])
		in.whole = errors.Is(err, io.EOF)
		ended := err != nil
		if ended {
			// Peek hands an error over once only, and the reader must meet it too.
			in.raw = bufio.NewReaderSize(io.MultiReader(bytes.NewReader(start), failingReader{err}), headSize)
		}
		if ended || len(start) == headSize || in.live && tellsFormat(in.head) {
			return nil //nolint:nilerr // raw returns the error after the bytes that came before it
		}
		want = len(start) + 1
	}
}

type failingReader struct{ err error }

func (f failingReader) Read([]byte) (int, error) { return 0, f.err }

func (in *input) decoder() transform.Transformer {
	charset, _ := in.charset() // validated at the start
	return unicode.BOMOverride(charset.NewDecoder())
}

// text returns the file as UTF-8.
func (in *input) text() io.Reader { return transform.NewReader(in.raw, in.decoder()) }

func (in *input) extension() string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(in.name), ".gz"))
}

// emit gives a message its source and id, holds it to the limits and hands it to the caller.
func (in *input) emit(m message.Message) error {
	if m.ID == "" {
		m.ID = in.placeID(m.Line)
	}
	if m.Source == "" {
		m.Source = in.source
	}
	Bound(&m)
	if m.Source == in.source && in.source != in.name {
		// A line number means nothing in an export of many files.
		if m.Unreadable != "" {
			m.Unreadable = fmt.Sprintf("%s:%d: %s", strings.TrimLeft(strings.TrimPrefix(in.name, in.source), `/\`), m.Line, m.Unreadable)
		}
		m.Line = 0
	}
	return in.send(m, nil)
}

// placeID names a message by where it stands. A count tells apart the messages that share a line.
func (in *input) placeID(line int) string {
	var digits [20]byte
	id := in.name + ":" + string(strconv.AppendInt(digits[:0], int64(line), 10))
	if line == in.lastLine && in.onLine > 0 {
		in.onLine++
		return id + "." + strconv.Itoa(in.onLine)
	}
	in.lastLine, in.onLine = line, 1
	return id
}

// isMe reports whether any of the names is the protected person's.
func (r *run) isMe(names ...string) bool {
	for _, me := range r.Me {
		for _, name := range names {
			if name != "" && (strings.EqualFold(me, name) || isPhone(name) && dialled(me) == dialled(name)) {
				return true
			}
		}
	}
	return false
}

func isPhone(s string) bool {
	return len(s) >= 7 && strings.Trim(dialled(s), "+0123456789") == ""
}

// dialled drops the punctuation that people and phones put into a number.
func dialled(s string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -().\u00a0\u2011", r) {
			return -1
		}
		return r
	}, s)
}
