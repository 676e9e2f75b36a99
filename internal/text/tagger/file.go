package tagger

import (
	"github.com/wary/wary/internal/ml/model"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/text/token"
)

const vocabularyName = "vocabulary"

// stored is a model file's settings. Notes are the owner's, such as a calibration.
type stored struct {
	Config Config `json:"network"`
	Notes  any    `json:"notes,omitempty"`
}

// Save writes a trained network, with its vocabulary, as one int8 file.
func (n *Network) Save(path, kind string, notes any) error {
	return model.Save(path, kind, stored{n.Config, notes}, n.tensors())
}

func (n *Network) tensors() model.Tensors {
	tensors, list := n.Params.QuantizedTensors(), n.Vocabulary.String()
	tensors[vocabularyName] = model.Tensor{Type: model.Bytes, Shape: []int{len(list)}, Data: []byte(list)}
	return tensors
}

// Quantized returns a trained network as Load would after Save.
func (n *Network) Quantized() (*Network, error) {
	return build(n.Config, n.Vocabulary, nn.Stored(n.tensors()))
}

// Load reads a network for inference. It keeps content, and fills notes unless that is nil.
func Load(content []byte, kind string, notes any) (*Network, error) {
	return load(content, kind, notes, nn.Stored)
}

// LoadTrainable reads a network for further training.
func LoadTrainable(content []byte, kind string, notes any) (*Network, error) {
	return load(content, kind, notes, func(tensors model.Tensors) *nn.Params { return nn.Trainable(tensors, 0) })
}

func load(content []byte, kind string, notes any, params func(model.Tensors) *nn.Params) (*Network, error) {
	settings := stored{Notes: notes}
	tensors, err := model.Decode(content, kind, &settings)
	if err != nil {
		return nil, err
	}
	vocabulary, err := token.ParseVocabulary(string(tensors[vocabularyName].Data), settings.Config.Cased)
	if err != nil {
		return nil, err
	}
	return build(settings.Config, vocabulary, params(tensors))
}
