package engine

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/models"
)

// DefaultModel names the embedded models wherever a folder of models can be given.
const DefaultModel = "default"

// Tiers of a folder of models.
const (
	FastTier = "fast"
	DeepTier = "deep"
)

// ModelPath returns where a folder keeps a tier.
func ModelPath(folder, tier string) string { return filepath.Join(folder, tier+".safetensors") }

// ReadModel returns a tier's file from a folder, or the embedded one.
func ReadModel(folder, tier string) ([]byte, error) {
	if folder == "" || folder == DefaultModel {
		return models.Detect(tier), nil
	}
	content, err := os.ReadFile(ModelPath(folder, tier))
	if err != nil {
		return nil, fmt.Errorf("model: %w", err)
	}
	return content, nil
}

func loadModel(folder, tier string) (*analyze.Model, error) {
	content, err := ReadModel(folder, tier)
	if err != nil {
		return nil, err
	}
	model, err := analyze.LoadModel(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ModelPath(folder, tier), err)
	}
	return model, nil
}

func newAnalyzer(folder string, effort analyze.Effort) (*analyze.Analyzer, error) {
	fast, err := loadModel(folder, FastTier)
	if err != nil {
		return nil, err
	}
	analyzer, err := analyze.New(fast, func() (*analyze.Model, error) { return loadModel(folder, DeepTier) }, effort)
	if err == nil && folder != "" && effort != analyze.Fast {
		// A user's own file should fail at the start, not at the first doubtful message.
		err = analyzer.Warm()
	}
	return analyzer, err
}
