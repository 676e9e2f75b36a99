package corpus

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ml/metric"
	"github.com/wary/wary/internal/text/token"
)

// outside labels a word in no span.
const outside = "O"

// Agreement compares two annotators. A kappa is nil when there was nothing to compare.
type Agreement struct {
	// Kappa is over the labels of the Words that both put in a span, and CategoryKappa over their categories.
	Kappa         *float64 `json:"kappa"`
	CategoryKappa *float64 `json:"category_kappa"`
	// AllWordsKappa also counts the words that one or both left unmarked.
	AllWordsKappa *float64 `json:"all_words_kappa"`
	// SpanF1 counts the spans with the same offsets and label.
	SpanF1   float64 `json:"span_f1"`
	Words    int     `json:"words"`
	Records  int     `json:"records"`
	Unpaired int     `json:"unpaired"`
	// Table counts words by the first annotator's category and then the second's, and LabelTable by their labels.
	Table      metric.Confusion `json:"table"`
	LabelTable metric.Confusion `json:"label_table"`
	// Fields holds the kappa of each other annotation that was used. Each option of a list counts as a yes or a no.
	Fields        map[string]float64 `json:"fields"`
	Disagreements []Dispute          `json:"disagreements"`
}

// Agree measures how far two annotators agree.
func Agree(pairs []Pair) Agreement {
	result := Agreement{Records: len(pairs), Table: metric.Confusion{}, LabelTable: metric.Confusion{}, Fields: map[string]float64{}, Disagreements: []Dispute{}}
	labels, categories, fields := metric.Confusion{}, metric.Confusion{}, map[string]metric.Confusion{}
	used, all := map[string]bool{}, questions()
	var spans metric.Counts
	for _, pair := range pairs {
		for i, a := range pair.A.Passages() {
			b := passageAt(pair.B, i)
			spans.True, spans.Predicted = spans.True+len(a.Spans), spans.Predicted+len(b.Spans)
			spans.Hits += len(a.Spans) - len(without(a.Spans, b.Spans))
			others := wordSpans(b)
			for n, x := range wordSpans(a) {
				y := others[n]
				result.Table.Add(x.Category, y.Category)
				if result.LabelTable.Add(x.Label, y.Label); x.Label != outside && y.Label != outside {
					labels.Add(x.Label, y.Label)
					categories.Add(x.Category, y.Category)
					result.Words++
				}
			}
		}
		pair.eachAnswer(all, func(q *question, _ int, a, b string) {
			if used[q.name] = used[q.name] || a+b != ""; fields[q.name] == nil {
				fields[q.name] = metric.Confusion{}
			}
			if q.options == nil {
				fields[q.name].Add(a, b)
			}
			for _, option := range q.options {
				fields[q.name].Add(strconv.FormatBool(slices.Contains(strings.Fields(a), option)), strconv.FormatBool(slices.Contains(strings.Fields(b), option)))
			}
		})
		result.Disagreements = append(result.Disagreements, pair.disputes(all)...)
	}
	for name, table := range fields {
		if used[name] {
			result.Fields[name] = table.Kappa()
		}
	}
	result.Kappa, result.CategoryKappa, result.AllWordsKappa, result.SpanF1 = kappa(labels), kappa(categories), kappa(result.LabelTable), spans.F1()
	return result
}

func kappa(table metric.Confusion) *float64 {
	if len(table) == 0 {
		return nil
	}
	return new(table.Kappa())
}

// wordSpans returns the labels of each word of a passage.
func wordSpans(p *labelled.Passage) (words []labelled.Span) {
	tags := tagsOf(p)
	for start, end := range token.Split(p.Text) {
		if token.ShapeOf(p.Text[start:end]) == token.Mark {
			continue
		}
		word := labelled.Span{Label: outside, Category: outside}
		if i := tagOver(tags, start, end); i >= 0 {
			word = p.Spans[i]
		}
		words = append(words, word)
	}
	return words
}
