package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ml/baseline"
	"github.com/wary/wary/internal/ml/metric"
	"github.com/wary/wary/internal/report"
	"github.com/wary/wary/internal/text/style"
)

func init() { evalCommands = append(evalCommands, newEvalCuesCommand) }

func newEvalCuesCommand(a *app) *cobra.Command {
	var judging engineFlags
	var labels []string
	var recipe, data string
	cmd := &cobra.Command{
		Use:   "cues FILE... | cues --recipe RECIPE",
		Short: "Score the cues of deception, alone or added to the detector",
		Long: "Score the cues of deception and two Kneser-Ney language models on JSON Lines of {\"text\", \"labels\"}, in files named\n" +
			"SOURCE.train.jsonl, SOURCE.dev.jsonl and SOURCE.test.jsonl. With --recipe, measure what each adds to the detector's risk.",
		Example: `  wary eval cues reviews.*.jsonl
  wary eval cues --recipe models/detect/deep.toml --data ~/wary-data`,
		RunE: func(cmd *cobra.Command, files []string) error {
			switch {
			case (recipe == "") == (len(files) == 0):
				return errors.New("give either files or --recipe")
			case recipe != "":
				return a.evalCueGains(cmd, &judging, recipe, data)
			}
			return evalCues(cmd, files, labels)
		},
	}
	judging.bind(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&labels, "label", []string{"deceptive", "manipulative", "elicitation", "emotion-appeal"}, "the `LABELS` that make a text positive")
	flags.StringVar(&recipe, "recipe", "", "add each cue to the risk, on the dev rows of this detection `RECIPE`")
	flags.StringVar(&data, "data", "data", "the `DIR` that $DATA stands for in the recipe")
	return cmd
}

// styled is a text, measured.
type styled struct {
	tokens   []string
	features map[string][]float64
	positive bool
}

func newStyled(text string, positive bool) styled {
	return styled{style.Tokens(text), style.Cues(text), positive}
}

// featureSet is a row of a table: some of a text's features, by name.
type featureSet struct {
	name     string
	features []string
}

func cueSets() []featureSet {
	var sets []featureSet
	for _, group := range style.Groups {
		sets = append(sets, featureSet{group, []string{group}})
	}
	return append(sets, featureSet{"all cues", style.Groups})
}

// fitFeatures returns the log-odds of a logistic regression on the named features.
func fitFeatures(texts []styled, names []string) (func(styled) float64, error) {
	values := func(t styled) (row []float64) {
		for _, name := range names {
			row = append(row, t.features[name]...)
		}
		return row
	}
	rows, positive := make([][]float64, len(texts)), make([]bool, len(texts))
	for i, t := range texts {
		rows[i], positive[i] = values(t), t.positive
	}
	logit, err := baseline.Logistic(rows, positive)
	return func(t styled) float64 { return logit(values(t)) }, err
}

// fitContrast returns the ratio of two language models.
func fitContrast(texts []styled, order int) func(styled) float64 {
	sides := make(map[bool][][]string)
	for _, t := range texts {
		sides[t.positive] = append(sides[t.positive], t.tokens)
	}
	contrast := style.NewContrast(order, sides[true], sides[false])
	return func(t styled) float64 { return contrast.Ratio(t.tokens) }
}

func rankStyled(texts []styled, score func(styled) float64) metric.Scores {
	sides := make(map[bool][]float64)
	for _, t := range texts {
		sides[t.positive] = append(sides[t.positive], score(t))
	}
	return metric.NewScores(sides[true], sides[false])
}

func hasBothSides(texts []styled) bool {
	return slices.ContainsFunc(texts, func(t styled) bool { return t.positive != texts[0].positive })
}

func evalCues(cmd *cobra.Command, files, labels []string) error {
	sources, err := loadCues(files, labels)
	if err != nil {
		return err
	}
	w, scored := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0), 0
	for _, source := range slices.Sorted(maps.Keys(sources)) {
		splits := sources[source]
		if lacking := slices.IndexFunc(labelled.Splits, func(split string) bool { return !hasBothSides(splits[split]) }); lacking >= 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "left out %s: its %s split needs rows with and without a --label\n", report.Plain(source), labelled.Splits[lacking])
			continue
		}
		if scored++; scored > 1 {
			fmt.Fprintln(w)
		}
		if err := errors.Join(cmd.Context().Err(), writeCueScores(w, source, splits)); err != nil {
			return err
		}
	}
	if scored == 0 {
		return errors.New("no source could be scored")
	}
	return w.Flush()
}

// loadCues returns texts by source and split.
func loadCues(files, labels []string) (map[string]map[string][]styled, error) {
	type row struct {
		Text, Split string
		Labels      []string
	}
	sources := make(map[string]map[string][]styled)
	for _, file := range files {
		source, _, _ := strings.Cut(filepath.Base(file), ".")
		if sources[source] == nil {
			sources[source] = make(map[string][]styled)
		}
		err := labelled.Decode(file, func(r row) error {
			split := cmp.Or(r.Split, labelled.SplitOfFile(file))
			if !slices.Contains(labelled.Splits, split) {
				return errors.New(`the row needs a "split" of train, dev or test, or a file named like reviews.train.jsonl`)
			}
			positive := slices.ContainsFunc(r.Labels, func(label string) bool { return slices.Contains(labels, label) })
			sources[source][split] = append(sources[source][split], newStyled(r.Text, positive))
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return sources, nil
}

func writeCueScores(w io.Writer, source string, splits map[string][]styled) error {
	fmt.Fprintf(w, "%s\tdev AUC\ttest AUC\n", report.Plain(source))
	onDev := func(score func(styled) float64) float64 { return rankStyled(splits[labelled.Dev], score).AUC().Value }
	write := func(name string, score func(styled) float64) {
		test := rankStyled(splits[labelled.Test], score).AUC()
		fmt.Fprintf(w, "%s\t%.3f\t%.3f [%.3f %.3f]\n", name, onDev(score), test.Value, test.Low, test.High)
	}
	for _, set := range cueSets() {
		logit, err := fitFeatures(splits[labelled.Train], set.features)
		if err != nil {
			return err
		}
		write(set.name, logit)
	}
	best, bestOrder := fitContrast(splits[labelled.Train], 1), 1
	for order := 2; order <= style.MaxOrder; order++ {
		if ratio := fitContrast(splits[labelled.Train], order); onDev(ratio) > onDev(best) {
			best, bestOrder = ratio, order
		}
	}
	write(fmt.Sprint("language models, order ", bestOrder), best)
	return nil
}
