package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/restore"
	"github.com/wary/wary/internal/text/restore/charbert"
	"github.com/wary/wary/internal/text/restore/method"
	"github.com/wary/wary/internal/text/restore/score"
	"github.com/wary/wary/internal/text/slang"
)

type evalRestoreFlags struct {
	restoreFlags
	methods    []string
	by         string
	statistics int
	recipe     string
	data       string
	shares     []float64
	output     string
}

// restoreReport is what was measured on one file.
type restoreReport struct {
	File       string               `json:"file"`
	Scores     []restoreScore       `json:"scores"`
	Slang      *score.Normalisation `json:"slang,omitempty"`
	Statistics *score.Statistics    `json:"statistics,omitempty"`
}

type restoreScore struct {
	Method string `json:"method"`
	Group  string `json:"group,omitempty"`
	score.Figures
}

type namedMethod struct {
	name string
	read method.Func
}

func newEvalRestoreCommand(a *app) *cobra.Command {
	var f evalRestoreFlags
	cmd := &cobra.Command{
		Use:   "restore FILE...",
		Short: `Score restorers on JSON Lines of {"text", "clean"}`,
		Example: `  wary eval restore --method cascade,simchar,ocr,spell,transformer disguised.jsonl
  wary eval restore --by share --statistics 20 disguised.jsonl
  wary eval restore --recipe models/restore/recipe.toml --train-share 0.01,0.1,1 disguised.jsonl`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error { return a.evalRestore(cmd, &f, paths) },
	}
	f.bind(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.methods, "method", method.Names[:1], "the `METHODS` to score: "+strings.Join(method.Names, ", ")+", or domain for host names")
	flags.StringVar(&f.by, "by", "", "also score each value of a `FIELD`, or each tenth of perturbed characters with \"share\"")
	flags.IntVar(&f.statistics, "statistics", 0, "describe the disguises, with the `N` commonest characters and words")
	flags.StringVar(&f.recipe, "recipe", "", "also train and score a transformer by this recipe `FILE`, once for each --train-share")
	flags.StringVar(&f.data, "data", "data", "the `DIR` that $DATA stands for in the recipe")
	flags.Float64SliceVar(&f.shares, "train-share", []float64{0.01, 0.05, 0.2, 1}, "the `SHARES` of the recipe's texts to train on")
	flags.StringVarP(&f.output, "output", "o", "text", "the `FORMAT` of the results: text or json")
	return cmd
}

func (a *app) evalRestore(cmd *cobra.Command, f *evalRestoreFlags, paths []string) error {
	if f.output != "text" && f.output != "json" {
		return fmt.Errorf("unknown output %q: want text or json", f.output)
	}
	// The files are read first, so that a mistake in one costs no training.
	sets := make([]restoreSet, len(paths))
	for i, path := range paths {
		if err := sets[i].load(path, f.by); err != nil {
			return err
		}
	}
	methods, err := f.namedMethods(cmd)
	if err != nil {
		return err
	}
	var reports []restoreReport
	for _, set := range sets {
		report := restoreReport{File: filepath.Base(set.path)}
		for _, m := range methods {
			scores, err := a.scoreMethod(cmd, set, m)
			if err != nil {
				return err
			}
			report.Scores = append(report.Scores, scores...)
		}
		if tokens := score.Normalise(set.rows, slang.Expand); tokens.Tokens > 0 {
			report.Slang = &tokens
		}
		if f.statistics > 0 {
			report.Statistics = new(score.Describe(set.rows, f.statistics))
		}
		reports = append(reports, report)
	}
	if f.output == "json" {
		return printRecord(cmd.OutOrStdout(), reports)
	}
	return printRestoreReports(cmd.OutOrStdout(), reports)
}

// restoreSet holds a file's rows, and the group of each.
type restoreSet struct {
	path   string
	rows   []score.Row
	groups []string
}

func (s *restoreSet) load(path, by string) error {
	s.path = path
	err := labelled.Decode(path, func(line json.RawMessage) error {
		var row score.Row
		var fields map[string]any
		if err := errors.Join(json.Unmarshal(line, &row), json.Unmarshal(line, &fields)); err != nil {
			return err
		}
		if fields["text"] == nil {
			return errors.New(`the row has no "text"`)
		}
		if err := row.Check(); err != nil {
			return err
		}
		group := ""
		if by == "share" {
			group = row.Band()
		} else if value, ok := fields[by]; ok {
			group = fmt.Sprint(value)
		}
		s.rows, s.groups = append(s.rows, row), append(s.groups, group)
		return nil
	})
	switch {
	case err != nil:
		return err
	case len(s.rows) == 0:
		return fmt.Errorf("%s: no rows", path)
	case by != "" && slices.Max(s.groups) == "":
		return fmt.Errorf("%s: no row has the field %q", path, by)
	}
	return nil
}

func (f *evalRestoreFlags) namedMethods(cmd *cobra.Command) ([]namedMethod, error) {
	var methods []namedMethod
	for _, name := range f.methods {
		read := func(_ context.Context, text string) (restore.Result, error) {
			return restore.Result{Text: restore.Domain(text)}, nil
		}
		if name != "domain" {
			var err error
			if read, err = f.method(name); err != nil {
				return nil, err
			}
		}
		methods = append(methods, namedMethod{name, read})
	}
	if f.recipe == "" {
		if cmd.Flags().Changed("train-share") {
			return nil, errors.New("--train-share needs --recipe")
		}
		return methods, nil
	}
	if slices.ContainsFunc(f.shares, func(share float64) bool { return !(0 < share && share <= 1) }) {
		return nil, errors.New("each --train-share must be above 0 and at most 1")
	}
	recipe, texts, err := loadRestoreRecipe(f.recipe, f.data)
	if err != nil {
		return nil, err
	}
	rand.New(rand.NewPCG(recipe.Training.Seed, 0)).Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	for _, share := range f.shares {
		part := texts[:int(share*float64(len(texts)))]
		model, err := charbert.Train(cmd.Context(), recipe.Recipe, part, train.Output{Progress: cmd.ErrOrStderr()})
		if err != nil {
			return nil, fmt.Errorf("training on a share of %v: %w", share, err)
		}
		methods = append(methods, namedMethod{fmt.Sprintf("transformer@%v", share), method.WordForWord(model.Text)})
	}
	return methods, nil
}

// scoreMethod scores the whole set, then each group. A row that the method fails on counts as unchanged.
func (a *app) scoreMethod(cmd *cobra.Command, set restoreSet, m namedMethod) ([]restoreScore, error) {
	tallies := map[string]*score.Tally{}
	for i, row := range set.rows {
		result, err := m.read(cmd.Context(), row.Text)
		if err := cmd.Context().Err(); err != nil {
			return nil, err
		}
		if err != nil {
			a.recordSkipped = true
			fmt.Fprintln(cmd.ErrOrStderr(), "error:", printable(fmt.Sprintf("%s: row %d: %v", set.path, i+1, err)))
		}
		for _, group := range slices.Compact([]string{"", set.groups[i]}) {
			if tallies[group] == nil {
				tallies[group] = new(score.Tally)
			}
			tallies[group].Add(row, result.Text)
		}
	}
	var scores []restoreScore
	for _, group := range slices.Sorted(maps.Keys(tallies)) {
		scores = append(scores, restoreScore{m.name, group, tallies[group].Figures()})
	}
	return scores, nil
}
