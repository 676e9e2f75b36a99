package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/wary/wary/corpus"
	"github.com/wary/wary/internal/detect/learn"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/evaluate"
	"github.com/wary/wary/internal/labelled"
)

// adapt is "wary train --from".
func (a *app) adapt(cmd *cobra.Command, from, folder string, files []string) error {
	if folder == "" {
		return errors.New("--from needs --out, the folder for the adapted models")
	}
	if _, err := os.Stat(engine.ModelPath(folder, engine.DeepTier)); err == nil {
		return fmt.Errorf("%s already holds models: name another folder, or remove it", folder)
	}
	records, err := new(rowFlags).load(files)
	if err != nil {
		return err
	}
	adaptation := learn.Adaptation{Progress: cmd.ErrOrStderr()}
	var held []labelled.Record
	if adaptation.Records, held, err = learn.Divide(records); err != nil {
		return err
	}
	if adaptation.Rehearsal, err = corpus.Messages(labelled.Train); err != nil {
		return err
	}
	for _, tier := range []string{engine.FastTier, engine.DeepTier} {
		fmt.Fprintf(cmd.ErrOrStderr(), "adapting the %s model\n", tier)
		content, err := engine.ReadModel(from, tier)
		if err != nil {
			return err
		}
		if err := adaptation.Run(cmd.Context(), content, engine.ModelPath(folder, tier)); err != nil {
			return err
		}
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Learnt from %d rows and held %d out. Use it with --model %s\n", len(adaptation.Records), len(held), folder)
	if len(held) == 0 {
		return nil
	}

	var rows []evaluate.Detection
	for _, stage := range []struct{ name, model string }{{"before", from}, {"after", folder}} {
		report, err := a.evaluate(cmd, &engineFlags{options: engine.Options{Model: stage.model}}, held)
		if err != nil {
			return err
		}
		all := report.Detection[len(report.Detection)-1]
		all.Source = stage.name
		rows = append(rows, all)
	}
	return evaluate.WriteDetections(cmd.OutOrStdout(), "held-out rows", rows)
}
