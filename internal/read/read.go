// Package read turns files, folders and streams into messages, recognising each format by its content.
//
// An error in a sequence is the failure of one whole file, and the sequence goes on with the next file. A record that
// is broken or over a limit is no error: it comes as a Message with Unreadable set and whatever could be read of it.
package read

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/wary/wary/internal/message"
)

// Options say what a file cannot. The zero value reads every format.
type Options struct {
	// Format is one of Formats, and overrides recognition.
	Format string
	// Encoding names the character set of text that has no byte-order mark. The default is UTF-8.
	Encoding string
	// TextColumn is the name or number of the column, or the name of the JSON field, that holds the text.
	TextColumn string
	// MailServers are the servers whose Authentication-Results header is believed.
	MailServers []string
	// Me lists the protected person's accounts, addresses and numbers, and their name where a format has only names.
	Me []string
	// DateOrder is "dmy", "mdy" or "ymd", for dates such as 01/02/03.
	DateOrder string
	// Note, when set, is told of guesses and of files passed over. Its argument is as hostile as the file.
	Note func(string)
}

// Validate reports an option that has no meaning.
func (o Options) Validate() error {
	if o.Format != "" && !slices.Contains(Formats(), o.Format) {
		return fmt.Errorf("unknown format %q: use one of %s", o.Format, strings.Join(Formats(), ", "))
	}
	if !slices.Contains([]string{"", dayFirst, monthFirst, yearFirst}, o.DateOrder) {
		return fmt.Errorf("unknown date order %q: use dmy, mdy or ymd", o.DateOrder)
	}
	_, err := o.charset()
	return err
}

func (o Options) charset() (encoding.Encoding, error) {
	if o.Encoding == "" {
		return encoding.Nop, nil
	}
	charset, err := htmlindex.Get(o.Encoding)
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q: use a name such as windows-1252", o.Encoding)
	}
	return charset, nil
}

// Path reads a file, an archive, a folder or a Maildir.
func Path(path string, opts Options) iter.Seq2[message.Message, error] {
	return sequence(path, opts, func(r *run) error { return r.readPath(path) })
}

// Stream reads r, whose messages get name as their Source. On a pipe, each line of text or JSON Lines is yielded as
// soon as it ends.
func Stream(name string, r io.Reader, opts Options) iter.Seq2[message.Message, error] {
	return sequence(name, opts, func(run *run) error { return run.open(name, r, nil).read() })
}

// run is one pass over a path or a stream.
type run struct {
	Options
	yield func(message.Message, error) bool
	// yielding is true while the caller's loop body runs.
	yielding, stopped bool
	yielded           int
	// noted holds the kinds of note that are given once only.
	noted map[string]bool
	// workspace is the Slack export that was last read from.
	workspace *workspace
}

// errStopped unwinds the readers when the caller wants no more.
var errStopped = errors.New("stopped")

func sequence(name string, opts Options, read func(*run) error) iter.Seq2[message.Message, error] {
	return func(yield func(message.Message, error) bool) {
		if err := opts.Validate(); err != nil {
			yield(message.Message{}, err)
			return
		}
		r := &run{Options: opts, yield: yield, noted: map[string]bool{}}
		if r.settle(name, read(r)) == nil && r.yielded == 0 {
			r.note("%s: no messages found", name)
		}
	}
}

func (r *run) readPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return r.readTree(os.DirFS(path), filepath.Clean(path), nil)
	}
	return r.open(path, file, nil).read()
}

func (r *run) send(m message.Message, err error) error {
	r.yielded++
	r.yielding = true
	r.stopped = r.stopped || !r.yield(m, err)
	r.yielding = false
	if r.stopped {
		return errStopped
	}
	return nil
}

// settle reports how the reading of a file ended, and returns only errStopped or nil. A file past a limit becomes an
// unreadable message, so that it still gets a verdict.
func (r *run) settle(name string, err error) error {
	if r.stopped {
		return errStopped
	}
	if err == nil {
		return nil
	}
	if refused, ok := errors.AsType[refusal](err); ok {
		return r.send(message.Message{ID: name, Source: name, Unreadable: string(refused)}, nil)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return r.send(message.Message{}, fmt.Errorf("%s: %w", name, err))
}

func (r *run) note(format string, args ...any) {
	if r.Note != nil {
		r.Note(fmt.Sprintf(format, args...))
	}
}

func (r *run) noteOnce(format string, args ...any) {
	if !r.noted[format] {
		r.noted[format] = true
		r.note(format, args...)
	}
}
