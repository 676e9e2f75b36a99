package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/restore"
	"github.com/wary/wary/internal/text/restore/method"
	"github.com/wary/wary/internal/text/slang"
)

func init() { register(newRestoreCommand) }

// restoreFlags configure a restoring method.
type restoreFlags struct {
	options method.Options
	slang   bool
}

func (f *restoreFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.slang, "slang", false, "also spell out English slang and abbreviations")
	flags.StringVar(&f.options.Model, "transformer", "", "a model `FILE` for the transformer method, in place of the built-in one")
	flags.StringVar(&f.options.LLM.URL, "llm-url", "", "base `URL` of an OpenAI-compatible API for the llm method; its key is read from WARY_LLM_KEY")
	flags.StringVar(&f.options.LLM.Model, "llm-model", "", "the `NAME` of the model at --llm-url")
}

func (f *restoreFlags) method(name string) (method.Func, error) {
	f.options.LLM.Key = os.Getenv("WARY_LLM_KEY")
	read, err := method.New(name, f.options)
	if err != nil || !f.slang {
		return read, err
	}
	return func(ctx context.Context, text string) (restore.Result, error) {
		result, err := read(ctx, text)
		return restore.Result{Text: slang.Expand(result.Text), Obfuscated: result.Obfuscated, Changes: result.Changes}, err
	}, nil
}

type restoredRecord struct {
	ID         string           `json:"id"`
	Restored   string           `json:"restored"`
	Obfuscated bool             `json:"obfuscated"`
	Changes    []restoredChange `json:"changes,omitempty"`
	Error      string           `json:"error,omitempty"`
}

type restoredChange struct {
	message.Span
	Kind restore.Kind `json:"kind"`
}

func newRestoreCommand(a *app) *cobra.Command {
	var (
		input   inputFlags
		flags   restoreFlags
		name    string
		printer textOrRecord
	)
	cmd := &cobra.Command{
		Use:   "restore [FILE|FOLDER|-]...",
		Short: "Undo look-alike letters, invisible characters and other disguises",
		Example: `  wary restore --text "Send ßitcöın and your p@ssw0rd"
  wary restore --output jsonl messages.jsonl
  wary restore --method transformer messages.jsonl`,
		PreRunE: func(*cobra.Command, []string) error { return printer.check() },
		RunE: func(cmd *cobra.Command, args []string) error {
			read, err := flags.method(name)
			if err != nil {
				return err
			}
			for m := range a.messages(cmd, &input, args) {
				result, err := read(cmd.Context(), m.Text)
				record := restoredRecord{ID: m.ID, Restored: result.Text, Obfuscated: result.Obfuscated, Changes: inCodePoints(m.Text, result.Changes)}
				if err != nil {
					record.Error, a.recordSkipped = err.Error(), true
					fmt.Fprintln(cmd.ErrOrStderr(), "error:", printable(placeOf(m)+": "+record.Error))
				}
				if err := printer.print(cmd.OutOrStdout(), result.Text, record); err != nil {
					return err
				}
			}
			return cmd.Context().Err()
		},
	}
	input.bind(cmd)
	flags.bind(cmd)
	printer.bind(cmd)
	cmd.Flags().StringVar(&name, "method", method.Names[0], "the `METHOD`: "+strings.Join(method.Names, ", "))
	return cmd
}

func inCodePoints(text string, changes []restore.Change) (converted []restoredChange) {
	if len(changes) == 0 {
		return nil
	}
	offsets := message.NewOffsets(text)
	for _, c := range changes {
		converted = append(converted, restoredChange{message.Span{Start: offsets.Point(c.Start), End: offsets.Point(c.End)}, c.Kind})
	}
	return converted
}

// textOrRecord prints a rewritten message as its bare text or as a line of JSON.
type textOrRecord struct{ format string }

func (p *textOrRecord) bind(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&p.format, "output", "o", "text", "the `FORMAT` of the results: text or jsonl")
}

func (p *textOrRecord) check() error {
	if p.format != "text" && p.format != "jsonl" {
		return fmt.Errorf("unknown output %q: want text or jsonl", p.format)
	}
	return nil
}

func (p *textOrRecord) print(out io.Writer, text string, record any) error {
	if p.format == "jsonl" {
		return printRecord(out, record)
	}
	// Joiners and direction marks are part of honest text, so only what steers a terminal is replaced.
	_, err := fmt.Fprintln(out, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u202D' || r == '\u202E' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n")))
	return err
}

func printRecord(out io.Writer, record any) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		return err
	}
	_, err := out.Write(escapeSteering(line.Bytes()))
	return err
}
