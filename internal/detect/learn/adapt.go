package learn

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/tagger"
)

// Bounds on the passages of each label that an epoch of adaptation draws.
const (
	fewestDraws = 64
	mostDraws   = 1500
)

// Adaptation moves a trained model toward a user's own labels.
type Adaptation struct {
	// Records are learnt from. Rehearsal keeps the model from forgetting what they do not cover.
	Records, Rehearsal []labelled.Record
	Progress           io.Writer
}

// Run adapts one tier's file and saves it at output. The calibration stays, since a few rows cannot set a threshold.
func (a Adaptation) Run(ctx context.Context, content []byte, output string) error {
	var calibration analyze.Calibration
	network, err := tagger.LoadTrainable(content, analyze.ModelKind, &calibration)
	if err != nil {
		return err
	}
	recipe := Recipe{
		Pace:     map[string]float32{"embeddings": 0},
		Loss:     map[string]float32{"attack": 2, "reports": 0.5, "class": 0.5, "pretext": 0.2, "asks": 0.4, "discloses": 0.4, "refuses": 0.4, "tags": 0.2},
		Training: train.Settings{Seed: 1, Epochs: 3, Rate: 8e-5, BatchTokens: 512},
	}
	if network.Backbone != tagger.Encoder {
		recipe.Pace, recipe.Training.Rate, recipe.Training.Epochs = nil, 1e-3, 5
	}
	draws := min(max(len(a.Records)/2, fewestDraws), mostDraws)
	sets := []dataset{
		{Source: Source{Attack: draws, Benign: draws}, train: a.Records},
		{Source: Source{Attack: draws, Benign: draws, Annotated: true}, train: a.Rehearsal},
	}
	out := train.Output{Checkpoint: output + ".checkpoint", Identity: fmt.Sprint(len(a.Records)), Progress: a.Progress}
	if err := recipe.fit(ctx, network, nil, sets, out); err != nil {
		return err
	}
	return network.Save(output, analyze.ModelKind, calibration)
}

// Divide separates the records to learn from and those held out for scoring.
func Divide(records []labelled.Record) (learnt, held []labelled.Record, err error) {
	for _, r := range records {
		switch {
		case r.Label != labelled.Attack && r.Label != labelled.Benign && r.Spans == nil:
		case SplitOf(&r) == labelled.Train:
			learnt = append(learnt, r)
		default:
			held = append(held, r)
		}
	}
	if len(learnt) == 0 {
		err = errors.New(`there is nothing to learn from: each row needs "text", and a "label" of attack or benign`)
	}
	return learnt, held, err
}
