package evaluate

import (
	"cmp"
	"slices"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/metric"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/token"
)

// Report holds every figure that the records have labels for.
type Report struct {
	Detection []Detection `json:"detection"`
	// Verdicts counts labels against verdicts, and Classes true classes against predicted ones.
	Verdicts metric.Confusion `json:"verdicts"`
	Curve    []Point          `json:"curve"`
	Classes  metric.Confusion `json:"classes,omitempty"`
	// Tags counts words by category, and Asks messages by kind. Both need records with spans.
	Tags map[string]metric.Counts `json:"tags,omitempty"`
	Asks map[string]metric.Counts `json:"asks,omitempty"`
	// These two are shares of the dialogues that have a leak.
	WarnedBeforeLeak *metric.Estimate `json:"warned_before_leak,omitempty"`
	LeakSeen         *metric.Estimate `json:"leak_seen,omitempty"`
}

// Summarize scores outcomes.
func Summarize(outcomes []Outcome) Report {
	r := Report{
		Detection: detections(outcomes), Curve: curve(outcomes), Verdicts: metric.Confusion{}, Classes: metric.Confusion{},
		Tags: make(map[string]metric.Counts), Asks: make(map[string]metric.Counts),
	}
	var leaks, warned, seen int
	for i := range outcomes {
		o := &outcomes[i]
		if o.Label != "" {
			r.Verdicts.Add(o.Label, string(o.Worst().Level))
		}
		if slices.Contains(ontology.Classes, o.Class) {
			r.Classes.Add(o.Class, cmp.Or(o.Worst().Class, string(message.Safe)))
		}
		if o.Spans != nil || slices.ContainsFunc(o.Turns, func(turn labelled.Turn) bool { return turn.Spans != nil }) {
			for j := range o.Verdicts {
				countTags(r.Tags, o.passage(j), o.Verdicts[j].Tags)
				count(r.Asks, o.passage(j).Asks, o.Verdicts[j].Asks)
			}
		}
		if o.Leak != nil {
			leaks++
			if slices.ContainsFunc(o.Verdicts[:*o.Leak], func(v message.Verdict) bool { return v.Level == message.Attack }) {
				warned++
			}
			if o.Verdicts[*o.Leak].Leak {
				seen++
			}
		}
	}
	r.WarnedBeforeLeak, r.LeakSeen = share(warned, leaks), share(seen, leaks)
	return r
}

func count(counts map[string]metric.Counts, truths, predictions []string) {
	for _, label := range truths {
		c := counts[label]
		c.True++
		counts[label] = c
	}
	for _, label := range predictions {
		c := counts[label]
		c.Predicted++
		if slices.Contains(truths, label) {
			c.Hits++
		}
		counts[label] = c
	}
}

func countTags(counts map[string]metric.Counts, passage *labelled.Passage, tags []message.Tag) {
	offsets := message.NewOffsets(passage.Text)
	for start, end := range token.Split(passage.Text) {
		if token.ShapeOf(passage.Text[start:end]) == token.Mark {
			continue
		}
		at := offsets.Point(start)
		var truths, predictions []string
		for _, s := range passage.Spans {
			if s.Start <= at && at < s.End {
				truths = append(truths, cmp.Or(s.Category, s.Label))
			}
		}
		for _, tag := range tags {
			if tag.Start <= at && at < tag.End {
				predictions = append(predictions, tag.Category)
			}
		}
		count(counts, truths, predictions)
	}
}
