package charbert

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/wary/wary/internal/ml/train"
)

func TestLearnsSavesAndLoads(t *testing.T) {
	recipe := Recipe{
		Windows:  1000,
		Model:    Shape{Window: 16, Width: 32, Inner: 32, Layers: 1, Heads: 2},
		Training: train.Settings{Seed: 1, Epochs: 3, Rate: 0.01, BatchTokens: 256},
	}
	trained, err := Train(t.Context(), recipe, slices.Repeat([]string{"send the code today"}, 20), train.Output{})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "model.safetensors")
	if err := trained.Save(path); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := loaded.Text("sеnd thê cоde\ttodây send ☃"), "send the code\ttoday send ☃"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkTrainingWindow(b *testing.B) {
	recipe := Recipe{
		Windows:  b.N,
		Model:    Shape{Window: 32, Width: 64, Inner: 256, Layers: 3, Heads: 4},
		Training: train.Settings{Epochs: 1, Rate: 0.004, BatchTokens: 2048},
	}
	if _, err := Train(b.Context(), recipe, slices.Repeat([]string{"send the code today"}, 200), train.Output{}); err != nil {
		b.Fatal(err)
	}
}
