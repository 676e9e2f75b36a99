package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/intel/learn"
	"github.com/wary/wary/internal/ml/metric"
	"github.com/wary/wary/models"
)

func init() { evalCommands = append(evalCommands, newEvalEntitiesCommand) }

func newEvalEntitiesCommand(*app) *cobra.Command {
	var model string
	var pairs, trainedOn []string
	var alone bool
	cmd := &cobra.Command{
		Use:     "entities LABELLED.jsonl...",
		Short:   "Score entities and their links on exact spans",
		Example: `  wary eval entities --map MALWARE=Malware_Name --map GROUP=Threat_Actor annoctr.dev.jsonl.gz`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			var mappings []learn.Mapping
			for _, pair := range pairs {
				labels, types, found := strings.Cut(pair, "=")
				if !found {
					return fmt.Errorf("map %q is not LABEL=Type", pair)
				}
				mappings = append(mappings, learn.Mapping{Labels: strings.Split(labels, ","), Types: strings.Split(types, ",")})
			}
			tagger, err := extract.Load(model, models.Entities)
			if err != nil {
				return err
			}
			rows, err := learn.Load(files...)
			if err != nil {
				return err
			}
			trained, err := learn.Load(trainedOn...)
			if err != nil {
				return err
			}
			find := tagger.Entities
			if alone {
				find = tagger.Tag
			}
			scores := learn.Score(rows, trained, mappings, func(text string) []entity.Entity { return find(extract.Prepare(text)) })
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(out, "type\ttrue\tfound\tprecision\trecall\tF1")
			row := func(name string, c metric.Counts) {
				fmt.Fprintf(out, "%s\t%d\t%d\t%.3f\t%.3f\t%.3f\n", printable(name), c.True, c.Predicted, c.Precision(), c.Recall(), c.F1())
			}
			for _, kind := range slices.Sorted(maps.Keys(scores.ByType)) {
				row(kind, scores.ByType[kind])
			}
			row("all", scores.All)
			if len(trained) > 0 {
				row("unseen names", scores.Unseen)
			}
			if scores.Links.True > 0 {
				row("ATT&CK links", scores.Links)
			}
			return out.Flush()
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&model, "tagger", "", "use the tagger in `FILE`")
	flags.StringArrayVar(&pairs, "map", nil, "score only these, as `LABEL,LABEL=Type,Type`; may be repeated")
	flags.StringSliceVar(&trainedOn, "trained-on", nil, "also score the names that are in no gazetteer and none of these `FILES`")
	flags.BoolVar(&alone, "tagger-only", false, "score the tagger's own labels, without the rules around it")
	return cmd
}
