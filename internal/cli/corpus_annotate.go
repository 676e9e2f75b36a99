package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/corpus/syntax"
	"github.com/wary/wary/internal/labelled"
)

func (w *workbench) annotateCommand() *cobra.Command {
	var model modelFlags
	var annotator corpus.Annotator
	var with []string
	var addSyntax bool
	var trees string
	cmd := &cobra.Command{
		Use:   "annotate [FILE|-]...",
		Short: "Pre-label spans and relations, and add syntax and counters",
		Example: `  wary corpus annotate todo.jsonl > draft.jsonl
  wary corpus annotate --with terms --ontology firm.toml --trees parsed.conllu todo.jsonl`,
		RunE: w.run(func(args []string) (err error) {
			if err := checkChoices("with", []string{"model", "terms"}, with...); err != nil {
				return err
			}
			// The model cannot know a firm's own terms, so an extension brings them in.
			annotator.Ontology = w.ontology
			annotator.Terms = slices.Contains(with, "terms") || len(w.extensions) > 0 && !w.cmd.Flags().Changed("with")
			if slices.Contains(with, "model") {
				if annotator.Scan, err = w.scanner(model); err != nil {
					return err
				}
			}
			records, err := w.load(args...)
			if err != nil {
				return err
			}
			if err := annotator.Annotate(records); err != nil {
				return err
			}
			if addSyntax || trees != "" {
				if err := w.addSyntax(records, trees); err != nil {
					return err
				}
			}
			return w.write(records)
		}),
	}
	model.bind(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&with, "with", []string{"model"}, "the `LABELLERS`: model, terms or both")
	flags.BoolVar(&annotator.Overwrite, "overwrite", false, "also label records that have annotations")
	flags.BoolVar(&addSyntax, "syntax", true, "add sentences with parts of speech, lemmas, chunks, bigrams and counters")
	flags.StringVar(&trees, "trees", "", "take dependency trees from a CoNLL-U `FILE`, matched by each sentence's text")
	return cmd
}

func (w *workbench) addSyntax(records []labelled.Record, treeFile string) error {
	trees := map[string]labelled.Sentence{}
	if treeFile != "" {
		name, entries, err := w.entries(formatReader("conllu"), treeFile)
		if err != nil {
			return err
		}
		for _, e := range entries {
			if e.Err != nil {
				w.refuse(fmt.Errorf("%s:%d: %w", name, e.Line, e.Err))
			} else {
				trees[e.Record.Text] = e.Record.Sentences[0]
			}
		}
	}
	grammar, err := syntax.New(w.ontology)
	if err != nil {
		return err
	}
	sentences, parsed := 0, 0
	for i := range records {
		grammar.Annotate(&records[i], trees)
		for _, p := range records[i].Passages() {
			sentences += len(p.Sentences)
			for _, s := range p.Sentences {
				if s.HasTree() {
					parsed++
				}
			}
		}
	}
	if treeFile != "" {
		w.say("%d of %d sentences have a tree", parsed, sentences)
	}
	return nil
}
