package cli

import (
	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/corpus/exchange"
)

func (w *workbench) statsCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:     "stats [FILE|-]...",
		Short:   "Describe a corpus in one page of tables and charts",
		Example: `  wary corpus stats gold.jsonl > stats.html`,
		RunE: w.run(func(args []string) error {
			if err := checkChoices("output", []string{"html", "json"}, output); err != nil {
				return err
			}
			records, err := w.load(args...)
			if err != nil {
				return err
			}
			if output == "json" {
				return exchange.WriteLines(w.out, []corpus.Stats{corpus.Describe(records)})
			}
			return corpus.Describe(records).WriteHTML(w.out, harmlessLine)
		}),
	}
	cmd.Flags().StringVar(&output, "output", "html", "the `FORMAT`: html or json")
	return cmd
}
