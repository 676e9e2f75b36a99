package cli

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/ml/train"
)

func init() { register(newTrainCommand) }

// trainJob is one run of a recipe.
type trainJob struct {
	recipe string
	paths  train.Paths
	// output is the model file to write: --out, or else the recipe's own.
	output        string
	calibrateOnly bool
}

// recipeKinds holds a trainer for each kind of recipe. Each kind's file adds its own from init.
var recipeKinds = map[string]func(*cobra.Command, trainJob) error{}

func newTrainCommand(a *app) *cobra.Command {
	var job trainJob
	var from string
	cmd := &cobra.Command{
		Use:   "train RECIPE | train --from MODEL --out DIR LABELLED.jsonl...",
		Short: "Train a model from a recipe, or adapt one to your own labels",
		Long:  "Train a model from a recipe, or adapt one to your own labels.\nAn interrupted run resumes when the same command is given again.",
		Example: `  wary train --from default --out ours labelled.jsonl
  wary train models/detect/fast.toml --data ~/wary-data`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if from != "" {
				return a.adapt(cmd, from, job.output, args)
			}
			if len(args) > 1 {
				return errors.New("give one recipe, or --from with labelled files")
			}
			job.recipe = args[0]
			return job.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&job.paths.Data, "data", "data", "the `DIR` that $DATA stands for in a recipe")
	flags.StringVar(&from, "from", "", "adapt this `MODEL`: default, or a folder of models")
	flags.StringVar(&job.output, "out", "", "the `PATH` to write: a recipe's file, or the folder of adapted models")
	flags.BoolVar(&job.calibrateOnly, "calibrate-only", false, "keep the trained weights, and fit their calibration again")
	return cmd
}

func (job trainJob) run(cmd *cobra.Command) error {
	var head struct{ Kind, Output string }
	if _, err := toml.DecodeFile(job.recipe, &head); err != nil {
		return fmt.Errorf("%s: %w", job.recipe, err)
	}
	trainer, known := recipeKinds[head.Kind]
	if !known {
		return fmt.Errorf("%s: kind %q is none of %s", job.recipe, head.Kind, strings.Join(slices.Sorted(maps.Keys(recipeKinds)), ", "))
	}
	job.paths.Folder = filepath.Dir(job.recipe)
	if job.output == "" {
		if head.Output == "" {
			return fmt.Errorf("%s names no output: add one, or give --out", job.recipe)
		}
		job.output = job.paths.Resolve(head.Output)
	}
	if err := trainer(cmd, job); err != nil {
		return err
	}
	_, err := fmt.Fprintln(cmd.ErrOrStderr(), "wrote", job.output)
	return err
}
