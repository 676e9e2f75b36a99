package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"github.com/wary/wary/internal/evaluate"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ml/baseline"
	"github.com/wary/wary/internal/ml/metric"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/style"
)

// contender is one model's row in the table of baselines.
type contender struct {
	Model       string       `json:"model"`
	Caught      float64      `json:"caught"`
	FalseAlarms float64      `json:"false_alarms"`
	AUC         float64      `json:"auc"`
	CaughtAt1   float64      `json:"caught_at_1pct"`
	Classes     *classScores `json:"classes,omitempty"`
}

type classScores struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
}

func newClassScores(c metric.Confusion) *classScores {
	precision, recall := c.Macro()
	return &classScores{precision, recall}
}

// evalBaselines is "wary eval --baselines".
func (a *app) evalBaselines(cmd *cobra.Command, judging *engineFlags, records []labelled.Record, format string) error {
	splits := make(map[string][]labelled.Record)
	for _, r := range records {
		splits[r.Split] = append(splits[r.Split], r)
	}
	learnt, tested := splits[labelled.Train], splits[labelled.Test]
	attacks := newContest(learnt, tested, []string{labelled.Benign, labelled.Attack}, func(r *labelled.Record) string { return r.Label })
	if len(attacks.names) < 2 || !slices.Contains(attacks.truths, labelled.Attack) || !slices.Contains(attacks.truths, labelled.Benign) {
		return errors.New("--baselines needs attack and benign rows with text in both the train and the test split\n" +
			`hint: give each row a "split", or name files like mail.train.jsonl, and leave --split out`)
	}
	classes := newContest(learnt, tested, ontology.Classes, func(r *labelled.Record) string { return r.Class })
	withClasses := len(classes.names) > 1 && len(classes.truths) > 0
	fmt.Fprintf(cmd.ErrOrStderr(), "learning from %d rows and scoring %d; with a class, %d and %d\n",
		len(attacks.train.Rows), len(attacks.test), len(classes.train.Rows), len(classes.test))

	own, err := a.evaluate(cmd, judging, tested)
	if err != nil {
		return err
	}
	rows := []contender{waryContender(own, withClasses)}
	for _, method := range baseline.Methods {
		fmt.Fprintln(cmd.ErrOrStderr(), "training", method.Name)
		confusion, margins, err := attacks.run(cmd.Context(), method)
		if err != nil {
			return err
		}
		ranked := metric.NewScores(margins[labelled.Attack], margins[labelled.Benign])
		row := contender{method.Name, confusion.Of(labelled.Attack).Recall(), 1 - confusion.Of(labelled.Benign).Recall(),
			ranked.AUC().Value, ranked.CaughtAt(0.01).Value, nil}
		if withClasses {
			if confusion, _, err = classes.run(cmd.Context(), method); err != nil {
				return err
			}
			row.Classes = newClassScores(confusion)
		}
		rows = append(rows, row)
	}
	if format == "json" {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(rows)
	}
	return writeContenders(cmd.OutOrStdout(), rows)
}

func waryContender(r evaluate.Report, withClasses bool) contender {
	all := r.Detection[len(r.Detection)-1]
	row := contender{"Wary", all.Caught.Value, all.FalseAlarms.Value, all.AUC.Value, all.CaughtAt1.Value, nil}
	if withClasses {
		row.Classes = newClassScores(r.Classes)
	}
	return row
}

// contest is one labelling of the rows, as vectors. It has no names if there is nothing to learn from.
type contest struct {
	// names are the labels that the train rows have.
	names  []string
	train  baseline.Data
	test   []baseline.Row
	truths []string
}

func newContest(learnt, tested []labelled.Record, labels []string, labelOf func(*labelled.Record) string) contest {
	var c contest
	var documents [][]string
	for _, label := range labels {
		before := len(documents)
		for i := range learnt {
			if labelOf(&learnt[i]) == label {
				documents, c.train.Labels = append(documents, termsOf(&learnt[i])), append(c.train.Labels, len(c.names))
			}
		}
		if len(documents) > before {
			c.names = append(c.names, label)
		}
	}
	tfidf := baseline.NewTFIDF(documents)
	if c.train.Columns, c.train.Classes = tfidf.Columns(), len(c.names); c.train.Columns == 0 {
		return contest{}
	}
	for _, document := range documents {
		c.train.Rows = append(c.train.Rows, tfidf.Row(document))
	}
	for i := range tested {
		if label := labelOf(&tested[i]); slices.Contains(labels, label) {
			c.test, c.truths = append(c.test, tfidf.Row(termsOf(&tested[i]))), append(c.truths, label)
		}
	}
	return c
}

// termsOf returns a record's words and marks, and their pairs.
func termsOf(r *labelled.Record) []string {
	terms := style.Tokens(r.Subject + "\n" + r.Quoted)
	for _, passage := range r.Passages() {
		terms = append(terms, style.Tokens(passage.Text)...)
	}
	for i := range len(terms) - 1 {
		terms = append(terms, terms[i]+" "+terms[i+1])
	}
	return terms
}

// run returns a method's answers and, by true label, how far it puts the second name above the first. A tie goes to the first.
func (c *contest) run(ctx context.Context, method baseline.Method) (metric.Confusion, map[string][]float64, error) {
	classify, err := method.Fit(ctx, c.train)
	if err != nil {
		return nil, nil, err
	}
	confusion, margins := metric.Confusion{}, make(map[string][]float64)
	for i, truth := range c.truths {
		scores := classify(c.test[i])
		confusion.Add(truth, c.names[floats.MaxIdx(scores)])
		margins[truth] = append(margins[truth], scores[1]-scores[0])
	}
	return confusion, margins, nil
}

func writeContenders(out io.Writer, rows []contender) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, "model\tcaught\tfalse alarms\tAUC\tcaught at 1%")
	if rows[0].Classes != nil {
		fmt.Fprint(w, "\tclass precision\tclass recall")
	}
	for _, row := range rows {
		fmt.Fprintf(w, "\n%s\t%.3f\t%.3f\t%.3f\t%.3f", row.Model, row.Caught, row.FalseAlarms, row.AUC, row.CaughtAt1)
		if row.Classes != nil {
			fmt.Fprintf(w, "\t%.3f\t%.3f", row.Classes.Precision, row.Classes.Recall)
		}
	}
	fmt.Fprintln(w)
	return w.Flush()
}
