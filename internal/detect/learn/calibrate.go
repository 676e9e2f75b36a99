package learn

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/metric"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/tagger"
)

const (
	// calibrationRows bounds each source and label, so that none sets the threshold alone.
	calibrationRows = 250
	// gateRows bounds each source of ordinary chat.
	gateRows = 1000
	// foreignCost is the least that a text in another language is discounted, in log-odds.
	foreignCost = 1.5
)

// sample is a development message's raw terms.
type sample struct {
	terms  map[string]float64
	signs  float64
	attack bool
}

func (s sample) logit(c analyze.Calibration) float64 {
	logit := c.Bias + s.signs
	for _, code := range termCodes {
		logit += s.terms[code] * c.Weights[code]
	}
	return logit
}

var termCodes = slices.Sorted(maps.Keys(analyze.UnitCalibration().Weights))

// calibrate fits the terms' weights by logistic regression, then sets the bias so that the target share of benign
// development rows reaches the attack threshold.
func calibrate(network *tagger.Network, sets []dataset, targets Targets) (analyze.Calibration, error) {
	var mixed, chat []labelled.Record
	for _, set := range sets {
		mixed = append(mixed, firstRows(set.dev, labelled.Attack, min(calibrationRows, set.Attack))...)
		mixed = append(mixed, firstRows(set.dev, labelled.Benign, min(calibrationRows, set.Benign))...)
		if set.Chat {
			chat = append(chat, firstRows(set.dev, labelled.Benign, gateRows)...)
		}
	}
	samples, err := rawTerms(network, mixed)
	if err != nil {
		return analyze.Calibration{}, err
	}
	c := fit(samples)
	scores := score(samples, c)
	if len(scores.Positive) == 0 || len(scores.Negative) == 0 {
		return c, errors.New("calibration needs both attack and benign messages among the development rows")
	}
	c.Bias += judge.Logit(judge.DefaultAttack) - scores.Threshold(targets.FalseAlarms) - 1e-6

	// Whatever would be shown to a person goes deep.
	c.Gate = judge.Logit(judge.DefaultSuspicious)
	if len(chat) > 0 && targets.DeepShare > 0 {
		if samples, err = rawTerms(network, chat); err != nil {
			return c, err
		}
		c.Gate = min(c.Gate, score(samples, c).Threshold(targets.DeepShare))
	}
	return c, nil
}

func firstRows(records []labelled.Record, label string, most int) []labelled.Record {
	var rows []labelled.Record
	for _, r := range records {
		if r.Label == label && r.Text != "" && len(rows) < most {
			rows = append(rows, r)
		}
	}
	return rows
}

func rawTerms(network *tagger.Network, records []labelled.Record) ([]sample, error) {
	model, err := analyze.NewModel(network, analyze.UnitCalibration())
	if err != nil {
		return nil, err
	}
	analyzer, err := analyze.New(model, nil, analyze.Fast)
	if err != nil {
		return nil, err
	}
	samples, errs := make([]sample, len(records)), make([]error, len(records))
	train.Each(len(records), func(_ *nn.Pass, i int) {
		r := &records[i]
		var findings []analyze.Findings
		if findings, errs[i] = analyzer.Analyze([]message.Message{{Text: r.Text, Subject: r.Subject, Quoted: r.Quoted}}); errs[i] != nil {
			return
		}
		samples[i] = sample{make(map[string]float64), findings[0].Signs(), r.Label == labelled.Attack}
		for _, term := range findings[0].Terms {
			samples[i].terms[term.Code] = term.Weight
		}
	})
	return samples, errors.Join(errs...)
}

func score(samples []sample, c analyze.Calibration) metric.Scores {
	var attacks, benign []float64
	for _, s := range samples {
		if s.attack {
			attacks = append(attacks, s.logit(c))
		} else {
			benign = append(benign, s.logit(c))
		}
	}
	return metric.NewScores(attacks, benign)
}

// fit is coordinate-wise Newton descent with a ridge. Each weight keeps the sign that its evidence sentence implies.
func fit(samples []sample) analyze.Calibration {
	const sweeps, ridge = 60, 10
	c := analyze.Calibration{Weights: make(map[string]float64)}
	logits := make([]float64, len(samples))
	for i, s := range samples {
		logits[i] = s.signs
	}
	descend := func(weight, low, high, penalty float64, value func(sample) float64) float64 {
		slope, curve := penalty*weight, penalty+1e-6
		for i, s := range samples {
			x, p := value(s), nn.Sigmoid(logits[i])
			curve += x * x * max(p*(1-p), 0.02)
			if s.attack {
				p--
			}
			slope += x * p
		}
		next := min(max(weight-slope/curve, low), high)
		for i, s := range samples {
			logits[i] += (next - weight) * value(s)
		}
		return next
	}
	for range sweeps {
		c.Bias = descend(c.Bias, math.Inf(-1), math.Inf(1), 0, func(sample) float64 { return 1 })
		for _, code := range termCodes {
			low, high := 0.0, math.Inf(1)
			switch code {
			case analyze.CodeReported:
				low, high = math.Inf(-1), 0
			case analyze.CodeLanguage:
				low, high = math.Inf(-1), -foreignCost
			}
			c.Weights[code] = descend(c.Weights[code], low, high, ridge, func(s sample) float64 { return s.terms[code] })
		}
	}
	return c
}
