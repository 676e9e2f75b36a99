package evaluate

import (
	"maps"
	"slices"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/metric"
)

// Detection is how well one source's attacks are told from benign rows. A figure is absent when it has no rows.
type Detection struct {
	Source      string           `json:"source"`
	Attacks     int              `json:"attacks"`
	Benign      int              `json:"benign"`
	Caught      *metric.Estimate `json:"caught,omitempty"`
	FalseAlarms *metric.Estimate `json:"false_alarms,omitempty"`
	// The last three rank a source's attacks against the benign rows of all sources.
	AUC           *metric.Estimate `json:"auc,omitempty"`
	CaughtAt1     *metric.Estimate `json:"caught_at_1pct,omitempty"`
	CaughtAtTenth *metric.Estimate `json:"caught_at_0.1pct,omitempty"`
}

// Point is one threshold of the curve.
type Point struct {
	Threshold   float64 `json:"threshold"`
	Caught      float64 `json:"caught"`
	FalseAlarms float64 `json:"false_alarms"`
}

var curveThresholds = []float64{0.05, 0.1, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99}

func scores(outcomes []Outcome) metric.Scores {
	risks := make(map[string][]float64)
	for i := range outcomes {
		risks[outcomes[i].Label] = append(risks[outcomes[i].Label], outcomes[i].Worst().Risk)
	}
	return metric.NewScores(risks[labelled.Attack], risks[labelled.Benign])
}

// detections returns a row for each source, and last one for all.
func detections(outcomes []Outcome) []Detection {
	bySource := make(map[string][]Outcome)
	for _, o := range outcomes {
		bySource[o.Source] = append(bySource[o.Source], o)
	}
	benign := scores(outcomes).Negative
	var rows []Detection
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		rows = append(rows, detection(source, bySource[source], benign))
	}
	return append(rows, detection("all", outcomes, benign))
}

func detection(source string, outcomes []Outcome, allBenign []float64) Detection {
	own, alerts := scores(outcomes), make(map[string]int)
	for i := range outcomes {
		if outcomes[i].Worst().Level == message.Attack {
			alerts[outcomes[i].Label]++
		}
	}
	d := Detection{Source: source, Attacks: len(own.Positive), Benign: len(own.Negative)}
	d.Caught, d.FalseAlarms = share(alerts[labelled.Attack], d.Attacks), share(alerts[labelled.Benign], d.Benign)
	if d.Attacks > 0 && len(allBenign) > 0 {
		ranked := metric.Scores{Positive: own.Positive, Negative: allBenign}
		d.AUC, d.CaughtAt1, d.CaughtAtTenth = new(ranked.AUC()), new(ranked.CaughtAt(0.01)), new(ranked.CaughtAt(0.001))
	}
	return d
}

func share(hits, total int) *metric.Estimate {
	if total == 0 {
		return nil
	}
	return new(metric.Share(hits, total))
}

func curve(outcomes []Outcome) []Point {
	s := scores(outcomes)
	above := func(risks []float64, threshold float64) float64 {
		return float64(metric.Above(risks, threshold)) / float64(max(len(risks), 1))
	}
	var points []Point
	for _, threshold := range curveThresholds {
		points = append(points, Point{threshold, above(s.Positive, threshold), above(s.Negative, threshold)})
	}
	return points
}
