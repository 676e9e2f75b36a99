package learn

import (
	"context"
	"fmt"
	"os"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/tagger"
)

// network returns what a recipe starts from.
func (r *Recipe) network(ctx context.Context, paths train.Paths, sets []dataset, teacher *analyze.Model) (*tagger.Network, error) {
	if r.Start != "" {
		return loadTrainable(paths.Resolve(r.Start))
	}
	config := tagger.Config{Design: r.Network, Heads: analyze.Heads, Spans: spanLabels(sets)}
	if teacher != nil {
		config.Spans = teacher.Spans
	}
	return NewNetwork(ctx, config, paths, r.Training.Seed)
}

// NewNetwork is tagger.New for a recipe, whose pretrained encoder may be a folder beside it.
func NewNetwork(ctx context.Context, config tagger.Config, paths train.Paths, seed uint64) (*tagger.Network, error) {
	name := config.Pretrained
	if info, err := os.Stat(paths.Resolve(name)); err == nil && info.IsDir() {
		config.Pretrained = paths.Resolve(name)
	}
	network, err := tagger.New(ctx, config, seed)
	if err != nil {
		return nil, err
	}
	network.Pretrained = name
	return network, nil
}

func loadTrainable(path string) (*tagger.Network, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	network, err := tagger.LoadTrainable(content, analyze.ModelKind, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return network, nil
}

// teacher returns nil when the recipe has none.
func (r *Recipe) teacher(paths train.Paths) (*analyze.Model, error) {
	if r.Teacher == "" {
		return nil, nil
	}
	path := paths.Resolve(r.Teacher)
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("teacher: %w", err)
	}
	teacher, err := analyze.LoadModel(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return teacher, nil
}
