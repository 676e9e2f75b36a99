// Package tune searches a recipe's settings for the lowest cross-validated loss.
package tune

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/wary/wary/internal/ml/train"
)

// Problem is how recipes of type R are scored.
type Problem[R any] struct {
	Space Space
	// Data is what is learnt from. Its JSON tells one search from another.
	Data any
	// Loss trains without a fold's rows and returns the loss on them.
	Loss func(context.Context, R, Fold) (float64, error)
}

// Options steer a search.
type Options struct {
	// Recipe is the file to vary, and Out the JSON file of the trials.
	Recipe, Out   string
	Trials, Folds int
	Seed          uint64
	Progress      io.Writer
}

// Trial is one choice of settings. It has a loss for each fold and their mean, or else an error.
type Trial struct {
	Settings Settings  `json:"settings"`
	Losses   []float64 `json:"losses,omitempty"`
	Loss     float64   `json:"loss,omitempty"`
	Error    string    `json:"error,omitempty"`
}

// String returns the trial as one line.
func (t Trial) String() string {
	return cmp.Or(t.Error, fmt.Sprintf("loss %.4f", t.Loss)) + " with " + strings.Join(t.Settings.Lines(), ", ")
}

// rank returns the trials from the best to the failed.
func rank(trials []Trial) []Trial {
	return slices.SortedStableFunc(slices.Values(trials), func(a, b Trial) int {
		return cmp.Or(cmp.Compare(a.Error, b.Error), cmp.Compare(a.Loss, b.Loss))
	})
}

// study is the file of trials. Each trial's randomness comes from its number, so none needs saving.
type study struct {
	Identity string  `json:"identity"`
	Trials   []Trial `json:"trials"`
}

// Search runs the trials that the file lacks, saves each, and returns the best. A resumed search makes the same trials
// as an unbroken one.
func Search[R any](ctx context.Context, problem Problem[R], o Options) (Trial, error) {
	if o.Trials < 1 || o.Folds < 2 {
		return Trial{}, errors.New("a search needs at least one trial and two folds")
	}
	space, err := typed[R](problem.Space)
	if err != nil {
		return Trial{}, fmt.Errorf("%s: %w", o.Recipe, err)
	}
	var recipe R
	hash := sha256.New()
	if err := errors.Join(train.ReadTOML(o.Recipe, &recipe), json.NewEncoder(hash).Encode([]any{&recipe, problem.Data, o.Folds, o.Seed})); err != nil {
		return Trial{}, err
	}
	s, err := open(o.Out, fmt.Sprintf("%x", hash.Sum(nil)))
	if err != nil {
		return Trial{}, fmt.Errorf("%s: %w\nhint: remove it to start again, or name another with --out", o.Out, err)
	}
	if len(s.Trials) > 0 {
		fmt.Fprintf(o.Progress, "resuming after trial %d\n", len(s.Trials))
	}
	for len(s.Trials) < o.Trials {
		trial := Trial{Settings: suggest(space, s.Trials, rand.New(rand.NewPCG(o.Seed, uint64(len(s.Trials)))))}
		if trial.Losses, err = problem.losses(ctx, recipe, trial.Settings, o); err == nil {
			trial.Loss = stat.Mean(trial.Losses, nil)
		} else {
			// Once a trial has worked, a failure is the settings' fault.
			if len(s.Trials) == 0 || ctx.Err() != nil {
				return Trial{}, fmt.Errorf("with %s: %w", strings.Join(trial.Settings.Lines(), ", "), err)
			}
			trial.Error = err.Error()
		}
		s.Trials = append(s.Trials, trial)
		fmt.Fprintf(o.Progress, "trial %d/%d: %s\n", len(s.Trials), o.Trials, trial)
		if err := s.save(o.Out); err != nil {
			return Trial{}, err
		}
	}
	return rank(s.Trials)[0], nil
}

// losses may share the recipe's maps between trials, since each trial sets the same keys.
func (p Problem[R]) losses(ctx context.Context, recipe R, settings Settings, o Options) ([]float64, error) {
	if err := settings.apply(&recipe); err != nil {
		return nil, err
	}
	losses := make([]float64, o.Folds)
	for i := range losses {
		var err error
		if losses[i], err = p.Loss(ctx, recipe, Fold{i, o.Folds, o.Seed}); err != nil {
			return nil, err
		}
		if math.IsNaN(losses[i]) || math.IsInf(losses[i], 0) {
			return nil, errors.New("the loss is not finite")
		}
	}
	return losses, nil
}

// open reads a study or starts one. Its folder is made here, before a bad path can cost a trial.
func open(path, identity string) (study, error) {
	var s study
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return study{Identity: identity}, os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = json.Unmarshal(content, &s)
	}
	if err == nil && s.Identity != identity {
		err = errors.New("the trials belong to another recipe, seed, number of folds or data")
	}
	return s, err
}

// save leaves the earlier file whole if the process dies.
func (s study) save(path string) error {
	content, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".partial", append(content, '\n'), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".partial", path)
}
