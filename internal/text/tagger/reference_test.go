//go:build reference

package tagger

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/ml/nn"
)

var referenceFile = flag.String("reference", "", "the output of bench/encoder_reference.py")

type referenceRow struct {
	Text   string
	IDs    []int32
	States []float32
}

// This test downloads the pretrained encoder, so it is behind a build tag.
func TestEncoderMatchesReference(t *testing.T) {
	pretrained, err := FetchPretrained(t.Context(), "sentence-transformers/all-MiniLM-L6-v2")
	if err != nil {
		t.Fatal(err)
	}
	ps := nn.Stored(pretrained.Tensors)
	exact := nn.NewEncoder(ps, pretrained.Config)
	rounded := nn.NewEncoder(nn.Stored(ps.QuantizedTensors()), pretrained.Config)
	texts, outputs, largestError, lowestCosine := 0, 0, 0.0, 1.0
	err = labelled.Decode(*referenceFile, func(row referenceRow) error {
		ids := []int32{pretrained.Vocabulary.Begin}
		for _, token := range pretrained.Vocabulary.Append(nil, row.Text) {
			ids = append(ids, token.ID)
		}
		if texts++; !slices.Equal(append(ids, pretrained.Vocabulary.End), row.IDs) {
			t.Errorf("%q: tokens %v, want %v", row.Text, ids, row.IDs)
		}
		if row.States == nil {
			return nil
		}
		outputs++
		run := func(e *nn.Encoder) []float32 {
			var p nn.Pass
			return e.Forward(&p, e.Words.Forward(&p, row.IDs), []int{len(row.IDs)}).Data
		}
		for i, got := range run(exact) {
			largestError = max(largestError, math.Abs(float64(got-row.States[i])))
		}
		got := run(rounded)
		lowestCosine = min(lowestCosine, float64(kernel.Dot(got, row.States))/math.Sqrt(float64(kernel.Dot(got, got)*kernel.Dot(row.States, row.States))))
		return nil
	})
	t.Logf("%d texts, %d outputs: largest float32 error %.1e, lowest int8 cosine %.4f", texts, outputs, largestError, lowestCosine)
	if err != nil || outputs == 0 || !(largestError < 1e-3 && lowestCosine > 0.98) {
		t.Errorf("the outputs differ from the reference's (%v)", err)
	}
}
