package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/corpus/exchange"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/text/indicator"
)

func (w *workbench) agreeCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:     "agree A.jsonl B.jsonl",
		Short:   "Measure how far two annotators agree",
		Example: `  wary corpus agree --output json ann.jsonl bo.jsonl`,
		Args:    cobra.ExactArgs(2),
		RunE: w.run(func(args []string) error {
			if err := checkChoices("output", []string{"text", "json"}, output); err != nil {
				return err
			}
			pairs, unpaired, err := w.pairs(args)
			if err != nil {
				return err
			}
			result := corpus.Agree(pairs)
			if result.Unpaired = unpaired; output == "json" {
				return exchange.WriteLines(w.out, []corpus.Agreement{result})
			}
			return w.printAgreement(result)
		}),
	}
	cmd.Flags().StringVar(&output, "output", "text", "the `FORMAT`: text or json")
	return cmd
}

// pairs matches the records of two files by id, and those without one by line.
func (w *workbench) pairs(paths []string) (_ []corpus.Pair, unpaired int, err error) {
	var sides [2][]labelled.Record
	for i := range sides {
		sides[i], err = w.loadWith(formatReader("jsonl"), paths[i:i+1], func(_ string, line int) string { return idByPlace("line", line) })
		if err != nil {
			return nil, 0, err
		}
	}
	pairs, unpaired, errs := corpus.Match(sides[0], sides[1])
	for _, err := range errs {
		w.refuse(err)
	}
	if len(pairs) == 0 {
		return nil, 0, errors.New("no record has the same id and text in both files")
	}
	if unpaired > 0 {
		w.say("note: left out %d records that are in one file only", unpaired)
	}
	return pairs, unpaired, nil
}

func (w *workbench) printAgreement(a corpus.Agreement) error {
	const listed = 20
	figure := func(kappa *float64) string {
		if kappa == nil {
			return "none"
		}
		return fmt.Sprintf("%.3f", *kappa)
	}
	table := tabwriter.NewWriter(w.out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "kappa\t%s\tover the %d words that both marked, in %d records\n", figure(a.Kappa), a.Words, a.Records)
	fmt.Fprintf(table, "  by category\t%s\n  over all words\t%s\nspan F1\t%.3f\n", figure(a.CategoryKappa), figure(a.AllWordsKappa), a.SpanF1)
	for _, field := range slices.Sorted(maps.Keys(a.Fields)) {
		fmt.Fprintf(table, "kappa of %s\t%.3f\n", field, a.Fields[field])
	}
	fmt.Fprintf(table, "\nA \\ B\t%s", strings.Join(a.Table.Labels(), "\t"))
	for _, row := range a.Table.Labels() {
		fmt.Fprint(table, "\n", row)
		for _, column := range a.Table.Labels() {
			fmt.Fprint(table, "\t", a.Table[row][column])
		}
	}
	fmt.Fprintf(table, "\n\n%d disagreements\n", len(a.Disagreements))
	for _, d := range a.Disagreements[:min(listed, len(a.Disagreements))] {
		fmt.Fprintf(table, "%s\t%s\tA: %s\tB: %s\n", harmlessLine(d.ID), d.Field, harmlessLine(d.A), harmlessLine(d.B))
	}
	if len(a.Disagreements) > listed {
		fmt.Fprintln(table, "--output json lists them all")
	}
	return table.Flush()
}

// harmlessLine shows corpus text in a terminal, where it can neither steer nor be clicked.
func harmlessLine(text string) string {
	if text == "" {
		return "(nothing)"
	}
	return printable(indicator.Defang(strings.Join(strings.Fields(text), " ")))
}
