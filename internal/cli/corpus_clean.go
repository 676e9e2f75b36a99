package cli

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/corpus/exchange"
)

func (w *workbench) cleanCommand() *cobra.Command {
	var model modelFlags
	var only, skip []string
	var originals, key string
	cmd := &cobra.Command{
		Use:   "clean [FILE|-]...",
		Short: "Drop near-duplicates, pseudonymise and normalise",
		Long:  "Drop near-duplicates, pseudonymise and normalise. Spans move with their words. The steps are:\n" + strings.Join(corpus.Steps, ", ") + ".",
		Example: `  wary corpus clean --only duplicates,pseudonyms raw.jsonl > shareable.jsonl
  wary corpus clean --skip stopwords --originals originals.jsonl raw.jsonl > clean.jsonl`,
		RunE: w.run(func(args []string) (err error) {
			if err := cmp.Or(checkChoices("only", corpus.Steps, only...), checkChoices("skip", corpus.Steps, skip...)); err != nil {
				return err
			}
			cleaner := corpus.Cleaner{Ontology: w.ontology, Key: []byte(cmp.Or(key, rand.Text()))}
			cleaner.Steps = slices.DeleteFunc(slices.Clone(corpus.Steps), func(step string) bool {
				return slices.Contains(skip, step) || len(only) > 0 && !slices.Contains(only, step)
			})
			if cleaner.Scan, err = w.scanner(model); err != nil {
				return err
			}
			records, err := w.load(args...)
			if err != nil {
				return err
			}
			result, err := cleaner.Clean(records)
			if err != nil {
				return err
			}
			if err := keepOriginals(originals, result.Originals); err != nil {
				return err
			}
			w.say("kept %d records; left out %d near-duplicates and %d with no text left", len(result.Records), result.Duplicates, result.Emptied)
			if len(result.Dropped) > 0 {
				w.say("note: the pseudonyms step dropped fields that it cannot check: %s", strings.Join(result.Dropped, ", "))
			}
			return w.write(result.Records)
		}),
	}
	model.bind(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&only, "only", nil, "run only these `STEPS`")
	flags.StringSliceVar(&skip, "skip", nil, "leave out these `STEPS`")
	flags.StringVar(&originals, "originals", "", "write what placeholders and pseudonyms replaced to a new private `FILE`")
	flags.StringVar(&key, "pseudonym-key", "", "a `SECRET` that makes pseudonyms the same from run to run (default: random)")
	return cmd
}

// keepOriginals never overwrites, since the file may be the only way back from an earlier run's pseudonyms.
func keepOriginals(path string, originals []corpus.Original) error {
	if path == "" {
		return nil
	}
	var lines bytes.Buffer
	if err := exchange.WriteLines(&lines, originals); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = lines.WriteTo(file)
	return cmp.Or(err, file.Close())
}
