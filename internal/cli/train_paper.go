package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/detect/paper"
	"github.com/wary/wary/internal/evaluate"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/report"
)

func init() { recipeKinds[paper.Kind] = trainPaper }

func trainPaper(cmd *cobra.Command, job trainJob) error {
	if job.calibrateOnly {
		return errors.New("a paper's model has no calibration")
	}
	var recipe paper.Recipe
	if err := train.ReadTOML(job.recipe, &recipe); err != nil {
		return err
	}
	study, err := recipe.Load(job.paths)
	if err != nil {
		return fmt.Errorf("%s: %w", job.recipe, err)
	}
	network, err := study.Train(cmd.Context(), job.output+".checkpoint", cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	if err := network.Save(job.output, paper.Kind, nil); err != nil {
		return err
	}
	var outcomes []evaluate.Outcome
	for _, r := range study.Splits[labelled.Test] {
		outcomes = append(outcomes, evaluate.Outcome{Record: &r, Verdicts: study.Predict(network, &r)})
	}
	if len(outcomes) == 0 {
		_, err := fmt.Fprintln(cmd.ErrOrStderr(), "there are no test rows to score")
		return err
	}
	return writePaperScores(cmd.OutOrStdout(), evaluate.Summarize(outcomes), len(network.Spans) > 0)
}

func writePaperScores(out io.Writer, scores evaluate.Report, tags bool) error {
	title, counts, footer := "test words", scores.Tags, ""
	if !tags {
		clear(counts)
		for class := range scores.Classes {
			counts[class] = scores.Classes.Of(class)
		}
		precision, recall := scores.Classes.Macro()
		title, footer = "test rows", fmt.Sprintf("class precision %.3f, recall %.3f\n", precision, recall)
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, title+"\tprecision\trecall\tF1\tsupport")
	for _, label := range slices.Sorted(maps.Keys(counts)) {
		c := counts[label]
		fmt.Fprintf(w, "%s\t%.3f\t%.3f\t%.3f\t%d\n", report.Plain(label), c.Precision(), c.Recall(), c.F1(), c.True)
	}
	fmt.Fprint(w, footer)
	return w.Flush()
}
