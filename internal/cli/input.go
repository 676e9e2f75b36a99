package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
)

// inputFlags are the flags of every command that reads messages.
type inputFlags struct {
	texts   []string
	options read.Options
	// skipped counts the bad records and the files that failed.
	skipped int
}

func (f *inputFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.texts, "text", nil, "a `MESSAGE` to read; may be repeated")
	flags.StringVar(&f.options.TextColumn, "text-column", "", "the `COLUMN` (name or number) or JSON field that holds the text")
	flags.StringSliceVar(&f.options.MailServers, "mail-server", nil, "believe the Authentication-Results header that this `HOST` wrote")
	flags.StringArrayVar(&f.options.Me, "me", nil, "the protected person's `ACCOUNT`, address, number or chat name; may be repeated")
	flags.StringVar(&f.options.DateOrder, "date-order", "", "the `ORDER` of dates such as 01/02/25: dmy, mdy or ymd")
	flags.StringVar(&f.options.Encoding, "encoding", "", "the `CHARSET` of text that is not UTF-8, such as windows-1252")
	flags.StringVar(&f.options.Format, "format", "", "read the input as `FORMAT`: "+strings.Join(read.Formats(), ", "))
}

// messages reads --text, then each argument, or standard input when there is neither. It names on standard error each
// file that fails and each bad record, and yields the bad record too. It ends early when the command's context does.
func (a *app) messages(cmd *cobra.Command, f *inputFlags, args []string) iter.Seq[message.Message] {
	return func(yield func(message.Message) bool) {
		say := func(kind, text string) { fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", kind, printable(text)) }
		skip := func(problem string) {
			say("error", problem)
			a.recordSkipped = true
			f.skipped++
		}
		f.options.Note = func(note string) { say("note", note) }
		inputs, err := f.inputs(cmd, args)
		if err != nil {
			skip(err.Error())
		}
		for _, input := range inputs {
			for m, err := range input {
				if cmd.Context().Err() != nil {
					return
				}
				if err != nil {
					skip(err.Error())
					continue
				}
				if m.Unreadable != "" {
					skip(placeOf(m) + ": " + m.Unreadable)
				}
				if !yield(m) {
					return
				}
			}
		}
	}
}

func (f *inputFlags) inputs(cmd *cobra.Command, args []string) ([]iter.Seq2[message.Message, error], error) {
	if err := f.options.Validate(); err != nil {
		return nil, err
	}
	inputs := []iter.Seq2[message.Message, error]{f.typed}
	if len(args) == 0 && len(f.texts) == 0 {
		if modeOf(cmd.InOrStdin())&os.ModeCharDevice != 0 {
			return nil, errors.New("no input: name a file or folder, pipe messages in, or give --text")
		}
		args = []string{"-"}
	}
	for _, path := range args {
		if path == "-" {
			inputs = append(inputs, read.Stream("stdin", interruptible(cmd.Context(), cmd.InOrStdin()), f.options))
		} else {
			inputs = append(inputs, read.Path(path, f.options))
		}
	}
	return inputs, nil
}

// typed yields the messages of --text.
func (f *inputFlags) typed(yield func(message.Message, error) bool) {
	for i, text := range f.texts {
		m := message.Message{ID: "text:" + strconv.Itoa(i+1), Text: text, Source: "text", Line: i + 1}
		if read.Bound(&m); !yield(m, nil) {
			return
		}
	}
}

func modeOf(r io.Reader) os.FileMode {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			return info.Mode()
		}
	}
	return os.ModeIrregular
}

// interruptible makes a read that waits on a pipe or a terminal fail when ctx ends.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	if modeOf(r).IsRegular() {
		return r
	}
	out, in := io.Pipe()
	context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

func placeOf(m message.Message) string {
	if m.Line == 0 {
		return m.Source
	}
	return m.Source + ":" + strconv.Itoa(m.Line)
}

// printable keeps a file's name or content from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
