package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wary/wary"
	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/corpus/exchange"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
)

func init() { register(newCorpusCommand) }

// workbench is what the corpus commands share.
type workbench struct {
	*app
	cmd        *cobra.Command
	extensions []string
	ontology   *ontology.Ontology
	out        io.Writer
}

func newCorpusCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "corpus",
		Short: "Build a labelled corpus from your own chats",
		Example: `  wary corpus collect slack-export.zip | wary corpus clean --only duplicates,pseudonyms | wary corpus pick > todo.jsonl
  wary corpus agree ann.jsonl bo.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	w := &workbench{app: a}
	cmd.PersistentFlags().StringArrayVar(&w.extensions, "ontology", nil, "a TOML `FILE` that extends the ontology; may be repeated")
	cmd.AddCommand(
		w.collectCommand(), w.cleanCommand(), w.enrichCommand(), w.splitCommand(), w.pickCommand(), w.annotateCommand(),
		w.importCommand(), w.exportCommand(), w.checkCommand(), w.agreeCommand(), w.adjudicateCommand(), w.statsCommand(),
		w.auditCommand(), w.ontologyCommand(), w.termsCommand(),
	)
	return cmd
}

// run loads the ontology before a command, and flushes its output after it.
func (w *workbench) run(command func(args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		if w.ontology, err = ontology.Load(w.extensions...); err != nil {
			return err
		}
		buffer := bufio.NewWriter(cmd.OutOrStdout())
		w.cmd, w.out = cmd, unsteered{buffer}
		return cmp.Or(command(args), buffer.Flush(), cmd.Context().Err())
	}
}

// unsteered spells out the characters that JSON allows but that steer a terminal.
type unsteered struct{ io.Writer }

func (u unsteered) Write(p []byte) (int, error) {
	_, err := u.Writer.Write(escapeSteering(p))
	return len(p), err
}

func (w *workbench) say(format string, values ...any) {
	fmt.Fprintln(w.cmd.ErrOrStderr(), printable(fmt.Sprintf(format, values...)))
}

func (w *workbench) refuse(err error) {
	w.say("error: %v", err)
	w.recordSkipped = true
}

// write prints records, unless the run was interrupted, since they would then pass for the whole result.
func (w *workbench) write(records []labelled.Record) error {
	if err := w.cmd.Context().Err(); err != nil {
		return err
	}
	return exchange.WriteLines(w.out, records)
}

type entryReader func(name string, content io.Reader) ([]exchange.Entry, error)

func formatReader(format string) entryReader {
	return func(name string, content io.Reader) ([]exchange.Entry, error) {
		return exchange.Read(format, name, content)
	}
}

// load returns the good records of JSON Lines files, or of standard input.
func (w *workbench) load(paths ...string) ([]labelled.Record, error) {
	return w.loadWith(formatReader("jsonl"), paths, idByPlace)
}

func idByPlace(path string, line int) string { return fmt.Sprint(path, ":", line) }

// loadWith names each bad record on standard error and goes on. newID names the records that have no id.
func (w *workbench) loadWith(read entryReader, paths []string, newID func(path string, line int) string) ([]labelled.Record, error) {
	if len(paths) == 0 {
		if modeOf(w.cmd.InOrStdin())&os.ModeCharDevice != 0 {
			return nil, errors.New("no input: name a file, or pipe records in")
		}
		paths = []string{"-"}
	}
	var records []labelled.Record
	places := map[string]string{}
	for _, path := range paths {
		name, entries, err := w.entries(read, path)
		for _, e := range entries {
			place := fmt.Sprint(name, ":", e.Line)
			if e.Record.ID == "" {
				e.Record.ID = newID(name, e.Line)
			}
			if first, taken := places[e.Record.ID]; e.Err == nil && taken {
				e.Err = fmt.Errorf("the id %q is that of %s", e.Record.ID, first)
			} else if e.Err == nil {
				e.Err = corpus.Check(&e.Record, w.ontology)
			}
			if e.Err != nil {
				w.refuse(fmt.Errorf("%s: %w", place, e.Err))
				continue
			}
			records, places[e.Record.ID] = append(records, e.Record), place
		}
		if err != nil {
			w.refuse(err)
		}
	}
	if len(records) == 0 && w.recordSkipped {
		return nil, errors.New("no record could be read")
	}
	return records, w.cmd.Context().Err()
}

func (w *workbench) entries(read entryReader, path string) (name string, _ []exchange.Entry, _ error) {
	if path == "-" {
		entries, err := read("stdin", interruptible(w.cmd.Context(), w.cmd.InOrStdin()))
		return "stdin", entries, err
	}
	file, err := os.Open(path)
	if err != nil {
		return path, nil, err
	}
	defer file.Close()
	entries, err := read(path, file)
	return path, entries, err
}

// modelFlags choose the detector that labels or ranks.
type modelFlags struct{ options wary.Options }

func (f *modelFlags) bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.options.Model, "model", "", "a `DIR` that wary train wrote, in place of the built-in model")
	cmd.Flags().StringVar(&f.options.Effort, "effort", "fast", "which `MODEL` reads: fast, cascade or deep")
}

func (w *workbench) scanner(f modelFlags) (corpus.Scanner, error) {
	scanner, err := wary.New(f.options)
	if err != nil {
		return nil, err
	}
	return func(messages []message.Message) ([]message.Verdict, error) {
		if err := w.cmd.Context().Err(); err != nil {
			return nil, err
		}
		return scanner.ScanAll(messages)
	}, nil
}

func checkChoices(flag string, known []string, values ...string) error {
	for _, value := range values {
		if !slices.Contains(known, value) {
			return fmt.Errorf("--%s %q is none of %s", flag, value, strings.Join(known, ", "))
		}
	}
	return nil
}
