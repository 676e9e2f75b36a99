package charbert

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/perturb"
)

// Recipe says how to train a model. Its clean text is perturbed afresh in each epoch.
type Recipe struct {
	// Windows is how many windows of text make an epoch.
	Windows  int            `toml:"windows"`
	Model    Shape          `toml:"model"`
	Training train.Settings `toml:"training"`
}

// example is a window of text, before and after it was perturbed.
type example struct{ clean, perturbed []rune }

// Image-based swaps are the hardest to undo, so they get the most practice.
var methods = []perturb.Method{perturb.ICES, perturb.ICES, perturb.ICES, perturb.DCES, perturb.ECES}

// Train learns from the texts that are printable ASCII. One in fifty is held out to choose the best epoch.
func Train(ctx context.Context, recipe Recipe, texts []string, out train.Output) (*Model, error) {
	if recipe.Windows < 1 {
		return nil, errors.New("training needs windows above zero")
	}
	const heldOutOneIn, heldOutWindows = 50, 500
	var learnt, heldOut []rune
	count := 0
	for _, text := range texts {
		text = strings.Join(strings.Fields(text), " ")
		if text == "" || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
			continue
		}
		if count++; count%heldOutOneIn == 2 {
			heldOut = append(heldOut, []rune(text+" ")...)
		} else {
			learnt = append(learnt, []rune(text+" ")...)
		}
	}
	if len(heldOut) == 0 {
		return nil, errors.New("training needs at least two texts in plain ASCII")
	}
	m, err := build(nn.Trainable(nil, recipe.Training.Seed), settings{recipe.Model, alphabet()})
	if err != nil {
		return nil, err
	}
	task := train.Task[example]{
		Params: m.params,
		Epoch:  func(rng *rand.Rand) []example { return draw(learnt, recipe.Windows, recipe.Model.Window, rng) },
		Tokens: func(e example) int { return len(e.clean) },
		Loss:   m.loss,
	}
	validation := draw(heldOut, min(heldOutWindows, recipe.Windows), recipe.Model.Window, rand.New(rand.NewPCG(0, 0)))
	task.Validate = func() float64 { return train.MeanLoss(task, validation) }
	return m, train.Run(ctx, task, recipe.Training, out)
}

// alphabet returns printable ASCII and everything that the perturbers can write.
func alphabet() string {
	set := map[rune]bool{}
	for _, r := range perturb.StandIns() {
		set[r] = true
	}
	for r := range rune(classes) {
		set[firstClass+r] = true
	}
	return string(slices.Sorted(maps.Keys(set)))
}

// draw cuts windows from text at random, and perturbs them at rates from none to nearly half.
func draw(text []rune, count, window int, rng *rand.Rand) []example {
	var perturbers []*perturb.Perturber
	for _, method := range methods {
		for _, probability := range []float64{0.02, 0.1, 0.2, 0.3, 0.45} {
			// The method and the probability are valid.
			p, _ := perturb.New(method, probability, rng.Uint64())
			perturbers = append(perturbers, p)
		}
	}
	examples := make([]example, count)
	for i := range examples {
		start := rng.IntN(len(text))
		clean := text[start:min(start+window, len(text))]
		examples[i] = example{clean, []rune(perturbers[rng.IntN(len(perturbers))].Text(string(clean)))}
	}
	return examples
}

func (m *Model) loss(p *nn.Pass, examples []example) (total float64) {
	windows := make([][]rune, len(examples))
	for i, e := range examples {
		windows[i] = e.perturbed
	}
	logits := m.forward(p, windows)
	var target [classes]float32
	row := 0
	for _, e := range examples {
		for _, r := range e.clean {
			target[r-firstClass] = 1
			total += nn.ChoiceLoss(logits, row, 0, target[:], 1/float32(len(e.clean)))
			target[r-firstClass] = 0
			row++
		}
	}
	return total
}
