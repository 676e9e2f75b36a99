package cli

import (
	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/learn"
	"github.com/wary/wary/internal/ml/train"
)

func init() { recipeKinds[analyze.ModelKind] = trainDetector }

func trainDetector(cmd *cobra.Command, job trainJob) error {
	var recipe learn.Recipe
	if err := train.ReadTOML(job.recipe, &recipe); err != nil {
		return err
	}
	if job.calibrateOnly {
		return learn.Calibrate(recipe, job.paths, job.output, cmd.ErrOrStderr())
	}
	return learn.Train(cmd.Context(), recipe, job.paths, job.output, cmd.ErrOrStderr())
}
