// Package charbert is a small transformer that reads text a character at a time and says which ASCII character each one
// stands for, in the manner of the Character BERT restorer of the BitAbuse paper.
package charbert

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"unicode"

	"github.com/wary/wary/internal/ml/model"
	"github.com/wary/wary/internal/ml/nn"
	builtin "github.com/wary/wary/models/restore"
)

// Kind names this model in recipes and model files.
const Kind = "restore"

const (
	// The classes are the printable ASCII characters.
	firstClass, classes = ' ', '~' - ' ' + 1
	// Ids 0 and 1 are an unknown character and the space beyond the window's edge.
	edge, reservedIDs = 1, 2
)

// neighbours are the offsets whose characters are added to each one's vector. They do the work of Character BERT's
// convolutions, and spare a short training from having to discover what is next to what.
var neighbours = [...]int{-2, -1, 1, 2}

// Shape is the [model] table of a recipe.
type Shape struct {
	Window int `toml:"window" json:"window"`
	Width  int `toml:"width" json:"width"`
	Inner  int `toml:"inner" json:"inner"`
	Layers int `toml:"layers" json:"layers"`
	Heads  int `toml:"heads" json:"heads"`
}

func (s Shape) check() error {
	const smallestWindow, largest = 8, 4096
	if sizes := []int{s.Window, s.Width, s.Inner, s.Layers, s.Heads}; slices.Min(sizes) < 1 || slices.Max(sizes) > largest || s.Window < smallestWindow {
		return fmt.Errorf("window, width, inner, layers and heads must be from 1 to %d, and window at least %d", largest, smallestWindow)
	}
	return nil
}

// settings are stored beside the weights.
type settings struct {
	Shape
	// Alphabet holds the known characters in order.
	Alphabet string `json:"alphabet"`
}

// Model restores text one character for one. It is safe for concurrent use.
type Model struct {
	settings settings
	alphabet []rune
	params   *nn.Params
	encoder  *nn.Encoder
	beside   [len(neighbours)]nn.Embedding
	head     nn.Dense
}

func build(ps *nn.Params, s settings) (*Model, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	m := &Model{settings: s, alphabet: []rune(s.Alphabet), params: ps}
	size := len(m.alphabet) + reservedIDs
	m.encoder = nn.NewEncoder(ps, nn.EncoderConfig{
		Vocabulary: size, Positions: s.Window, Width: s.Width, Inner: s.Inner, Layers: s.Layers, Heads: s.Heads, Epsilon: 1e-5,
	})
	for i, offset := range neighbours {
		m.beside[i] = nn.NewEmbedding(ps, fmt.Sprintf("embeddings.neighbour%+d", offset), size, s.Width, 0.01)
	}
	m.head = nn.NewDense(ps, "head", s.Width, classes)
	return m, ps.Err()
}

// Load reads a model file, or the built-in model when path is empty.
func Load(path string) (*Model, error) {
	content := builtin.Weights
	if path != "" {
		var err error
		if content, err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	var s settings
	tensors, err := model.Decode(content, Kind, &s)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s is not a restore model", path), err)
	}
	return build(nn.Stored(tensors), s)
}

// Save writes a trained model, with its large matrices in int8.
func (m *Model) Save(path string) error {
	return model.Save(path, Kind, m.settings, m.params.QuantizedTensors())
}

func (m *Model) id(r rune) int32 {
	if place, known := slices.BinarySearch(m.alphabet, r); known {
		return int32(place + reservedIDs)
	}
	return 0
}

// forward returns the classes' logits for each character of each window.
func (m *Model) forward(p *nn.Pass, windows [][]rune) nn.Tensor {
	var ids []int32
	var shifted [len(neighbours)][]int32
	var lengths []int
	for _, window := range windows {
		start := len(ids)
		for _, r := range window {
			ids = append(ids, m.id(r))
		}
		for i, offset := range neighbours {
			for at := start + offset; at < len(ids)+offset; at++ {
				id := int32(edge)
				if start <= at && at < len(ids) {
					id = ids[at]
				}
				shifted[i] = append(shifted[i], id)
			}
		}
		lengths = append(lengths, len(window))
	}
	x := m.encoder.Words.Forward(p, ids)
	for i, embedding := range m.beside {
		x = embedding.AddTo(p, x, shifted[i])
	}
	return m.head.Forward(p, m.encoder.Forward(p, x, lengths))
}

// Text returns the model's reading of s. White space and characters that it has never seen are kept.
func (m *Model) Text(s string) string {
	given := []rune(s)
	read := slices.Clone(given)
	// Windows overlap, so that each character has context on both sides.
	margin := m.settings.Window / 6
	stride := m.settings.Window - 2*margin
	var p nn.Pass
	for start := 0; start < len(given); start += stride {
		from := max(start-margin, 0)
		p.Reset()
		logits := m.forward(&p, [][]rune{given[from:min(from+m.settings.Window, len(given))]})
		for at := start; at < min(start+stride, len(given)); at++ {
			row := logits.Row(at - from)
			if best := firstClass + rune(slices.Index(row, slices.Max(row))); best > ' ' && m.id(given[at]) != 0 && !unicode.IsSpace(given[at]) {
				read[at] = best
			}
		}
	}
	return string(read)
}
