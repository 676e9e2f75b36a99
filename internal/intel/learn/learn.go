package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/intel/gazetteer"
	"github.com/wary/wary/internal/ml/metric"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/tagger"
	"github.com/wary/wary/internal/text/token"
)

// pool is sentences, and how often an epoch gets one with spans and one without.
type pool struct {
	sentences     []sentence
	weight, empty float64
}

// Train makes the tagger of a recipe and saves it at output. shipped is the file that the start "default" stands for.
func Train(ctx context.Context, r Recipe, paths train.Paths, shipped []byte, output string, progress io.Writer) error {
	if r.Mix != "" {
		if err := train.ReadTOML(paths.Resolve(r.Mix), &r.Sources); err != nil {
			return err
		}
	}
	learnt, held, err := r.documents(paths)
	if err != nil {
		return err
	}
	network, err := r.network(ctx, paths, shipped, labelsOf(learnt))
	if err != nil {
		return err
	}
	pools, dev := r.pools(network, learnt, held)
	if len(r.Unlabelled) > 0 {
		taught, err := r.taught(network, paths)
		if err != nil {
			return err
		}
		fmt.Fprintf(progress, "%d unlabelled sentences to learn from\n", len(taught))
		pools = append(pools, pool{taught, cmp.Or(r.TaughtShare, 1), 1})
	}

	task := network.Task(tagger.Weights{Tags: 1}, func(rng *rand.Rand) []tagger.Example { return r.epoch(network, pools, rng) }, nil)
	before := 0.0
	if len(dev) > 0 {
		task.Validate = func() float64 { return 1 - meanF1(network, dev) }
	}
	if r.Start != "" {
		if len(dev) == 0 {
			return errors.New("going on from a start needs a dev file, to tell whether it helped")
		}
		before = meanF1(network, dev)
	}
	out := train.Output{Checkpoint: output + ".checkpoint", Identity: fmt.Sprint(r), Progress: progress}
	if err := train.Run(ctx, task, r.Training, out); err != nil {
		return err
	}
	if r.Start != "" {
		after := meanF1(network, dev)
		if after <= before {
			return fmt.Errorf("dev F1 went from %.4f to %.4f, which is no better, so nothing was written", before, after)
		}
		fmt.Fprintf(progress, "dev F1 rose from %.4f to %.4f\n", before, after)
	}
	return network.Save(output, extract.ModelKind, nil)
}

// documents returns each source's training and development documents.
func (r *Recipe) documents(paths train.Paths) (learnt, held [][]document, err error) {
	read := func(source *Source, pattern string) []document {
		if pattern == "" || err != nil {
			return nil
		}
		var rows []Row
		rows, err = loadAll(paths, pattern)
		documents := make([]document, len(rows))
		for i, row := range rows {
			documents[i] = source.document(row)
		}
		return documents
	}
	for _, source := range r.List {
		learnt, held = append(learnt, read(&source, source.Train)), append(held, read(&source, source.Dev))
	}
	return learnt, held, err
}

func labelsOf(sets [][]document) []string {
	labels := make(map[string]bool)
	for _, d := range slices.Concat(sets...) {
		for _, span := range d.spans {
			labels[span.Type] = true
		}
	}
	return slices.Sorted(maps.Keys(labels))
}

func (r *Recipe) network(ctx context.Context, paths train.Paths, shipped []byte, labels []string) (network *tagger.Network, err error) {
	switch {
	case r.Start != "":
		content := shipped
		if r.Start != "default" {
			if content, err = os.ReadFile(paths.Resolve(r.Start)); err != nil {
				return nil, err
			}
		}
		network, err = tagger.LoadTrainable(content, extract.ModelKind, nil)
	case len(labels) == 0:
		return nil, errors.New("the sources hold no spans to learn")
	default:
		config := tagger.Config{Design: r.Network, Spans: labels}
		if info, err := os.Stat(paths.Resolve(config.Pretrained)); err == nil && info.IsDir() {
			config.Pretrained = paths.Resolve(config.Pretrained)
		}
		if network, err = tagger.New(ctx, config, r.Training.Seed); err == nil {
			network.Pretrained = r.Network.Pretrained
		}
	}
	if err != nil {
		return nil, err
	}
	for _, prefix := range slices.SortedFunc(maps.Keys(r.Pace), func(a, b string) int { return len(a) - len(b) }) {
		network.Params.SetPace(prefix, r.Pace[prefix])
	}
	return network, nil
}

func (r *Recipe) pools(network *tagger.Network, learnt, held [][]document) (pools []pool, dev [][]sentence) {
	for i, source := range r.List {
		split := func(documents []document) (sentences []sentence) {
			for _, d := range documents {
				sentences = append(sentences, d.sentences(network, source.masked(network.Spans))...)
			}
			return sentences
		}
		pools = append(pools, pool{split(learnt[i]), cmp.Or(source.Weight, 1), cmp.Or(source.Empty, 1)})
		if sentences := split(held[i]); len(sentences) > 0 {
			dev = append(dev, sample(sentences, cmp.Or(r.Validation, len(sentences))))
		}
	}
	return pools, dev
}

func (r *Recipe) epoch(network *tagger.Network, pools []pool, rng *rand.Rand) []tagger.Example {
	malware, actors := gazetteer.Entries(entity.Malware), gazetteer.Entries(entity.Actor)
	names := map[string][]*gazetteer.Entry{entity.Malware: malware, entity.Actor: actors}
	var examples []tagger.Example
	add := func(s sentence, hidden float64) {
		if rng.Float64() < hidden {
			s.Tokens = s.bare
		}
		examples = append(examples, s.Example)
	}
	for _, p := range pools {
		for _, s := range p.sentences {
			weight := p.weight
			if slices.Max(s.Tags) == tagger.Outside {
				weight *= p.empty
			}
			for range int(weight + rng.Float64()) {
				add(s, r.Hidden)
				if rng.Float64() >= r.Renamed {
					continue
				}
				if twin, ok := s.renamed(names, rng); ok {
					for _, other := range twin.sentences(network, s.Unmarked) {
						add(other, 1)
					}
				}
			}
		}
	}
	return examples
}

// meanF1 averages the sources' exact-span F1, each over the labels that it marks.
func meanF1(network *tagger.Network, dev [][]sentence) float64 {
	network.Refresh()
	total := 0.0
	for _, sentences := range dev {
		passages := make([][]token.Token, len(sentences))
		for i, s := range sentences {
			passages[i] = s.Tokens
		}
		var counts metric.Counts
		for i, tags := range (extract.Tagger{Network: network}).Tags(passages) {
			s := sentences[i]
			isMasked := func(span tagger.Span) bool { return slices.Contains(s.Unmarked, span.Label) }
			truth := slices.DeleteFunc(tagger.Spans(s.Tokens, s.Tags), isMasked)
			counts.True += len(truth)
			for _, span := range slices.DeleteFunc(tagger.Spans(s.Tokens, tags), isMasked) {
				counts.Predicted++
				if slices.Contains(truth, span) {
					counts.Hits++
				}
			}
		}
		total += counts.F1()
	}
	return total / float64(len(dev))
}
