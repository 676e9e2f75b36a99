package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/corpus/syntax"
	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/text/tagger"
	"github.com/wary/wary/models"
)

func (w *workbench) enrichCommand() *cobra.Command {
	const mostNeighbours = 50
	var neighbours int
	var similarity float32
	cmd := &cobra.Command{
		Use:     "enrich [FILE|-]...",
		Short:   "Add variants in which critical nouns are swapped for similar ones",
		Example: `  wary corpus enrich --neighbours 10 gold.jsonl > enriched.jsonl`,
		RunE: w.run(func(args []string) error {
			if neighbours < 1 || neighbours > mostNeighbours || !(similarity > 0 && similarity <= 1) {
				return errors.New("--neighbours must be from 1 to 50, and --similarity above 0 and at most 1")
			}
			records, err := w.load(args...)
			if err != nil {
				return err
			}
			network, err := tagger.Load(models.Detect("fast"), analyze.ModelKind, nil)
			if err != nil {
				return err
			}
			grammar, err := syntax.New(w.ontology)
			if err != nil {
				return err
			}
			enricher := corpus.NewEnricher(w.ontology, grammar, network, neighbours, similarity)
			taken := map[string]bool{}
			for _, r := range records {
				taken[r.ID] = true
			}
			var all []labelled.Record
			for _, r := range records {
				all = append(append(all, r), slices.DeleteFunc(enricher.Variants(r), func(v labelled.Record) bool { return taken[v.ID] })...)
			}
			for _, noun := range slices.Sorted(maps.Keys(enricher.Found)) {
				var near []string
				for _, n := range enricher.Found[noun] {
					near = append(near, fmt.Sprintf("%s %.2f", n.Word, n.Similarity))
				}
				if len(near) > 0 {
					w.say("%s: %s", noun, strings.Join(near, ", "))
				}
			}
			w.say("added %d variants to %d records", len(all)-len(records), len(records))
			return w.write(all)
		}),
	}
	cmd.Flags().IntVar(&neighbours, "neighbours", 3, "the most variants of a record")
	cmd.Flags().Float32Var(&similarity, "similarity", 0.5, "the least cosine between a noun and its stand-in")
	return cmd
}
