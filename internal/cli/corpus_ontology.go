package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/corpus/exchange"
	"github.com/wary/wary/internal/corpus/syntax"
	"github.com/wary/wary/internal/ontology"
)

func (w *workbench) ontologyCommand() *cobra.Command {
	var to string
	cmd := &cobra.Command{
		Use:   "ontology",
		Short: "Show or export the tree of sensitive data",
		Example: `  wary corpus ontology
  wary corpus ontology --ontology firm.toml --to owl > firm.owl`,
		Args: cobra.NoArgs,
		RunE: w.run(func([]string) error {
			o := w.ontology
			writers := map[string]func(io.Writer) error{
				"text": w.printLeaves, "owl": o.WriteOWL, "dtd": o.WriteDTD, "label-studio": o.WriteLabelStudio,
				"json": func(out io.Writer) error { return exchange.WriteLines(out, []*ontology.Ontology{o}) },
			}
			if err := checkChoices("to", slices.Sorted(maps.Keys(writers)), to); err != nil {
				return err
			}
			return writers[to](w.out)
		}),
	}
	cmd.Flags().StringVar(&to, "to", "text", "the `FORMAT`: text, json, owl, dtd or label-studio")
	return cmd
}

func (w *workbench) printLeaves(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "category\tgroup\tleaf\tterms\tabout")
	for _, leaf := range w.ontology.Leaves {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\n", leaf.Category, leaf.Group, leaf.Name, len(leaf.Terms), printable(leaf.About))
	}
	return table.Flush()
}

func (w *workbench) termsCommand() *cobra.Command {
	var input inputFlags
	var least, most int
	cmd := &cobra.Command{
		Use:     "terms [FILE|FOLDER|-]...",
		Short:   "Propose new terms for the ontology from your own documents",
		Example: `  wary corpus terms policies/ > firm.toml`,
		RunE: w.run(func(args []string) error {
			if most < 1 {
				return errors.New("--most must be at least 1")
			}
			grammar, err := syntax.New(w.ontology)
			if err != nil {
				return err
			}
			finder := corpus.NewTermFinder(w.ontology, grammar)
			for m := range w.messages(w.cmd, &input, args) {
				finder.Read(m.Subject + "\n" + m.Text)
			}
			return corpus.WriteProposals(w.out, w.ontology, finder.Proposals(least, most))
		}),
	}
	input.bind(cmd)
	cmd.Flags().IntVar(&least, "least", 3, "how often a phrase with no clear leaf must come up")
	cmd.Flags().IntVar(&most, "most", 200, "how many terms to propose")
	return cmd
}
