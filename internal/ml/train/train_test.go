package train

import (
	"context"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wary/wary/internal/ml/model"
	"github.com/wary/wary/internal/ml/nn"
)

var settings = Settings{Seed: 1, Epochs: 6, Rate: 0.05, BatchTokens: 24}

func examples(rng *rand.Rand) [][]int32 {
	all := make([][]int32, 200)
	for i := range all {
		all[i] = []int32{rng.Int32N(2), rng.Int32N(2), rng.Int32N(2)}
	}
	return all
}

// firstEqualsLast needs memory and a non-linearity.
func firstEqualsLast() Task[[]int32] {
	ps := nn.Trainable(nil, 1)
	words, lstm, head := nn.NewEmbedding(ps, "words", 2, 4, 1), nn.NewLSTM(ps, "lstm", 4, 8), nn.NewDense(ps, "head", 8, 1)
	task := Task[[]int32]{Params: ps, Epoch: examples, Tokens: func(e []int32) int { return len(e) }}
	task.Loss = func(p *nn.Pass, batch [][]int32) (loss float64) {
		for _, e := range batch {
			states := nn.Dropout(p, lstm.Forward(p, words.Forward(p, e), []int{3}), 0.05)
			loss += nn.BinaryLoss(head.Forward(p, nn.Last(p, states, []int{3})), 0, 0, float32(1-e[0]^e[2]), 1)
		}
		return loss
	}
	task.Validate = func() float64 { return MeanLoss(task, examples(rand.New(rand.NewPCG(9, 9)))) }
	return task
}

func TestResumedRunEqualsUnbrokenRun(t *testing.T) {
	whole := firstEqualsLast()
	if err := Run(t.Context(), whole, settings, Output{}); err != nil {
		t.Fatal(err)
	}
	if loss := whole.Validate(); loss > 0.1 {
		t.Fatalf("validation loss is %g", loss)
	}

	out := Output{Checkpoint: filepath.Join(t.TempDir(), "checkpoint"), Identity: "toy"}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	broken := firstEqualsLast()
	loss := broken.Loss
	var calls atomic.Int32
	broken.Loss = func(p *nn.Pass, batch [][]int32) float64 {
		if calls.Add(1) == 130 {
			interrupt()
		}
		return loss(p, batch)
	}
	if err := Run(ctx, broken, settings, out); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}

	other := Output{Checkpoint: out.Checkpoint, Identity: "other"}
	if err := Run(t.Context(), firstEqualsLast(), settings, other); err == nil || !strings.Contains(err.Error(), "another recipe") {
		t.Fatalf("got %v", err)
	}
	resumed := firstEqualsLast()
	if err := Run(t.Context(), resumed, settings, out); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(resumed.Params.Tensors(), whole.Params.Tensors()) {
		t.Error("the resumed run ended with other weights")
	}
}

func TestStopsEarlyAndKeepsTheBest(t *testing.T) {
	task := firstEqualsLast()
	var seen []model.Tensors
	task.Validate = func() float64 {
		seen = append(seen, task.Params.Tensors())
		return []float64{3, 1, 2, 2, 0, 0}[len(seen)-1]
	}
	patient := settings
	patient.Patience = 2
	if err := Run(t.Context(), task, patient, Output{}); err != nil {
		t.Fatal(err)
	}
	if len(seen) != 4 || !reflect.DeepEqual(task.Params.Tensors(), seen[1]) {
		t.Errorf("ran %d epochs, or did not keep the second's weights", len(seen))
	}
}
