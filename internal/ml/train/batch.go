package train

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/wary/wary/internal/ml/nn"
)

// Batches groups examples until each group holds size tokens, after shuffling them in place when rng is not nil.
func Batches[E any](examples []E, tokens func(E) int, size int, rng *rand.Rand) [][]E {
	if rng != nil {
		rng.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	}
	var batches [][]E
	first, held := 0, 0
	for i, example := range examples {
		if held += tokens(example); held >= size || i == len(examples)-1 {
			batches, first, held = append(batches, examples[first:i+1]), i+1, 0
		}
	}
	return batches
}

// cut deals a batch to the shards, so that each has about as many tokens.
func cut[E any](batch []E, tokens func(E) int) (parts [nn.Shards][]E) {
	var sizes [nn.Shards]int
	for _, example := range batch {
		smallest := 0
		for shard, size := range sizes {
			if size < sizes[smallest] {
				smallest = shard
			}
		}
		parts[smallest] = append(parts[smallest], example)
		sizes[smallest] += tokens(example)
	}
	return parts
}

// Each calls visit for 0 to n-1 on all cores, each time with a Pass that is ready for inference.
func Each(n int, visit func(p *nn.Pass, i int)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) {
		wg.Go(func() {
			var p nn.Pass
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				p.Reset()
				visit(&p, i)
			}
		})
	}
	wg.Wait()
}

// MeanLoss returns a task's loss on examples, without dropout. It suits Task.Validate.
func MeanLoss[E any](task Task[E], examples []E) float64 {
	batches := Batches(examples, task.Tokens, 256, nil)
	losses := make([]float64, len(batches))
	Each(len(batches), func(p *nn.Pass, i int) { losses[i] = task.Loss(p, batches[i]) })
	total := 0.0
	for _, loss := range losses {
		total += loss
	}
	return total / float64(max(len(examples), 1))
}
