package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/restore/charbert"
)

func init() { recipeKinds[charbert.Kind] = trainRestorer }

func trainRestorer(cmd *cobra.Command, job trainJob) error {
	if job.calibrateOnly {
		return errors.New("a restore model has no calibration")
	}
	recipe, texts, err := loadRestoreRecipe(job.recipe, job.paths.Data)
	if err != nil {
		return err
	}
	model, err := charbert.Train(cmd.Context(), recipe.Recipe, texts, train.Output{
		Checkpoint: job.output + ".checkpoint",
		Identity:   fmt.Sprint(recipe, len(texts)),
		Progress:   cmd.ErrOrStderr(),
	})
	if err != nil {
		return err
	}
	return model.Save(job.output)
}

// restoreRecipe is a recipe of the kind "restore".
type restoreRecipe struct {
	Kind   string `toml:"kind"`
	Output string `toml:"output"`
	// Data holds patterns for JSON Lines files of clean text, relative to the recipe.
	Data []string `toml:"data"`
	charbert.Recipe
}

// loadRestoreRecipe returns a recipe and its texts, less any in a test split.
func loadRestoreRecipe(path, data string) (recipe restoreRecipe, texts []string, err error) {
	if err := train.ReadTOML(path, &recipe); err != nil {
		return recipe, nil, err
	}
	files, err := train.Paths{Folder: filepath.Dir(path), Data: data}.Glob(recipe.Data...)
	if err != nil {
		return recipe, nil, err
	}
	for _, file := range files {
		records, err := labelled.Load(file)
		if err != nil {
			return recipe, nil, err
		}
		for _, record := range records {
			if record.Split == labelled.Test {
				continue
			}
			texts = append(texts, record.Text)
			for _, turn := range record.Turns {
				texts = append(texts, turn.Text)
			}
		}
	}
	return recipe, texts, nil
}
