package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/intel/learn"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/models"
)

func init() { recipeKinds[extract.ModelKind] = trainIntel }

func trainIntel(cmd *cobra.Command, job trainJob) error {
	if job.calibrateOnly {
		return errors.New("a tagger has no calibration")
	}
	var recipe learn.Recipe
	if err := train.ReadTOML(job.recipe, &recipe); err != nil {
		return err
	}
	return learn.Train(cmd.Context(), recipe, job.paths, models.Entities, job.output, cmd.ErrOrStderr())
}
