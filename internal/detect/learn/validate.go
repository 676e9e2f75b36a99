package learn

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/ml/tune"
	"github.com/wary/wary/internal/text/tagger"
)

// Problem cross-validates variants of a recipe on its train rows. The loss is the attack head's alone, which no weight
// in [loss] can flatter.
func (r Recipe) Problem(paths train.Paths, progress io.Writer) (problem tune.Problem[Recipe], err error) {
	sets, err := r.load(paths, progress)
	if err != nil {
		return problem, err
	}
	teacher, err := r.teacher(paths)
	if err != nil {
		return problem, err
	}
	loss := func(ctx context.Context, variant Recipe, fold tune.Fold) (float64, error) {
		network, err := variant.network(ctx, paths, sets, teacher)
		if err != nil {
			return 0, err
		}
		return variant.foldLoss(ctx, network, teacher, slices.Clone(sets), fold)
	}
	return tune.Problem[Recipe]{Space: r.Tune, Data: exported(sets), Loss: loss}, nil
}

// foldLoss takes the fold's rows out of sets.
func (r *Recipe) foldLoss(ctx context.Context, network *tagger.Network, teacher *analyze.Model, sets []dataset, fold tune.Fold) (float64, error) {
	model, err := analyze.NewModel(network, analyze.Calibration{})
	if err != nil {
		return 0, err
	}
	var scored []tagger.Example
	heldIDs := make(map[string]bool)
	for i := range sets {
		set := &sets[i]
		if set.Attack+set.Benign == 0 {
			// Excerpts come last, and follow their messages.
			set.train = slices.DeleteFunc(slices.Clone(set.train), func(r labelled.Record) bool { return r.ID != "" && heldIDs[r.ID] })
			continue
		}
		var held []labelled.Record
		set.train, held = HoldOut(set.train, fold)
		for _, r := range held {
			heldIDs[r.ID] = true
		}
		examples := makeExamples(model, held, set.Annotated)
		scored = slices.Concat(scored, pick(examples[labelled.Attack], min(set.Attack, validationRows)), pick(examples[labelled.Benign], min(set.Benign, validationRows)))
	}
	if len(scored) == 0 {
		return 0, errors.New("a fold has no labelled rows: use fewer folds")
	}
	if err := r.fit(ctx, network, teacher, sets, train.Output{Progress: io.Discard}); err != nil {
		return 0, err
	}
	weights := tagger.Weights{Heads: make([]float32, len(analyze.Heads))}
	weights.Heads[analyze.HeadAttack] = 1
	return train.MeanLoss(network.Task(weights, nil, nil), scored), nil
}

// HoldOut splits records by label and class. A scenario's twins, and a record's variants, stay together.
func HoldOut(records []labelled.Record, fold tune.Fold) (rest, held []labelled.Record) {
	return tune.Split(records, fold, func(r *labelled.Record) (string, string) {
		return r.Label + "/" + r.Class, cmp.Or(r.Scenario, r.Origin, r.ID, r.Passages()[0].Text)
	})
}

// Rows are one source's records, relabelled and without repeats of the excluded files.
type Rows struct {
	Source
	Train, Dev []labelled.Record
}

// Rows returns what a recipe learns from.
func (r Recipe) Rows(paths train.Paths, progress io.Writer) ([]Rows, error) {
	sets, err := r.load(paths, progress)
	return exported(sets), err
}

func exported(sets []dataset) []Rows {
	rows := make([]Rows, len(sets))
	for i, set := range sets {
		rows[i] = Rows{set.Source, set.train, set.dev}
	}
	return rows
}
