package tune

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/c-bata/goptuna/tpe"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	randomTrials = 8
	candidates   = 24
	// goodShare of the trials show where to look.
	goodShare = 0.2
)

// suggest is the tree-structured Parzen estimator (Bergstra et al., 2011): of some draws near the good trials, it takes
// the one least like the others. The densities are goptuna's. Its sampler draws on the global generator, which no seed
// controls, so the draws are made here.
func suggest(space Space, trials []Trial, rng *rand.Rand) Settings {
	ranked, good := rank(trials), int(math.Ceil(goodShare*float64(len(trials))))
	settings := make(Settings)
	for _, r := range space {
		if len(trials) < randomTrials {
			settings[r.Name] = r.at(rng.Float64())
			continue
		}
		wanted, others, best := newDensity(r, ranked[:good]), newDensity(r, ranked[good:]), -1.0
		for range candidates {
			place := wanted.draw(rng)
			if ratio := wanted.at(place) / others.at(place); ratio > best {
				settings[r.Name], best = r.at(place), ratio
			}
		}
	}
	return settings
}

// density is a mixture of normals over the places of a range.
type density struct{ *tpe.ParzenEstimator }

func newDensity(r Range, trials []Trial) density {
	places := make([]float64, len(trials))
	for i, trial := range trials {
		places[i] = r.place(trial.Settings[r.Name])
	}
	// The estimator finds neighbours rightly only in sorted input.
	slices.Sort(places)
	return density{tpe.NewParzenEstimator(places, 0, 1, tpe.ParzenEstimatorParams{
		ConsiderPrior: true, ConsiderMagicClip: true, PriorWeight: 1,
		Weights: func(n int) []float64 { return slices.Repeat([]float64{1}, n) },
	})}
}

func (d density) draw(rng *rand.Rand) float64 {
	for {
		i := rng.IntN(len(d.Mus))
		if place := d.Mus[i] + d.Sigmas[i]*rng.NormFloat64(); place >= 0 && place <= 1 {
			return place
		}
	}
}

func (d density) at(place float64) float64 {
	sum := 0.0
	for i, weight := range d.Weights {
		sum += weight * distuv.Normal{Mu: d.Mus[i], Sigma: d.Sigmas[i]}.Prob(place)
	}
	return sum
}
