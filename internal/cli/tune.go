package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/learn"
	"github.com/wary/wary/internal/detect/paper"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/ml/tune"
)

func init() { register(newTuneCommand) }

func newTuneCommand(*app) *cobra.Command {
	var o tune.Options
	var paths train.Paths
	cmd := &cobra.Command{
		Use:   "tune RECIPE",
		Short: "Search the ranges in a recipe's [tune] table for its best settings",
		Long: "Search the ranges in a recipe's [tune] table for its best settings, by stratified cross-validation on the train rows.\n" +
			"Each trial trains a model for each fold. The same command resumes a search, and a higher --trials extends it.",
		Example: "  wary tune models/papers/sead.toml --trials 25 --folds 10",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Recipe, o.Progress, paths.Folder = args[0], cmd.ErrOrStderr(), filepath.Dir(args[0])
			o.Out = cmp.Or(o.Out, strings.TrimSuffix(o.Recipe, ".toml")+".trials.json")
			var head struct{ Kind string }
			if _, err := toml.DecodeFile(o.Recipe, &head); err != nil {
				return fmt.Errorf("%s: %w", o.Recipe, err)
			}
			switch head.Kind {
			case analyze.ModelKind:
				return tuneRecipe(cmd, learn.Recipe.Problem, paths, o)
			case paper.Kind:
				return tuneRecipe(cmd, paper.Recipe.Problem, paths, o)
			}
			return fmt.Errorf("%s: kind %q cannot be tuned, only %s and %s", o.Recipe, head.Kind, analyze.ModelKind, paper.Kind)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&o.Trials, "trials", 25, "stop after `N` trials, counting those already saved")
	flags.IntVar(&o.Folds, "folds", 5, "cut the train rows into `K` folds")
	flags.Uint64Var(&o.Seed, "seed", 1, "the `SEED` of the search and the folds")
	flags.StringVar(&o.Out, "out", "", "the JSON `FILE` of the trials (default: NAME.trials.json beside the recipe)")
	flags.StringVar(&paths.Data, "data", "data", "the `DIR` that $DATA stands for in a recipe")
	return cmd
}

func tuneRecipe[R any](cmd *cobra.Command, pose func(R, train.Paths, io.Writer) (tune.Problem[R], error), paths train.Paths, o tune.Options) error {
	var recipe R
	if err := train.ReadTOML(o.Recipe, &recipe); err != nil {
		return err
	}
	problem, err := pose(recipe, paths, o.Progress)
	if err != nil {
		return err
	}
	best, err := tune.Search(cmd.Context(), problem, o)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "# mean loss %.4f over %d folds\n%s\n", best.Loss, o.Folds, strings.Join(best.Settings.Lines(), "\n"))
	return err
}
