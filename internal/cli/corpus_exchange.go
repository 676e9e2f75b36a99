package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/corpus/exchange"
	"github.com/wary/wary/internal/labelled"
)

func (w *workbench) importCommand() *cobra.Command {
	var from string
	var texts []string
	formats := append(exchange.ReadFormats(), "standoff")
	cmd := &cobra.Command{
		Use:   "import [FILE|-]...",
		Short: "Read labels from a table or an annotation tool",
		Example: `  wary corpus import tickets.csv > labelled.jsonl
  wary corpus import --from label-studio project.json > ann.jsonl
  wary corpus import --from standoff --texts chats.jsonl labels.jsonl`,
		RunE: w.run(func(args []string) error {
			read := readByExtension
			switch err := checkChoices("from", formats, from); {
			case (from == "standoff") != (len(texts) > 0):
				return errors.New("--from standoff and --texts go together")
			case from == "standoff":
				records, err := w.load(texts...)
				if err != nil {
					return err
				}
				read = func(name string, content io.Reader) ([]exchange.Entry, error) {
					return exchange.ReadStandOff(name, content, records)
				}
			case err == nil:
				read = formatReader(from)
			case from != "":
				return err
			}
			records, err := w.loadWith(read, args, idByPlace)
			return cmp.Or(err, w.write(records))
		}),
	}
	cmd.Flags().StringVar(&from, "from", "", "the `FORMAT`: "+strings.Join(formats, ", ")+" (default: by the file's extension)")
	cmd.Flags().StringArrayVar(&texts, "texts", nil, "a `FILE` with the records that stand-off labels name; may be repeated")
	return cmd
}

// readByExtension leaves JSON out, since several tools write it.
func readByExtension(name string, content io.Reader) ([]exchange.Entry, error) {
	formats := map[string]string{".csv": "csv", ".tsv": "csv", ".iob": "iob", ".bio": "iob", ".conll": "iob", ".conllu": "conllu", ".xml": "xml"}
	format, known := formats[filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))]
	if !known {
		return nil, fmt.Errorf("%s: name its format with --from", name)
	}
	return exchange.Read(format, name, content)
}

func (w *workbench) exportCommand() *cobra.Command {
	var to string
	var splits []string
	cmd := &cobra.Command{
		Use:   "export [FILE|-]...",
		Short: "Write records for an annotation tool or a benchmark",
		Example: `  wary corpus export --to label-studio draft.jsonl > tasks.json
  wary corpus export --to tags --split test labelled.jsonl`,
		RunE: w.run(func(args []string) error {
			if err := cmp.Or(checkChoices("to", exchange.WriteFormats(), to), checkChoices("split", labelled.Splits, splits...)); err != nil {
				return err
			}
			records, err := w.load(args...)
			if err != nil {
				return err
			}
			if len(splits) > 0 {
				if records = slices.DeleteFunc(records, func(r labelled.Record) bool { return !slices.Contains(splits, r.Split) }); len(records) == 0 {
					return fmt.Errorf("no record is in the split %s", strings.Join(splits, " or "))
				}
			}
			return exchange.Write(to, w.out, records)
		}),
	}
	cmd.Flags().StringVar(&to, "to", "jsonl", "the `FORMAT`: "+strings.Join(exchange.WriteFormats(), ", "))
	cmd.Flags().StringSliceVar(&splits, "split", nil, "write only these `SPLITS`")
	return cmd
}

func (w *workbench) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "check [FILE|-]...",
		Short:   "Name each bad record, with its file and line",
		Example: `  wary corpus check labelled.jsonl`,
		RunE: w.run(func(args []string) error {
			records, err := w.load(args...)
			if err == nil {
				_, err = fmt.Fprintln(w.out, len(records), "good records")
			}
			return err
		}),
	}
}
