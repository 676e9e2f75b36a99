package nn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/ml/model"
)

const (
	scaleSuffix = ".scale"
	// Smaller matrices gain nothing from int8.
	smallestQuantized = 4096
	// largestParam bounds what a hostile model file can make us allocate.
	largestParam = 1 << 28
)

// Params makes and lists a network's weights. Layers take it in their constructors; check Err once they are built.
type Params struct {
	All []*Param

	stored model.Tensors
	rng    *rand.Rand
	err    error
}

// Stored returns weights for inference, all of which must be in tensors. Int8 weights stay int8.
func Stored(tensors model.Tensors) *Params { return &Params{stored: tensors} }

// Trainable returns float32 weights, taken from start where it has them and drawn from the seed elsewhere.
func Trainable(start model.Tensors, seed uint64) *Params {
	return &Params{stored: start, rng: rand.New(rand.NewPCG(seed, 0))}
}

// Err returns the first mismatch between the layers and the stored tensors.
func (ps *Params) Err() error { return ps.err }

// SetPace sets the learning rate's multiplier for every weight whose name starts with prefix.
func (ps *Params) SetPace(prefix string, pace float32) {
	for _, w := range ps.All {
		if strings.HasPrefix(w.Name, prefix) {
			w.Pace = pace
		}
	}
}

// Tensors returns a copy of trainable weights.
func (ps *Params) Tensors() model.Tensors {
	tensors := make(model.Tensors)
	for _, w := range ps.All {
		tensors[w.Name] = model.FloatTensor(w.Data, w.Rows, w.Cols)
	}
	return tensors
}

// QuantizedTensors is Tensors with the large matrices in int8.
func (ps *Params) QuantizedTensors() model.Tensors {
	tensors := ps.Tensors()
	for _, w := range ps.All {
		if w.Rows > 1 && len(w.Data) >= smallestQuantized && !strings.HasSuffix(w.Name, transitionsSuffix) {
			var q kernel.Quantized
			q.Set(w.matrix())
			tensors[w.Name] = model.Int8Tensor(q.Values, w.Rows, w.Cols)
			tensors[w.Name+scaleSuffix] = model.FloatTensor(q.Scales, w.Rows)
		}
	}
	return tensors
}

// Restore sets trainable weights to a copy that Tensors made.
func (ps *Params) Restore(tensors model.Tensors) error {
	for _, w := range ps.All {
		values := tensors[w.Name].Floats()
		if len(values) != len(w.Data) {
			return fmt.Errorf("weights %q do not fit this network", w.Name)
		}
		copy(w.Data, values)
		w.Changed()
	}
	return nil
}

// add makes a matrix. A new one is normal around mean.
func (ps *Params) add(name string, rows, cols int, mean, deviation float64) *Param {
	w := &Param{Name: name, Rows: rows, Cols: cols, Pace: 1}
	ps.All = append(ps.All, w)
	tensor, found := ps.stored[name]
	switch {
	case ps.err != nil:
	case rows < 1 || cols < 1 || float64(rows)*float64(cols) > largestParam:
		ps.err = fmt.Errorf("weights %q cannot be %d by %d", name, rows, cols)
	case found:
		ps.err = ps.load(w, tensor)
	case ps.rng == nil:
		ps.err = fmt.Errorf("the model lacks weights %q", name)
	default:
		w.Data = make([]float32, rows*cols)
		for i := range w.Data {
			w.Data[i] = float32(mean + deviation*ps.rng.NormFloat64())
		}
	}
	return w
}

func (ps *Params) load(w *Param, tensor model.Tensor) error {
	size, scales := w.Rows*w.Cols, ps.stored[w.Name+scaleSuffix].Floats()
	fits := len(tensor.Shape) > 0 && tensor.Shape[len(tensor.Shape)-1] == w.Cols
	switch {
	case fits && tensor.Type == model.Float32 && len(tensor.Data) == 4*size:
		w.Data = tensor.Floats()
	case fits && tensor.Type == model.Int8 && len(tensor.Data) == size && len(scales) == w.Rows && w.Rows > 1:
		w.quantized = &kernel.Quantized{Values: tensor.Int8s(), Scales: scales, Cols: w.Cols}
	default:
		return fmt.Errorf("weights %q are %s %v where the network needs F32 or I8 [%d %d]", w.Name, tensor.Type, tensor.Shape, w.Rows, w.Cols)
	}
	if w.quantized != nil && ps.rng != nil {
		w.Data = make([]float32, size)
		for row := range w.Rows {
			w.AddRow(w.matrix().Row(row), row)
		}
		w.quantized = nil
	}
	return nil
}

func glorot(inputs, outputs int) float64 { return math.Sqrt(2 / float64(inputs+outputs)) }
