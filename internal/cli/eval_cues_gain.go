package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/detect/learn"
	"github.com/wary/wary/internal/evaluate"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/style"
)

const (
	gainFolds = 5
	gainOrder = 2
	// leastGain is the smallest saving in log loss that the table can show.
	leastGain = 1e-4
	// These bound each source and label, so that none decides alone.
	gainTrainRows = 1000
	gainDevRows   = 150
)

// Features beside the cues.
const (
	riskFeature     = "risk"
	newSourceRatio  = "language models, new source"
	seenSourceRatio = "language models, seen source"
	// heldOutLogit is what the regression that did not see a row's source says of it.
	heldOutLogit = "logit"
)

// gainSource is one source's English messages. The language models learn from train, and the regression from dev.
type gainSource struct{ train, dev []styled }

// evalCueGains is "wary eval cues --recipe".
func (a *app) evalCueGains(cmd *cobra.Command, judging *engineFlags, path, data string) error {
	e, err := a.engine(judging)
	if err != nil {
		return err
	}
	var recipe learn.Recipe
	if err := train.ReadTOML(path, &recipe); err != nil {
		return err
	}
	sets, err := recipe.Rows(train.Paths{Folder: filepath.Dir(path), Data: data}, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	var sources []gainSource
	for _, set := range sets {
		outcomes, err := evaluate.Run(cmd.Context(), e, englishMessages(set.Dev, gainDevRows))
		if err != nil {
			return err
		}
		var source gainSource
		for _, o := range outcomes {
			t := styledRecord(o.Record)
			t.features[riskFeature] = []float64{judge.Logit(min(max(o.Worst().Risk, 1e-9), 1-1e-9))}
			source.dev = append(source.dev, t)
		}
		for _, r := range englishMessages(set.Train, gainTrainRows) {
			source.train = append(source.train, styledRecord(&r))
		}
		if len(source.dev) > 0 {
			sources = append(sources, source)
		}
	}
	if len(sources) < 2 {
		return errors.New("cross-validation by source needs two sources with English dev messages")
	}
	addRatios(sources)
	return writeGains(cmd.OutOrStdout(), sources)
}

func styledRecord(r *labelled.Record) styled {
	return newStyled(r.Subject+"\n"+r.Text, r.Label == labelled.Attack)
}

// englishMessages returns a fixed sample of attacks and of benign rows.
func englishMessages(records []labelled.Record, most int) []labelled.Record {
	var chosen []labelled.Record
	room := map[string]int{labelled.Attack: most, labelled.Benign: most}
	for _, i := range rand.New(rand.NewPCG(0, 0)).Perm(len(records)) {
		if r := records[i]; r.Text != "" && (r.Lang == "" || r.Lang == "en") && room[r.Label] > 0 {
			room[r.Label]--
			chosen = append(chosen, r)
		}
	}
	return chosen
}

// foldSources pools the sources outside a fold, and those in it.
func foldSources(sources []gainSource, fold int) (rest, held gainSource) {
	for i, source := range sources {
		side := &rest
		if i%gainFolds == fold {
			side = &held
		}
		side.train, side.dev = append(side.train, source.train...), append(side.dev, source.dev...)
	}
	return rest, held
}

// addRatios scores each dev row with language models that have met its source's train rows, and with ones that have not.
func addRatios(sources []gainSource) {
	all, _ := foldSources(sources, -1)
	seen := fitContrast(all.train, gainOrder)
	for fold := range gainFolds {
		rest, held := foldSources(sources, fold)
		unseen := fitContrast(rest.train, gainOrder)
		for _, t := range held.dev {
			t.features[newSourceRatio], t.features[seenSourceRatio] = []float64{unseen(t)}, []float64{seen(t)}
		}
	}
}

// crossValidate sets each dev row's heldOutLogit, and returns each source's mean log loss.
func crossValidate(sources []gainSource, features []string) ([]float64, error) {
	for fold := range gainFolds {
		rest, held := foldSources(sources, fold)
		if !hasBothSides(rest.dev) {
			return nil, errors.New("cross-validation by source needs attack and benign dev rows outside every fold: add sources")
		}
		logit, err := fitFeatures(rest.dev, features)
		if err != nil {
			return nil, err
		}
		for _, t := range held.dev {
			t.features[heldOutLogit] = []float64{logit(t)}
		}
	}
	losses := make([]float64, len(sources))
	for i, source := range sources {
		for _, t := range source.dev {
			right := t.features[heldOutLogit][0]
			if !t.positive {
				right = -right
			}
			losses[i] -= math.Log(nn.Sigmoid(right)) / float64(len(source.dev))
		}
	}
	return losses, nil
}

func writeGains(out io.Writer, sources []gainSource) error {
	sets := slices.Concat([]featureSet{{name: "nothing"}}, cueSets(), []featureSet{
		{newSourceRatio, []string{newSourceRatio}},
		{seenSourceRatio, []string{seenSourceRatio}},
		{"all cues and new-source models", slices.Concat(style.Groups, []string{newSourceRatio})},
	})
	all, _ := foldSources(sources, -1)
	n := float64(len(sources))
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d dev rows of %d sources\nadded to the risk\tAUC\tcaught at 1%%\tlog loss\tloss saved\thelps\n", len(all.dev), len(sources))
	var alone []float64
	for _, set := range sets {
		losses, err := crossValidate(sources, append([]string{riskFeature}, set.features...))
		if err != nil {
			return err
		}
		if alone == nil {
			alone = losses
		}
		// Sources, not rows, are the independent draws.
		saved, deviation := stat.MeanStdDev(floats.SubTo(make([]float64, len(losses)), alone, losses), nil)
		half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * stat.StdErr(deviation, n)
		ranked := rankStyled(all.dev, func(t styled) float64 { return t.features[heldOutLogit][0] })
		fmt.Fprintf(w, "%s\t%.4f\t%.3f\t%.4f\t%+.4f [%+.4f %+.4f]\t%s\n", set.name, ranked.AUC().Value, ranked.CaughtAt(0.01).Value,
			stat.Mean(losses, nil), saved, saved-half, saved+half, map[bool]string{true: "yes", false: "no"}[saved-half >= leastGain])
	}
	return w.Flush()
}
