// Package extract finds entities: strict forms by their spelling, listed terms, and names by a tagger.
package extract

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/tagger"
	"github.com/wary/wary/internal/text/token"
)

// ModelKind names the recipes and the files of this package's taggers.
const ModelKind = "intel"

const batchTokens = 1024

var passes = sync.Pool{New: func() any { return new(nn.Pass) }}

// Tagger labels spans. It is safe for concurrent use.
type Tagger struct{ *tagger.Network }

// Load reads the tagger in a file, or the shipped one when path is empty.
func Load(path string, shipped []byte) (Tagger, error) {
	content := shipped
	if path != "" {
		var err error
		if content, err = os.ReadFile(path); err != nil {
			return Tagger{}, err
		}
	}
	network, err := tagger.Load(content, ModelKind, nil)
	if err != nil {
		return Tagger{}, fmt.Errorf("model %s: %w", path, err)
	}
	return Tagger{network}, nil
}

// Tags returns the tags of each passage.
func (t Tagger) Tags(passages [][]token.Token) [][]int32 {
	batches := train.Batches(passages, func(p []token.Token) int { return len(p) }, batchTokens, nil)
	tags := make([][][]int32, len(batches))
	read := func(p *nn.Pass, i int) {
		for _, prediction := range t.Predict(p, batches[i]) {
			tags[i] = append(tags[i], prediction.Tags)
		}
	}
	// A report reuses warm memory. Only a very long one is worth spreading over the cores.
	const fewBatches = 32
	if len(batches) > fewBatches {
		train.Each(len(batches), read)
	} else {
		p := passes.Get().(*nn.Pass)
		defer passes.Put(p)
		for i := range batches {
			p.Reset()
			read(p, i)
		}
	}
	return slices.Concat(tags...)
}

// Tag returns the spans that the network alone finds, under its own labels.
func (t Tagger) Tag(text *Text) []entity.Entity {
	var found []entity.Entity
	passages := text.Passages(t.Vocabulary, true)
	for i, tags := range t.Tags(passages) {
		for _, s := range tagger.Spans(passages[i], tags) {
			found = append(found, entity.Entity{Start: s.Start, End: s.End, Type: t.Spans[s.Label], Value: text.text[s.Start:s.End]})
		}
	}
	return found
}
