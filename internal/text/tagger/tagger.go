// Package tagger is the one network that labels text: whole passages through its heads, and spans through a CRF.
// What the labels mean is its caller's business.
package tagger

import (
	"fmt"
	"slices"

	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/text/token"
)

// Backbones that a network can read with.
const (
	BiLSTM  = "bilstm"
	LSTM    = "lstm"
	Encoder = "encoder"
)

// Design is the [network] table of a recipe.
type Design struct {
	Backbone string `toml:"backbone" json:"backbone"`
	// Pretrained is a folder or a Hugging Face name. It gives an encoder all its weights, and an LSTM its vocabulary and
	// the start of its embeddings.
	Pretrained string `toml:"pretrained" json:"pretrained"`
	// Width, Units and Layers size an LSTM's embeddings, its state in each direction, and its depth.
	Width   int     `toml:"width" json:"width,omitempty"`
	Units   int     `toml:"units" json:"units,omitempty"`
	Layers  int     `toml:"layers" json:"layers,omitempty"`
	Dropout float32 `toml:"dropout" json:"dropout"`
}

// Head is a group of labels for a whole passage.
type Head struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
	// Exclusive heads choose one label. The others judge each label apart.
	Exclusive bool `json:"exclusive,omitempty"`
}

// Config describes a network fully.
type Config struct {
	Design
	Encoder nn.EncoderConfig `json:"encoder,omitzero"`
	Cased   bool             `json:"cased,omitempty"`
	Heads   []Head           `json:"heads,omitempty"`
	// Spans are the labels that spans can take.
	Spans []string `json:"spans,omitempty"`
}

// Network is a tagger with its weights. Inference is safe for concurrent use.
type Network struct {
	Config
	Vocabulary *token.Vocabulary
	Params     *nn.Params

	words, shapes nn.Embedding
	layers        []backbone
	heads, tags   nn.Dense
	crf           nn.CRF
	decoder       *nn.Decoder
}

type backbone interface {
	Forward(p *nn.Pass, x nn.Tensor, lengths []int) nn.Tensor
}

const (
	wordsName     = "embeddings.word_embeddings"
	maxLSTMLayers = 8
	// Output layers are padded to whole tiles of the int8 kernel.
	outputPadding = 64
)

func build(config Config, vocabulary *token.Vocabulary, ps *nn.Params) (*Network, error) {
	n := &Network{Config: config, Vocabulary: vocabulary, Params: ps}
	width := config.Width
	switch config.Backbone {
	case Encoder:
		if config.Encoder.Vocabulary < vocabulary.Size() {
			return nil, fmt.Errorf("the vocabulary has %d pieces and the encoder %d", vocabulary.Size(), config.Encoder.Vocabulary)
		}
		encoder := nn.NewEncoder(ps, config.Encoder)
		n.words, n.layers, width = encoder.Words, []backbone{encoder}, config.Encoder.Width
	case BiLSTM, LSTM:
		n.words = nn.NewEmbedding(ps, wordsName, vocabulary.Size(), width, embeddingDeviation)
		for layer := range min(max(config.Layers, 1), maxLSTMLayers) {
			if name := fmt.Sprint("lstm.", layer); config.Backbone == LSTM {
				n.layers, width = append(n.layers, nn.NewLSTM(ps, name, width, config.Units)), config.Units
			} else {
				n.layers, width = append(n.layers, nn.NewBiLSTM(ps, name, width, config.Units)), 2*config.Units
			}
		}
	default:
		return nil, fmt.Errorf("backbone %q is none of bilstm, lstm and encoder", config.Backbone)
	}
	padded := func(n int) int { return (n + outputPadding - 1) / outputPadding * outputPadding }
	n.shapes = nn.NewEmbedding(ps, "shapes", token.Shapes, n.words.Weight.Cols, 0)
	if len(config.Heads) > 0 {
		n.heads = nn.NewDense(ps, "heads", width, padded(n.Column(len(config.Heads))))
	}
	if len(config.Spans) > 0 {
		n.tags, n.crf = nn.NewDense(ps, "tags", width, padded(n.tagCount())), nn.NewCRF(ps, "tags", n.tagCount())
	}
	if err := ps.Err(); err != nil {
		return nil, err
	}
	n.Refresh()
	return n, nil
}

// Refresh must be called between training and Predict.
func (n *Network) Refresh() {
	if len(n.Spans) > 0 {
		n.decoder = n.crf.Decoder()
	}
}

// Column returns where the logits of the head at an index start.
func (c *Config) Column(head int) int {
	column := 0
	for _, h := range c.Heads[:head] {
		column += len(h.Labels)
	}
	return column
}

// Embed adds a subword's embedding to dst, which must have EmbeddingWidth elements.
func (n *Network) Embed(dst []float32, id int32) { n.words.Weight.AddRow(dst, int(id)) }

// EmbeddingWidth returns the size of a subword's embedding.
func (n *Network) EmbeddingWidth() int { return n.words.Weight.Cols }

// outputs are a batch's results. scores and tags have a row for each token.
type outputs struct {
	logits, scores, tags nn.Tensor
	// firsts holds the row of each passage's first token.
	firsts []int
}

// forward reads passages, none of which may be empty or longer than an encoder's positions allow.
func (n *Network) forward(p *nn.Pass, passages [][]token.Token) outputs {
	size := 0
	for _, passage := range passages {
		size += len(passage) + 2
	}
	ids, shapes := make([]int32, 0, size), make([]int32, 0, size)
	lengths, firsts := make([]int, len(passages)), make([]int, len(passages))
	frame := func(id int32) {
		if n.Backbone == Encoder {
			ids, shapes = append(ids, id), append(shapes, int32(token.Mark))
		}
	}
	for i, passage := range passages {
		before := len(ids)
		frame(n.Vocabulary.Begin)
		firsts[i] = len(ids)
		for _, t := range passage {
			ids, shapes = append(ids, t.ID), append(shapes, int32(t.Shape))
		}
		frame(n.Vocabulary.End)
		lengths[i] = len(ids) - before
	}

	x := n.shapes.AddTo(p, n.words.Forward(p, ids), shapes)
	if n.Backbone != Encoder {
		x = nn.Dropout(p, x, n.Dropout)
	}
	for _, layer := range n.layers {
		x = nn.Dropout(p, layer.Forward(p, x, lengths), n.Dropout)
	}
	out := outputs{firsts: firsts}
	if len(n.Heads) > 0 {
		out.scores = n.heads.Forward(p, x)
		if n.Backbone == LSTM {
			out.logits = nn.Last(p, out.scores, lengths)
		} else {
			out.logits = nn.LogMeanExp(p, out.scores, lengths)
		}
	}
	if len(n.Spans) > 0 {
		out.tags = n.tags.Forward(p, x)
	}
	return out
}

// HasHeads reports whether the network has exactly these heads.
func (c *Config) HasHeads(heads []Head) bool {
	return slices.EqualFunc(c.Heads, heads, func(a, b Head) bool {
		return a.Name == b.Name && a.Exclusive == b.Exclusive && slices.Equal(a.Labels, b.Labels)
	})
}
