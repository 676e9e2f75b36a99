// Package paper trains the published models that Wary is compared with. No verdict uses them.
package paper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/wary/wary/internal/detect/learn"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/ml/tune"
	"github.com/wary/wary/internal/text/tagger"
)

// Kind marks a recipe and its model file.
const Kind = "paper"

// Recipe says how to make one paper's model. Its paths are relative to its own folder.
type Recipe struct {
	Kind   string `toml:"kind"`
	Output string `toml:"output"`
	// Paper is "sead" or "cse".
	Paper string `toml:"paper"`
	// Data holds patterns for labelled files.
	Data             []string       `toml:"data"`
	FreezeEmbeddings bool           `toml:"freeze_embeddings"`
	Network          tagger.Design  `toml:"network"`
	Training         train.Settings `toml:"training"`
	Tune             tune.Space     `toml:"tune"`
}

// task is what one paper asks of the network.
type task interface {
	config(tagger.Design) tagger.Config
	// covers reports whether a record has the labels that the task needs.
	covers(*labelled.Record) bool
	examples(*tagger.Network, *labelled.Record) []tagger.Example
	// predict returns a verdict for each passage, of which only the task's field is set.
	predict(*tagger.Network, *labelled.Record) []message.Verdict
}

var tasks = map[string]task{"sead": sead{}, "cse": cse{}}

var weights = tagger.Weights{Heads: []float32{1}, Tags: 1}

// Study is a recipe with its rows.
type Study struct {
	Recipe
	// Splits holds the rows that have the paper's labels, by split.
	Splits map[string][]labelled.Record

	task  task
	paths train.Paths
}

// Load reads a recipe's rows.
func (r Recipe) Load(paths train.Paths) (*Study, error) {
	s := &Study{r, make(map[string][]labelled.Record), tasks[r.Paper], paths}
	if s.task == nil {
		return nil, fmt.Errorf("paper %q is neither sead nor cse", r.Paper)
	}
	files, err := paths.Glob(r.Data...)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		records, err := labelled.Load(file)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			if split := learn.SplitOf(&record); s.task.covers(&record) {
				s.Splits[split] = append(s.Splits[split], record)
			}
		}
	}
	if len(s.Splits[labelled.Train]) == 0 {
		return nil, errors.New("no train row has the labels that the paper needs: a class for sead, spans for cse")
	}
	return s, nil
}

// Train learns from the train rows, and keeps the epoch that does best on the dev rows.
func (s *Study) Train(ctx context.Context, checkpoint string, progress io.Writer) (*tagger.Network, error) {
	rows := s.Splits[labelled.Train]
	return s.fit(ctx, s.Recipe, rows, train.Output{Checkpoint: checkpoint, Identity: fmt.Sprint(s.Recipe, len(rows)), Progress: progress})
}

// Predict returns a verdict for each of a record's passages. It holds only a class, or only tags.
func (s *Study) Predict(network *tagger.Network, r *labelled.Record) []message.Verdict {
	return s.task.predict(network, r)
}

// Problem cross-validates variants of a recipe on its train rows.
func (r Recipe) Problem(paths train.Paths, _ io.Writer) (tune.Problem[Recipe], error) {
	s, err := r.Load(paths)
	if err != nil {
		return tune.Problem[Recipe]{}, err
	}
	loss := func(ctx context.Context, variant Recipe, fold tune.Fold) (float64, error) {
		rest, held := learn.HoldOut(s.Splits[labelled.Train], fold)
		if len(held) == 0 {
			return 0, errors.New("a fold has no rows: use fewer folds")
		}
		network, err := s.fit(ctx, variant, rest, train.Output{})
		if err != nil {
			return 0, err
		}
		return train.MeanLoss(network.Task(weights, nil, nil), s.examples(network, held)), nil
	}
	return tune.Problem[Recipe]{Space: r.Tune, Data: []any{s.Splits[labelled.Train], s.Splits[labelled.Dev]}, Loss: loss}, nil
}

func (s *Study) fit(ctx context.Context, r Recipe, rows []labelled.Record, out train.Output) (*tagger.Network, error) {
	if r.Network.Backbone == tagger.Encoder {
		return nil, errors.New("the papers' backbones are lstm and bilstm")
	}
	network, err := learn.NewNetwork(ctx, s.task.config(r.Network), s.paths, r.Training.Seed)
	if err != nil {
		return nil, err
	}
	if r.FreezeEmbeddings {
		network.Params.SetPace("embeddings", 0)
	}
	examples := s.examples(network, rows)
	epoch := func(*rand.Rand) []tagger.Example { return slices.Clone(examples) }
	err = train.Run(ctx, network.Task(weights, epoch, s.examples(network, s.Splits[labelled.Dev])), r.Training, out)
	network.Refresh()
	return network, err
}

func (s *Study) examples(network *tagger.Network, rows []labelled.Record) []tagger.Example {
	var examples []tagger.Example
	for i := range rows {
		examples = append(examples, s.task.examples(network, &rows[i])...)
	}
	return examples
}
