package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/tagger"
)

// Validation uses this share of each pool's draws, within the bound.
const (
	validationShare = 0.1
	validationRows  = 400
)

// Train makes the model of a recipe and saves it at output. An interrupted run resumes from a checkpoint beside it.
func Train(ctx context.Context, recipe Recipe, paths train.Paths, output string, progress io.Writer) error {
	sets, err := recipe.load(paths, progress)
	if err != nil {
		return err
	}
	teacher, err := recipe.teacher(paths)
	if err != nil {
		return err
	}
	network, err := recipe.network(ctx, paths, sets, teacher)
	if err != nil {
		return err
	}
	out := train.Output{Checkpoint: output + ".checkpoint", Identity: fmt.Sprint(recipe), Progress: progress}
	if err := recipe.fit(ctx, network, teacher, sets, out); err != nil {
		return err
	}
	return recipe.finish(network, sets, output)
}

// Calibrate fits a trained model's calibration again, as is needed when the evidence beside the model changes.
func Calibrate(recipe Recipe, paths train.Paths, output string, progress io.Writer) error {
	network, err := loadTrainable(output)
	if err != nil {
		return err
	}
	sets, err := recipe.load(paths, progress)
	if err != nil {
		return err
	}
	return recipe.finish(network, sets, output)
}

func (r *Recipe) load(paths train.Paths, progress io.Writer) ([]dataset, error) {
	var mix Mix
	if err := train.ReadTOML(paths.Resolve(r.Mix), &mix); err != nil {
		return nil, err
	}
	return loadMix(mix, paths, progress)
}

// finish calibrates the int8 network, which is the one that will run, and saves it.
func (r *Recipe) finish(network *tagger.Network, sets []dataset, output string) error {
	quantized, err := network.Quantized()
	if err != nil {
		return err
	}
	calibration, err := calibrate(quantized, sets, r.Calibration)
	if err != nil {
		return err
	}
	return network.Save(output, analyze.ModelKind, calibration)
}

func (r *Recipe) fit(ctx context.Context, network *tagger.Network, teacher *analyze.Model, sets []dataset, out train.Output) error {
	weights, err := r.weights()
	if err != nil {
		return err
	}
	model, err := analyze.NewModel(network, analyze.Calibration{})
	if err != nil {
		return err
	}
	if teacher != nil && teacher.Vocabulary.String() != network.Vocabulary.String() {
		return errors.New("the teacher has another vocabulary")
	}
	for _, prefix := range slices.SortedFunc(maps.Keys(r.Pace), func(a, b string) int { return len(a) - len(b) }) {
		network.Params.SetPace(prefix, r.Pace[prefix])
	}

	var miner *tagger.Network
	if r.Start != "" {
		if miner, err = network.Quantized(); err != nil {
			return err
		}
	}
	var pools []pool
	var dev []tagger.Example
	total := 0
	for _, set := range sets {
		learnt, held := makeExamples(model, set.train, set.Annotated), makeExamples(model, set.dev, set.Annotated)
		for i, label := range []string{labelled.Attack, labelled.Benign, ""} {
			draws := int(cmp.Or(r.Scale, 1) * float64([]int{set.Attack, set.Benign, set.Unlabelled}[i]))
			if draws == 0 || len(learnt[label]) == 0 || label == "" && teacher == nil && !set.Annotated {
				continue
			}
			// What no epoch could draw need not be kept, nor shown to the teacher.
			kept := pick(learnt[label], draws*r.Training.Epochs)
			if miner != nil && label == labelled.Benign {
				mine(miner, learnt[label], len(kept))
			}
			pools = append(pools, pool{kept, draws})
			dev = append(dev, pick(held[label], min(int(validationShare*float64(draws))+1, validationRows))...)
			total += len(pools[len(pools)-1].examples)
		}
	}
	fmt.Fprintf(out.Progress, "%d passages to learn from, %d to validate on\n", total, len(dev))
	out.Identity += fmt.Sprint(total)
	if teacher != nil {
		fmt.Fprintln(out.Progress, "the teacher is labelling them")
		teach(teacher, dev)
		for _, p := range pools {
			if err := ctx.Err(); err != nil {
				return err
			}
			teach(teacher, p.examples)
		}
	}
	epoch := func(rng *rand.Rand) []tagger.Example { return drawEpoch(model, pools, rng) }
	return train.Run(ctx, network.Task(weights, epoch, dev), r.Training, out)
}

// pick returns at most n examples, the same ones each time.
func pick(examples []tagger.Example, n int) []tagger.Example {
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	return examples[:min(n, len(examples))]
}

func (r *Recipe) weights() (tagger.Weights, error) {
	weights := tagger.Weights{Heads: make([]float32, len(analyze.Heads))}
	for name, weight := range r.Loss {
		switch head := slices.IndexFunc(analyze.Heads, func(h tagger.Head) bool { return h.Name == name }); {
		case head >= 0:
			weights.Heads[head] = weight
		case name == "tags":
			weights.Tags = weight
		default:
			return weights, fmt.Errorf("loss: there is no head %q", name)
		}
	}
	return weights, nil
}
