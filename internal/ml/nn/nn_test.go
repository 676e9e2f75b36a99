package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wary/wary/internal/ml/kernel"
)

var (
	testIDs     = []int32{1, 4, 2, 0, 3, 3, 1, 2, 4, 0}
	testLengths = []int{3, 1, 6}
	tinyEncoder = EncoderConfig{Vocabulary: 5, Positions: 8, Width: 6, Inner: 10, Layers: 2, Heads: 2, Epsilon: 1e-5, Dropout: 0.1}
)

type network func(p *Pass, x Tensor) float64

// probe is a loss that depends on every element of x.
func probe(x Tensor) float64 {
	loss := 0.0
	for row := range x.Rows {
		for column := range x.Cols {
			loss += BinaryLoss(x, row, column, float32((row+2*column)%3)/2, 1)
		}
	}
	return loss
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for name, build := range map[string]func(*Params) network{
		"dense, dropout and GELU": func(ps *Params) network {
			dense := NewDense(ps, "dense", 6, 4)
			return func(p *Pass, x Tensor) float64 { return probe(GELU(p, dense.Forward(p, Dropout(p, x, 0.3)))) }
		},
		"LSTM": func(ps *Params) network {
			lstm := NewLSTM(ps, "lstm", 6, 3)
			return func(p *Pass, x Tensor) float64 { return probe(Last(p, lstm.Forward(p, x, testLengths), testLengths)) }
		},
		"BiLSTM": func(ps *Params) network {
			lstm := NewBiLSTM(ps, "lstm", 6, 3)
			return func(p *Pass, x Tensor) float64 { return probe(lstm.Forward(p, x, testLengths)) }
		},
		"pools and choice": func(*Params) network {
			return func(p *Pass, x Tensor) float64 {
				return probe(Mean(p, x, testLengths)) + ChoiceLoss(LogMeanExp(p, x, testLengths), 2, 1, []float32{0.25, 0, 0.75}, 2)
			}
		},
		"encoder": func(ps *Params) network {
			encoder := NewEncoder(ps, tinyEncoder)
			return func(p *Pass, x Tensor) float64 { return probe(encoder.Forward(p, x, testLengths)) }
		},
		"CRF": func(ps *Params) network {
			crf := NewCRF(ps, "crf", 3)
			allowed := kernel.RowMajor([]float32{0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0, 0}, 3)
			return func(p *Pass, x Tensor) float64 { return crf.Loss(p, x, 4, allowed, 1.5) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			ps := Trainable(nil, 1)
			input, net := NewEmbedding(ps, "input", 5, 6, 1), build(ps)
			shake(ps)
			var p Pass
			loss := func() float64 {
				p.Train(0, rand.New(rand.NewPCG(7, 7)))
				return net(&p, input.Forward(&p, testIDs))
			}
			loss()
			p.Backward()
			gradients := make(map[*Param][]float32)
			for _, w := range ps.All {
				gradients[w] = slices.Clone(w.TakeGradient())
			}
			for w, gradient := range gradients {
				checkGradient(t, w, gradient, loss)
			}
		})
	}
}

// shake moves weights off their tidy starting values, which could hide a mistake.
func shake(ps *Params) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, w := range ps.All {
		for i := range w.Data {
			w.Data[i] += float32(0.2 * rng.NormFloat64())
		}
	}
}

func checkGradient(t *testing.T, w *Param, gradient []float32, loss func() float64) {
	const step = 0.005
	for i, value := range w.Data {
		at := func(x float32) float64 { w.Data[i] = x; w.Changed(); return loss() }
		want := (at(value+step) - at(value-step)) / (2 * step)
		at(value)
		got := 0.0
		if gradient != nil {
			got = float64(gradient[i])
		}
		if !(math.Abs(got-want) <= 0.002+0.01*math.Abs(want)) {
			t.Fatalf("%s[%d]: gradient %g, finite difference %g", w.Name, i, got, want)
		}
	}
}

