package train

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/wary/wary/internal/ml/model"
	"github.com/wary/wary/internal/ml/nn"
)

const (
	checkpointKind = "checkpoint"
	bestPrefix     = "best/"
)

// state is how far a run has come. Randomness is derived from it, so none needs saving.
type state struct {
	Identity           string
	Epoch, Batch, Step int
	Loss, BestLoss     float64
	BestEpoch          int
}

type run[E any] struct {
	state
	task      Task[E]
	settings  Settings
	out       Output
	optimizer *adam
	best      model.Tensors
	passes    [nn.Shards]nn.Pass
	saved     time.Time
}

func (r *run[E]) save() error {
	r.saved = time.Now()
	if r.out.Checkpoint == "" {
		return nil
	}
	tensors := r.task.Params.Tensors()
	for name, tensor := range r.best {
		tensors[bestPrefix+name] = tensor
	}
	for _, s := range r.optimizer.slots {
		tensors["mean/"+s.Name] = model.FloatTensor(s.mean, len(s.mean))
		tensors["square/"+s.Name] = model.FloatTensor(s.square, len(s.square))
	}
	return model.Save(r.out.Checkpoint, checkpointKind, r.state, tensors)
}

func (r *run[E]) resume() error {
	content, err := os.ReadFile(r.out.Checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = r.restore(content)
	}
	if err != nil {
		return fmt.Errorf("%s: %w\nhint: remove it to start again", r.out.Checkpoint, err)
	}
	_, err = fmt.Fprintf(r.out.Progress, "resuming epoch %d at batch %d\n", r.Epoch+1, r.Batch+1)
	return err
}

func (r *run[E]) restore(content []byte) error {
	identity := r.Identity
	tensors, err := model.Decode(content, checkpointKind, &r.state)
	if err != nil {
		return err
	}
	if r.Identity != identity {
		return errors.New("the checkpoint belongs to another recipe or other data")
	}
	for name, tensor := range tensors {
		if name, isBest := strings.CutPrefix(name, bestPrefix); isBest {
			if r.best == nil {
				r.best = make(model.Tensors)
			}
			r.best[name] = tensor
		}
	}
	for _, s := range r.optimizer.slots {
		copy(s.mean, tensors["mean/"+s.Name].Floats())
		copy(s.square, tensors["square/"+s.Name].Floats())
	}
	return r.task.Params.Restore(tensors)
}

func (r *run[E]) removeCheckpoint() error {
	if err := os.Remove(r.out.Checkpoint); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
