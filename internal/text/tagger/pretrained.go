package tagger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/ml/model"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/text/token"
)

// embeddingDeviation keeps an LSTM's inputs on the scale of its state, with which they share an int8 scale.
const embeddingDeviation = 0.5

// Pretrained is a BERT-family encoder as it was published.
type Pretrained struct {
	Config     nn.EncoderConfig
	Cased      bool
	Vocabulary *token.Vocabulary
	Tensors    model.Tensors
}

// FetchPretrained reads an encoder from a folder or from the Hugging Face hub.
func FetchPretrained(ctx context.Context, source string) (*Pretrained, error) {
	files := make(map[string][]byte)
	for _, name := range []string{"config.json", "tokenizer_config.json", "vocab.txt", "model.safetensors"} {
		var err error
		if files[name], err = model.Fetch(ctx, source, name); err != nil {
			return nil, err
		}
	}
	pretrained, err := parsePretrained(files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return pretrained, nil
}

func parsePretrained(files map[string][]byte) (*Pretrained, error) {
	settings := struct {
		nn.EncoderConfig
		Family     string `json:"model_type"`
		Activation string `json:"hidden_act"`
		LowerCase  bool   `json:"do_lower_case"`
	}{LowerCase: true}
	if err := errors.Join(json.Unmarshal(files["config.json"], &settings), json.Unmarshal(files["tokenizer_config.json"], &settings)); err != nil {
		return nil, err
	}
	if settings.Family != "bert" || settings.Activation != "gelu" {
		return nil, fmt.Errorf("is a %q model with %q, and Wary reads bert with gelu", settings.Family, settings.Activation)
	}
	vocabulary, err := token.ParseVocabulary(string(files["vocab.txt"]), !settings.LowerCase)
	if err != nil {
		return nil, err
	}
	published, err := model.DecodeForeign(files["model.safetensors"])
	if err != nil {
		return nil, err
	}
	tensors := make(model.Tensors)
	oldNames := strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")
	for name, tensor := range published {
		tensors[oldNames.Replace(strings.TrimPrefix(name, "bert."))] = tensor
	}
	// Training draws what it does not find, so a missing weight must be caught here.
	check := nn.Stored(tensors)
	nn.NewEncoder(check, settings.EncoderConfig)
	return &Pretrained{settings.EncoderConfig, !settings.LowerCase, vocabulary, tensors}, check.Err()
}

// New returns an untrained network that starts from its design's pretrained encoder.
func New(ctx context.Context, config Config, seed uint64) (*Network, error) {
	pretrained, err := FetchPretrained(ctx, config.Pretrained)
	if err != nil {
		return nil, err
	}
	config.Cased = pretrained.Cased
	start := pretrained.Tensors
	if config.Backbone == Encoder {
		config.Encoder = pretrained.Config
		config.Encoder.Dropout = config.Dropout
	} else {
		words := kernel.RowMajor(start[wordsName+".weight"].Floats(), pretrained.Config.Width)
		if config.Width < 1 || config.Width > words.Cols || pretrained.Vocabulary.Size() > words.Rows {
			return nil, fmt.Errorf("width must lie between 1 and the pretrained encoder's %d", words.Cols)
		}
		reduced := principalComponents(words.Block(0, 0, pretrained.Vocabulary.Size(), words.Cols), config.Width)
		start = model.Tensors{wordsName + ".weight": model.FloatTensor(reduced.Data, reduced.Rows, reduced.Cols)}
	}
	return build(config, pretrained.Vocabulary, nn.Trainable(start, seed))
}

// principalComponents centres x in place and returns its projection on the directions of most variance.
func principalComponents(x kernel.Matrix, width int) kernel.Matrix {
	mean := make([]float32, x.Cols)
	for row := range x.Rows {
		kernel.AddScaled(mean, x.Row(row), 1/float32(x.Rows))
	}
	for row := range x.Rows {
		kernel.AddScaled(x.Row(row), mean, -1)
	}
	var packed kernel.Packed
	packed.Pack(x)
	scatter := kernel.RowMajor(make([]float32, x.Cols*x.Cols), x.Cols)
	kernel.MulAdd(scatter, x.T(), &packed)

	symmetric := mat.NewSymDense(x.Cols, nil)
	for i, value := range scatter.Data {
		symmetric.SetSym(i/x.Cols, i%x.Cols, float64(value))
	}
	var eigen mat.EigenSym
	var directions mat.Dense
	eigen.Factorize(symmetric, true)
	eigen.VectorsTo(&directions)
	basis := kernel.RowMajor(make([]float32, x.Cols*width), width)
	for i := range basis.Data {
		basis.Data[i] = float32(directions.At(i/width, x.Cols-1-i%width))
	}

	packed.Pack(basis)
	reduced := kernel.RowMajor(make([]float32, x.Rows*width), width)
	kernel.MulAdd(reduced, x, &packed)
	deviation := math.Sqrt(float64(kernel.Dot(reduced.Data, reduced.Data)) / float64(len(reduced.Data)))
	kernel.Affine(reduced.Data, reduced.Data, float32(embeddingDeviation/deviation), 0)
	return reduced
}