func TestCRFAgreesWithEnumeration(t *testing.T) {
	const tags, length = 3, 5
	for seed := range uint64(50) {
		ps := Trainable(nil, seed)
		input, crf := NewEmbedding(ps, "input", 5, tags, 2), NewCRF(ps, "crf", tags)
		copy(crf.transitions.Data, ps.add("random", tags, tags, 0, 1).Data)
		var p Pass
		scores := input.Forward(&p, testIDs[:length])

		var best []int32
		bestScore, total := math.Inf(-1), 0.0
		for code := range int(math.Pow(tags, length)) {
			path, score, previous := make([]int32, length), 0.0, 0
			for i := range path {
				tag := code % tags
				score += float64(scores.Row(i)[tag] + crf.transitions.Data[previous*tags+tag])
				path[i], previous, code = int32(tag), tag, code/tags
			}
			total += math.Exp(score)
			if score > bestScore {
				best, bestScore = path, score
			}
		}

		got := make([]int32, length)
		if crf.Decoder().Decode(got, scores.Matrix); !slices.Equal(got, best) {
			t.Fatalf("seed %d: decoded %v, want %v", seed, got, best)
		}
		allowed := kernel.RowMajor(make([]float32, length*tags), tags)
		for i, tag := range best {
			allowed.Row(i)[tag] = 1
		}
		if got, want := crf.Loss(&p, scores, 0, allowed, 1), math.Log(total)-bestScore; math.Abs(got-want) > 1e-4 {
			t.Fatalf("seed %d: loss %g, want %g", seed, got, want)
		}
	}
}

func TestInferenceAgreesWithTrainingInt8AndOtherBatches(t *testing.T) {
	config := EncoderConfig{Vocabulary: 5, Positions: 8, Width: 64, Inner: 96, Layers: 2, Heads: 4, Epsilon: 1e-5}
	run := func(ps *Params, p *Pass, ids []int32, lengths []int) []float32 {
		encoder, lstm := NewEncoder(ps, config), NewBiLSTM(ps, "lstm", 64, 20)
		if err := ps.Err(); err != nil {
			t.Fatal(err)
		}
		return lstm.Forward(p, encoder.Forward(p, encoder.Words.Forward(p, ids), lengths), lengths).Data
	}
	ps := Trainable(nil, 3)
	var training Pass
	training.Train(0, nil)
	trained := run(ps, &training, testIDs, testLengths)
	if got := run(Stored(ps.Tensors()), new(Pass), testIDs, testLengths); !slices.Equal(got, trained) {
		t.Error("inference differs from training")
	}
	quantized := run(Stored(ps.QuantizedTensors()), new(Pass), testIDs, testLengths)
	norms := math.Sqrt(float64(kernel.Dot(trained, trained) * kernel.Dot(quantized, quantized)))
	if cosine := float64(kernel.Dot(trained, quantized)) / norms; !(cosine > 0.999) {
		t.Errorf("int8 output has cosine %g to float32", cosine)
	}
	if alone := run(Stored(ps.QuantizedTensors()), new(Pass), testIDs[4:], testLengths[2:]); !slices.Equal(alone, quantized[4*40:]) {
		t.Error("a sequence's output depends on its batch")
	}
}

func TestMismatchedWeightsAreNamed(t *testing.T) {
	ps := Trainable(nil, 1)
	NewDense(ps, "dense", 2, 3)
	for name, want := range map[string]string{
		"dense": `weights "dense.weight" are F32 [3 2] where the network needs F32 or I8 [2 3]`,
		"other": `the model lacks weights "other.weight"`,
	} {
		stored := Stored(ps.Tensors())
		if NewDense(stored, name, 3, 2); stored.Err() == nil || stored.Err().Error() != want {
			t.Errorf("got %v, want %s", stored.Err(), want)
		}
	}
}
