package evaluate

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/wary/wary/internal/ml/metric"
	"github.com/wary/wary/internal/report"
)

// WriteText prints a report as tables. Brackets hold 95% intervals.
func (r *Report) WriteText(out io.Writer) error {
	w := newTable(out)
	writeDetections(w, "source", r.Detection)
	writeConfusion(w, "label \\ verdict", r.Verdicts)
	fmt.Fprintln(w, "\nthreshold\tcaught\tfalse alarms")
	for _, p := range r.Curve {
		fmt.Fprintf(w, "%.2f\t%.3f\t%.4f\n", p.Threshold, p.Caught, p.FalseAlarms)
	}
	if len(r.Classes) > 0 {
		writeConfusion(w, "class \\ predicted", r.Classes)
		precision, recall := r.Classes.Macro()
		fmt.Fprintf(w, "class precision %.3f, recall %.3f\n", precision, recall)
	}
	writeCounts(w, "tags, by word", r.Tags)
	writeCounts(w, "asks", r.Asks)
	if r.WarnedBeforeLeak != nil {
		fmt.Fprintf(w, "\nwarned before the leak\t%s\nleak seen\t%s\n", interval(r.WarnedBeforeLeak), interval(r.LeakSeen))
	}
	return w.Flush()
}

// WriteDetections prints rows of figures as one table, whose first column has a title.
func WriteDetections(out io.Writer, title string, rows []Detection) error {
	w := newTable(out)
	writeDetections(w, title, rows)
	return w.Flush()
}

func newTable(out io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(out, 0, 0, 2, ' ', 0) }

func writeDetections(w io.Writer, title string, rows []Detection) {
	fmt.Fprintln(w, title+"\tattacks\tbenign\tcaught\tfalse alarms\tAUC\tcaught at 1%\tcaught at 0.1%")
	for _, d := range rows {
		fmt.Fprintf(w, "%s\t%d\t%d\t%s\t%s\t%s\t%s\t%s\n", report.Plain(d.Source), d.Attacks, d.Benign,
			interval(d.Caught), interval(d.FalseAlarms), interval(d.AUC), interval(d.CaughtAt1), interval(d.CaughtAtTenth))
	}
}

func interval(e *metric.Estimate) string {
	if e == nil {
		return "-"
	}
	return fmt.Sprintf("%.3f [%.3f %.3f]", e.Value, e.Low, e.High)
}

func writeConfusion(w io.Writer, title string, c metric.Confusion) {
	columns := slices.DeleteFunc(c.Labels(), func(label string) bool { return c.Of(label).Predicted == 0 })
	fmt.Fprintf(w, "\n%s\t%s\n", title, strings.Join(columns, "\t"))
	for _, truth := range slices.Sorted(maps.Keys(c)) {
		fmt.Fprint(w, truth)
		for _, predicted := range columns {
			fmt.Fprintf(w, "\t%d", c[truth][predicted])
		}
		fmt.Fprintln(w)
	}
}

func writeCounts(w io.Writer, title string, counts map[string]metric.Counts) {
	if len(counts) > 0 {
		fmt.Fprintf(w, "\n%s\tprecision\trecall\tF1\tsupport\n", title)
	}
	for _, label := range slices.Sorted(maps.Keys(counts)) {
		c := counts[label]
		fmt.Fprintf(w, "%s\t%.3f\t%.3f\t%.3f\t%d\n", report.Plain(label), c.Precision(), c.Recall(), c.F1(), c.True)
	}
}
