package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/corpus/exchange"
)

func (w *workbench) auditCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:     "audit [FILE|-]...",
		Short:   "See whether style, length or link shape gives the labels away",
		Example: `  wary corpus audit labelled.jsonl`,
		RunE: w.run(func(args []string) error {
			if err := checkChoices("output", []string{"text", "json"}, output); err != nil {
				return err
			}
			records, err := w.load(args...)
			if err != nil {
				return err
			}
			findings, err := corpus.Audit(records)
			if err != nil {
				return err
			}
			if output == "json" {
				return exchange.WriteLines(w.out, []map[string]any{{"views": findings}})
			}
			return w.printFindings(findings)
		}),
	}
	cmd.Flags().StringVar(&output, "output", "text", "the `FORMAT`: text or json")
	return cmd
}

func (w *workbench) printFindings(findings []corpus.Finding) error {
	list := func(features []corpus.Feature) string {
		var parts []string
		for _, f := range features {
			parts = append(parts, fmt.Sprintf("%q %.0f/%.0f", f.Name, 100*f.InAttack, 100*f.InBenign))
		}
		return harmlessLine(strings.Join(parts, ", "))
	}
	table := tabwriter.NewWriter(w.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "view\trows\tAUC\t95% interval")
	for _, f := range findings {
		fmt.Fprintf(table, "%s\t%d\t%.3f\t%.3f to %.3f\n", f.View, f.Rows, f.AUC.Value, f.AUC.Low, f.AUC.High)
	}
	fmt.Fprintln(table, "\nTop features, with the percentage of attacks/benign rows that have each:")
	for _, f := range findings {
		fmt.Fprintf(table, "%s\n  attack: %s\n  benign: %s\n", f.View, list(f.Attack), list(f.Benign))
	}
	return table.Flush()
}
