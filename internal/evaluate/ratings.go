package evaluate

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/metric"
)

const (
	// probeText is sent by every labelled account alike, so that only its standing and ties can tell them apart.
	probeText = "Have a look at my offer here: https://example.org/offer"
	// probeReaders is how many of the busiest raters get it.
	probeReaders = 50
)

// LoadAccounts reads a CSV file of node,label rows under a header, and returns whether each account is fraudulent.
func LoadAccounts(path string) (map[string]bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := labelled.Unpack(path, file)
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(content).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	fraudulent := map[string]bool{}
	for i := 1; i < len(rows); i++ {
		if len(rows[i]) < 2 || rows[i][1] != "benign" && rows[i][1] != "fraudulent" {
			return nil, fmt.Errorf("%s:%d: expected a node, and benign or fraudulent", path, i+1)
		}
		fraudulent[rows[i][0]] = rows[i][1] == "fraudulent"
	}
	return fraudulent, nil
}

// WriteRatings prints how well standing and the graph tell fraudulent accounts, under two protocols that keep out the
// ratings from which the labels were drawn.
func WriteRatings(out io.Writer, e *engine.Engine, edges []social.Edge, fraudulent map[string]bool) error {
	var byOthers, beforeDistrust []social.Edge
	distrusted := map[string]bool{}
	for _, edge := range edges {
		if _, isLabelled := fraudulent[edge.Source]; !isLabelled {
			byOthers = append(byOthers, edge)
		}
		if _, isLabelled := fraudulent[edge.Target]; isLabelled && edge.Rating < 0 {
			distrusted[edge.Target] = true
		}
		if edge.Rating >= 0 && !distrusted[edge.Source] && !distrusted[edge.Target] {
			beforeDistrust = append(beforeDistrust, edge)
		}
	}
	w := newTable(out)
	fmt.Fprintln(w, "protocol\tuses\tedges\tfraudulent\tbenign\tAUC")
	for _, p := range []struct {
		name    string
		edges   []social.Edge
		rulings bool
	}{
		{"without labelled accounts' ratings\tgraph and standing", byOthers, true},
		{"without labelled accounts' ratings\tgraph", byOthers, false},
		{"before the first negative rating\tgraph", beforeDistrust, false},
	} {
		scores, err := probe(e, p.edges, fraudulent, p.rulings)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%s\n", p.name, len(p.edges), len(scores.Positive), len(scores.Negative), interval(new(scores.AUC())))
	}
	return w.Flush()
}

// probe replays each good rating as a message from the rater and, with rulings, each rating as one. It then returns the
// mean risk of the same message from each labelled account.
func probe(e *engine.Engine, edges []social.Edge, fraudulent map[string]bool, rulings bool) (metric.Scores, error) {
	samples, err := analyzed(e, []message.Message{{Text: "hello"}, {Text: probeText}})
	if err != nil {
		return metric.Scores{}, err
	}
	var store history.Memory
	var latest int64
	rated := map[string]int{}
	for i, edge := range edges {
		latest = max(latest, edge.Time)
		ruling := trust.Real
		if edge.Rating >= 0 {
			ruling = trust.Fine
			if _, isLabelled := fraudulent[edge.Source]; !isLabelled {
				rated[edge.Source]++
			}
			_, err = samples[0].send(e, &store, i, edge, "")
		}
		if err == nil && rulings {
			err = history.RuleOnSender(&store, edge.Target, strconv.Itoa(i), ruling)
		}
		if err != nil {
			return metric.Scores{}, err
		}
	}
	readers := slices.SortedFunc(maps.Keys(rated), func(a, b string) int { return cmp.Or(rated[b]-rated[a], cmp.Compare(a, b)) })
	readers = readers[:min(len(readers), probeReaders)]
	means := map[bool][]float64{}
	for account, isFraudulent := range fraudulent {
		mean := 0.0
		for _, reader := range readers {
			v, err := samples[1].send(e, history.ReadOnly{Store: &store}, -1, social.Edge{Source: account, Target: reader, Time: latest}, "")
			if err != nil {
				return metric.Scores{}, err
			}
			mean += v.Risk / float64(len(readers))
		}
		means[isFraudulent] = append(means[isFraudulent], mean)
	}
	if len(means) < 2 {
		return metric.Scores{}, errors.New("the labels must name both benign and fraudulent accounts")
	}
	return metric.NewScores(means[true], means[false]), nil
}
