package nn

import (
	"errors"
	"fmt"
)

// EncoderConfig sizes a transformer. Its JSON names are those of a BERT config.json.
type EncoderConfig struct {
	Vocabulary int     `json:"vocab_size"`
	Positions  int     `json:"max_position_embeddings"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Layers     int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	Epsilon    float32 `json:"layer_norm_eps"`
	Dropout    float32 `json:"hidden_dropout_prob"`
}

const maxLayers = 48

// Encoder is a BERT transformer. Its weights have BERT's names, so a pretrained file loads as it is.
type Encoder struct {
	Words               Embedding
	positions, segments Embedding
	norm                LayerNorm
	blocks              []block
	dropout             float32
}

type block struct {
	attention                attention
	mix, expand, contract    Dense
	attentionNorm, finalNorm LayerNorm
}

// NewEncoder adds a transformer to ps.
func NewEncoder(ps *Params, c EncoderConfig) *Encoder {
	if c.Heads < 1 || c.Width%c.Heads != 0 || c.Layers > maxLayers {
		ps.err = errors.Join(ps.err, fmt.Errorf("no encoder has %d layers of width %d with %d heads", c.Layers, c.Width, c.Heads))
		c.Layers = 0
	}
	e := &Encoder{
		Words:     NewEmbedding(ps, "embeddings.word_embeddings", c.Vocabulary, c.Width, 0.02),
		positions: NewEmbedding(ps, "embeddings.position_embeddings", c.Positions, c.Width, 0.02),
		segments:  NewEmbedding(ps, "embeddings.token_type_embeddings", 2, c.Width, 0),
		norm:      NewLayerNorm(ps, "embeddings.LayerNorm", c.Width, c.Epsilon),
		dropout:   c.Dropout,
	}
	for layer := range c.Layers {
		name := LayerName(layer)
		e.blocks = append(e.blocks, block{
			attention:     newAttention(ps, name+"attention.self", c.Width, c.Heads),
			mix:           NewDense(ps, name+"attention.output.dense", c.Width, c.Width),
			attentionNorm: NewLayerNorm(ps, name+"attention.output.LayerNorm", c.Width, c.Epsilon),
			expand:        NewDense(ps, name+"intermediate.dense", c.Width, c.Inner),
			contract:      NewDense(ps, name+"output.dense", c.Inner, c.Width),
			finalNorm:     NewLayerNorm(ps, name+"output.LayerNorm", c.Width, c.Epsilon),
		})
	}
	return e
}

// LayerName is the prefix of the weights of one transformer layer, counted from 0.
func LayerName(layer int) string { return fmt.Sprintf("encoder.layer.%d.", layer) }

// Forward encodes x, which Words.Forward made and which is overwritten. No sequence may be longer than Positions.
func (e *Encoder) Forward(p *Pass, x Tensor, lengths []int) Tensor {
	positions := make([]int32, 0, x.Rows)
	for _, length := range lengths {
		for position := range int32(length) {
			positions = append(positions, position)
		}
	}
	e.segments.AddTo(p, e.positions.AddTo(p, x, positions), make([]int32, x.Rows))
	x = Dropout(p, e.norm.Forward(p, x), e.dropout)
	for _, b := range e.blocks {
		x = p.overwrite(x, func() Tensor { return b.attend(p, x, lengths, e.dropout) })
		x = p.overwrite(x, func() Tensor { return b.feed(p, x, e.dropout) })
	}
	return x
}

func (b block) attend(p *Pass, x Tensor, lengths []int, dropout float32) Tensor {
	mixed := Dropout(p, b.mix.Forward(p, b.attention.forward(p, x, lengths)), dropout)
	return b.attentionNorm.Forward(p, addResidual(p, mixed, x))
}

func (b block) feed(p *Pass, x Tensor, dropout float32) Tensor {
	fed := Dropout(p, b.contract.Forward(p, GELU(p, b.expand.Forward(p, x))), dropout)
	return b.finalNorm.Forward(p, addResidual(p, fed, x))
}
