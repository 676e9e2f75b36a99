package corpus

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ml/metric"
	"github.com/wary/wary/internal/ml/nn"
)

const (
	folds       = 5
	topFeatures = 8
)

// Finding says how well one view of the text tells attacks from benign records in scenarios that it has not seen.
type Finding struct {
	View string          `json:"view"`
	Rows int             `json:"rows"`
	AUC  metric.Estimate `json:"auc"`
	// Attack and Benign are the features that point most strongly each way.
	Attack []Feature `json:"attack"`
	Benign []Feature `json:"benign"`
}

// Feature is something that a text can have, with its weight and the share of each side's rows that have it.
type Feature struct {
	Name     string  `json:"name"`
	Weight   float64 `json:"weight"`
	InAttack float64 `json:"in_attack"`
	InBenign float64 `json:"in_benign"`
}

type example struct {
	features []int
	attack   bool
	fold     int
}

// Audit fits a logistic regression to each view, with cross-validation that keeps groups whole. Of a dialogue it reads
// the outsider's turns.
func Audit(records []labelled.Record) ([]Finding, error) {
	records = slices.DeleteFunc(slices.Clone(records), func(r labelled.Record) bool { return r.Label != labelled.Attack && r.Label != labelled.Benign })
	all, foldOf := shuffledGroups(records, 1), make([]int, len(records))
	d := newDealer(slices.Repeat([]float64{1.0 / folds}, folds)...)
	for _, rows := range all {
		fold := d.neediest(records, rows)
		d.give(records, rows, fold)
		for _, row := range rows {
			foldOf[row] = fold
		}
	}
	traits := make([]traits, len(records))
	for i, r := range records {
		r.Turns = slices.DeleteFunc(slices.Clone(r.Turns), func(t labelled.Turn) bool { return t.Role != labelled.Outsider })
		traits[i] = traitsOf(wholeText(&r))
	}
	var findings []Finding
	for _, view := range views {
		var examples []example
		var names []string
		numbers := map[string]int{}
		for i, t := range traits {
			if view.linkedOnly && len(t.links) == 0 {
				continue
			}
			e := example{attack: records[i].Label == labelled.Attack, fold: foldOf[i]}
			for _, name := range view.features(t) {
				if _, met := numbers[name]; !met {
					numbers[name], names = len(names), append(names, name)
				}
				e.features = append(e.features, numbers[name])
			}
			slices.Sort(e.features)
			e.features = slices.Compact(e.features)
			examples = append(examples, e)
		}
		if finding, enough := crossValidate(examples, names); enough {
			finding.View = view.name
			findings = append(findings, finding)
		}
	}
	if len(findings) == 0 {
		return nil, fmt.Errorf("an audit needs attacks and benign records in at least %d scenarios or conversations each", folds)
	}
	return findings, nil
}

func crossValidate(examples []example, names []string) (_ Finding, enough bool) {
	scores, weights := map[bool][]float64{}, make([]float64, len(names))
	for fold := range folds {
		learnt := fit(slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.fold == fold }), len(names))
		before := [2]int{len(scores[true]), len(scores[false])}
		for _, e := range examples {
			if e.fold == fold {
				scores[e.attack] = append(scores[e.attack], learnt.score(e))
			}
		}
		if len(scores[true]) == before[0] || len(scores[false]) == before[1] {
			return Finding{}, false
		}
		for i := range weights {
			weights[i] += learnt[i] / folds
		}
	}
	features := make([]Feature, len(names))
	for i, name := range names {
		features[i] = Feature{Name: name, Weight: weights[i]}
	}
	for _, e := range examples {
		for _, i := range e.features {
			if e.attack {
				features[i].InAttack += 1 / float64(len(scores[true]))
			} else {
				features[i].InBenign += 1 / float64(len(scores[false]))
			}
		}
	}
	return Finding{
		Rows: len(examples), AUC: metric.NewScores(scores[true], scores[false]).AUC(), Attack: strongest(features, 1), Benign: strongest(features, -1),
	}, true
}

// strongest ranks features by how far they move the two sides' scores apart, so that a rare one does not lead.
func strongest(features []Feature, sign float64) []Feature {
	effects, byName := map[string]float64{}, map[string]Feature{}
	for _, f := range features {
		if sign*f.Weight > 0 && sign*(f.InAttack-f.InBenign) > 0 {
			effects[f.Name], byName[f.Name] = f.Weight*(f.InAttack-f.InBenign), f
		}
	}
	top := []Feature{}
	for _, bar := range ranked(effects, topFeatures) {
		top = append(top, byName[bar.Name])
	}
	return top
}

// regression holds a weight for each feature, and then the bias.
type regression []float64

func (r regression) score(e example) float64 {
	sum := r[len(r)-1]
	for _, i := range e.features {
		sum += r[i]
	}
	return sum
}

// fit runs AdaGrad for a few passes, which also keeps the weights small. The two sides weigh the same, or else each
// fold's bias would carry news of the labels held out from it.
func fit(examples []example, size int) regression {
	const passes, rate = 8, 0.1
	weights, squares := make(regression, size+1), slices.Repeat([]float64{1}, size+1)
	sides, dice := map[bool]float64{}, rand.New(rand.NewPCG(1, 1))
	for _, e := range examples {
		sides[e.attack] += 2 / float64(len(examples))
	}
	for range passes {
		dice.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		for _, e := range examples {
			gradient := nn.Sigmoid(weights.score(e))
			if e.attack {
				gradient--
			}
			gradient /= sides[e.attack]
			step := func(i int) {
				squares[i] += gradient * gradient
				weights[i] -= rate * gradient / math.Sqrt(squares[i])
			}
			step(size)
			for _, i := range e.features {
				step(i)
			}
		}
	}
	return weights
}
