package cli

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/wary/wary/internal/text/restore/score"
)

func printRestoreReports(out io.Writer, reports []restoreReport) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	figure := func(value *float64) string {
		if value == nil {
			return "-"
		}
		return fmt.Sprintf("%.3f", *value)
	}
	fmt.Fprintln(table, "file\tmethod\tgroup\tdisguised\tword accuracy\taligned\tJaccard\tBLEU\thonest\tharmed")
	for _, r := range reports {
		for _, s := range r.Scores {
			fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\t%s\t%s\t%s\t%d\t%s\n", printable(r.File), s.Method, printable(cmp.Or(s.Group, "all")),
				s.Disguised, figure(s.WordAccuracy), figure(s.AlignedAccuracy), figure(s.Jaccard), figure(s.BLEU), s.Honest, figure(s.Harmed))
		}
	}
	counts := func(heading string, list []score.Count) {
		fmt.Fprintf(table, "\n%s\tcount\n", heading)
		for _, c := range list {
			fmt.Fprintf(table, "%s\t%s\t%d\n", printable(c.Of), printable(c.With), c.Count)
		}
	}
	for _, r := range reports {
		if s := r.Slang; s != nil {
			fmt.Fprintf(table, "\n%s: slang on %d tokens: accuracy %.3f, precision %.3f, recall %.3f, error reduction %.3f\n",
				printable(r.File), s.Tokens, s.Accuracy, s.Precision, s.Recall, s.ErrorReduction)
		}
		if s := r.Statistics; s != nil {
			fmt.Fprintf(table, "\n%s: %d of %d words are perturbed\n", printable(r.File), s.PerturbedWords, s.Words)
			counts("length\tperturbed share", s.Histogram)
			counts("letter\tstand-in", s.Characters)
			counts("word\tspelling", s.Spellings)
			counts("stand-in\tword", s.Associations)
		}
	}
	return table.Flush()
}
