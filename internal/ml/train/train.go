// Package train fits any network: AdamW on two shards, early stopping, the best checkpoint, and resuming.
package train

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/wary/wary/internal/ml/nn"
)

// Settings is the [training] table of a recipe.
type Settings struct {
	Seed   uint64  `toml:"seed" json:"seed"`
	Epochs int     `toml:"epochs" json:"epochs"`
	Rate   float32 `toml:"rate" json:"rate"`
	// Decay is AdamW's weight decay, which spares biases and gains.
	Decay float32 `toml:"decay" json:"decay"`
	// Patience is how many epochs may pass without a better validation loss. Zero never stops early.
	Patience int `toml:"patience" json:"patience"`
	// BatchTokens is the size of a batch, for Batches.
	BatchTokens int `toml:"batch_tokens" json:"batch_tokens"`
}

// Task is something to learn from examples of type E.
type Task[E any] struct {
	Params *nn.Params
	// Epoch returns one epoch's examples, drawing only on rng for sampling and augmentation.
	Epoch func(rng *rand.Rand) []E
	// Tokens returns an example's size.
	Tokens func(E) int
	// Loss runs the network and returns the examples' summed loss. It is called concurrently.
	Loss func(p *nn.Pass, examples []E) float64
	// Validate returns a loss on held-out data. Nil keeps the last epoch.
	Validate func() float64
}

// Output says where a run reports and keeps its state.
type Output struct {
	// Checkpoint is a file to resume from and save to. It is removed when the run ends. Empty saves nothing.
	Checkpoint string
	// Identity describes the recipe and data. A checkpoint of another identity is refused.
	Identity string
	// Progress gets a bar and a line an epoch. Nil is silent.
	Progress io.Writer
}

const checkpointInterval = 2 * time.Minute

// Run trains until the epochs or the patience run out, and leaves the best weights in task.Params. When ctx ends, it
// saves a checkpoint, from which a second call reaches the same weights as an unbroken run.
func Run[E any](ctx context.Context, task Task[E], settings Settings, out Output) error {
	if settings.Epochs < 1 || !(settings.Rate > 0) || settings.BatchTokens < 1 {
		return errors.New("training needs epochs, rate and batch_tokens above zero")
	}
	if out.Progress == nil {
		out.Progress = io.Discard
	}
	r := &run[E]{task: task, settings: settings, out: out, saved: time.Now(), optimizer: newAdam(task.Params, settings.Decay)}
	r.state = state{Identity: fmt.Sprint(out.Identity, settings), BestLoss: math.MaxFloat64}
	if err := r.resume(); err != nil {
		return err
	}
	for r.Epoch < settings.Epochs && (settings.Patience == 0 || r.Epoch-r.BestEpoch < settings.Patience) {
		if err := r.epoch(ctx); err != nil {
			return err
		}
	}
	if r.best != nil {
		if err := task.Params.Restore(r.best); err != nil {
			return err
		}
	}
	return r.removeCheckpoint()
}

func (r *run[E]) epoch(ctx context.Context) error {
	rng := rand.New(rand.NewPCG(r.settings.Seed, uint64(r.Epoch)))
	batches := Batches(r.task.Epoch(rng), r.task.Tokens, r.settings.BatchTokens, rng)
	if len(batches) == 0 {
		return errors.New("there is nothing to train on")
	}
	title := fmt.Sprintf("epoch %d/%d", r.Epoch+1, r.settings.Epochs)
	bar := progressbar.NewOptions(len(batches), progressbar.OptionSetWriter(r.out.Progress), progressbar.OptionSetDescription(title),
		progressbar.OptionThrottle(time.Second), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish())
	for r.Batch < len(batches) {
		if ctx.Err() != nil || time.Since(r.saved) > checkpointInterval {
			if err := errors.Join(r.save(), ctx.Err()); err != nil {
				return err
			}
		}
		done := (float64(r.Epoch) + float64(r.Batch+1)/float64(len(batches)+1)) / float64(r.settings.Epochs)
		loss := r.step(batches[r.Batch], done)
		if math.IsNaN(loss) || math.IsInf(loss, 0) {
			return errors.New("training diverged: lower the rate")
		}
		r.Loss += loss / float64(len(batches))
		r.Batch++
		_ = bar.Set(r.Batch)
	}

	report := fmt.Sprintf("%s: training loss %.4f", title, r.Loss)
	r.Epoch, r.Batch, r.Loss = r.Epoch+1, 0, 0
	if r.task.Validate == nil {
		r.BestEpoch = r.Epoch
	} else {
		loss := r.task.Validate()
		report += fmt.Sprintf(", validation loss %.4f", loss)
		if loss < r.BestLoss {
			r.BestLoss, r.BestEpoch, r.best = loss, r.Epoch, r.task.Params.Tensors()
		}
	}
	_, err := fmt.Fprintln(r.out.Progress, report)
	return err
}

// step learns from one batch and returns its mean loss. done is the share of the run that has passed.
func (r *run[E]) step(batch []E, done float64) float64 {
	var losses [nn.Shards]float64
	var wg sync.WaitGroup
	for shard, part := range cut(batch, r.task.Tokens) {
		if len(part) == 0 {
			continue
		}
		wg.Go(func() {
			p := &r.passes[shard]
			p.Train(shard, rand.New(rand.NewPCG(r.settings.Seed+1, uint64(r.Step*nn.Shards+shard))))
			losses[shard] = r.task.Loss(p, part)
			p.Backward()
		})
	}
	wg.Wait()

	// The rate rises over the first few percent, then falls to nothing.
	const warmUp = 0.06
	r.Step++
	r.optimizer.step(r.Step, r.settings.Rate*float32(min(done/warmUp, (1-done)/(1-warmUp))), len(batch))
	total := 0.0
	for _, loss := range losses {
		total += loss
	}
	return total / float64(len(batch))
}
