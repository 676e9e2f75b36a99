package evaluate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/metric"
)

// The ways in which a simulated attack arrives, in equal shares.
const (
	stranger = iota
	impersonator
	stolen
	attackKinds
)

// The ways of scoring a message.
const (
	textAlone = iota
	papersMean
	calibrated
	methods
)

var methodNames = [methods]string{"text alone", "SEAD's mean", "calibrated"}

// sample is a labelled text, analyzed once.
type sample struct {
	message  message.Message
	findings analyze.Findings
	attack   bool
}

func analyzed(e *engine.Engine, messages []message.Message) (samples []sample, err error) {
	err = e.Walk(slices.Values(messages), func(m *message.Message, f *analyze.Findings) error {
		samples = append(samples, sample{message: *m, findings: *f})
		return nil
	}, func() error { return nil })
	return samples, err
}

// send judges the sample as a message between two people, in a conversation of its own.
func (s *sample) send(e *engine.Engine, store history.Store, conversation int, edge social.Edge, name string) (message.Verdict, error) {
	m := s.message
	m.Conversation, m.Time = strconv.Itoa(conversation), time.Unix(edge.Time, 0)
	m.Sender, m.SenderName, m.Recipients = edge.Source, name, []string{edge.Target}
	return e.Decide(&m, &s.findings, store)
}

// Traffic holds the risks that each method gave in a replay.
type Traffic struct {
	benign  [methods][]float64
	attacks [methods][attackKinds][]float64
}

// ReplayTraffic simulates attacks within real traffic. In each round, every benign text rides on one of the real edges,
// and the other edges carry a greeting that is not scored. Every attack goes once to the recipient of some edge.
func ReplayTraffic(ctx context.Context, e *engine.Engine, edges []social.Edge, records []labelled.Record, rounds int) (*Traffic, error) {
	messages := []message.Message{{Text: "hello"}}
	for i := range records {
		if len(records[i].Turns) > 0 {
			return nil, errors.New("the rows must be messages, not dialogues")
		}
		messages = append(messages, Messages(&records[i], "")...)
	}
	if len(edges) < 2*len(records) {
		return nil, fmt.Errorf("%d edges are too few for %d rows: there must be twice as many", len(edges), len(records))
	}
	samples, err := analyzed(e, messages)
	if err != nil {
		return nil, err
	}
	for i := range records {
		samples[i+1].attack = records[i].Label == labelled.Attack
	}
	var t Traffic
	for round := range rounds {
		if err := errors.Join(ctx.Err(), t.round(e, edges, samples, rand.New(rand.NewPCG(uint64(round), 1)))); err != nil {
			return nil, err
		}
	}
	if len(t.benign[0]) == 0 || slices.ContainsFunc(t.attacks[0][:], func(risks []float64) bool { return len(risks) == 0 }) {
		return nil, errors.New("there are too few benign rows or attacks, or too few people who answer each other")
	}
	return &t, nil
}

// round takes the greeting as the first sample.
func (t *Traffic) round(e *engine.Engine, edges []social.Edge, samples []sample, random *rand.Rand) error {
	var store history.Memory
	var waiting []*sample
	wrote, friends, sent := map[[2]string]bool{}, map[string][]string{}, 0
	for i, pick := range random.Perm(len(edges)) {
		edge, text := edges[i], &samples[0]
		if pick < len(samples) {
			text = &samples[pick]
		}
		if text.attack {
			waiting, text = append(waiting, text), &samples[0]
		}
		v, err := text.send(e, &store, i, edge, nameOf(edge.Source))
		if err != nil {
			return err
		}
		if text != &samples[0] {
			for method, risk := range risks(&v) {
				t.benign[method] = append(t.benign[method], risk)
			}
		}
		if pair := [2]string{edge.Source, edge.Target}; !wrote[pair] {
			if wrote[pair] = true; wrote[[2]string{edge.Target, edge.Source}] {
				friends[edge.Source], friends[edge.Target] = append(friends[edge.Source], edge.Target), append(friends[edge.Target], edge.Source)
			}
		}
		known := friends[edge.Target]
		if len(waiting) == 0 || len(known) == 0 {
			continue
		}
		kind, friend := sent%attackKinds, known[random.IntN(len(known))]
		edge.Source = "intruder" + strconv.Itoa(sent)
		name := nameOf(friend)
		switch kind {
		case stranger:
			name = nameOf(edge.Source)
		case stolen:
			edge.Source = friend
		}
		// An attack leaves no trace, or a text's near-duplicates would be found as a campaign and flatter the graph.
		if v, err = waiting[0].send(e, history.ReadOnly{Store: &store}, -1, edge, name); err != nil {
			return err
		}
		for method, risk := range risks(&v) {
			t.attacks[method][kind] = append(t.attacks[method][kind], risk)
		}
		waiting, sent = waiting[1:], sent+1
	}
	return nil
}

func risks(v *message.Verdict) [methods]float64 {
	return [methods]float64{textAlone: v.Components.Text, papersMean: judge.MeanOf(v.Components), calibrated: v.Risk}
}

// nameOf draws one of 10,000 names, so that some honest people share theirs.
func nameOf(account string) string {
	const syllables = "badafagahajakapatazu"
	n := uint64(social.Hash(account))
	syllable := func() string { n /= 10; return syllables[n%10*2:][:2] }
	return syllable() + syllable() + " " + syllable() + syllable() + "son"
}

// stolenLoss is how much recall on stolen accounts may be traded for fewer false alarms.
const stolenLoss = 0.05

// catching returns the threshold that a share of the risks exceed.
func catching(risks []float64, share float64) float64 {
	return metric.NewScores(nil, risks).Threshold(share)
}

// WriteText prints each method at its default threshold, at the one that catches as many as the text alone, and at the
// highest that also keeps up on stolen accounts.
func (t *Traffic) WriteText(out io.Writer) error {
	w := newTable(out)
	fmt.Fprintf(w, "Simulation: %d benign messages and %d attacks, counting each round.\n", len(t.benign[0]), len(slices.Concat(t.attacks[0][:]...)))
	defaults := [methods]float64{judge.DefaultAttack, judge.MeanAttack, judge.DefaultAttack}
	share := func(risks []float64, threshold float64) float64 {
		return float64(metric.Above(slices.Sorted(slices.Values(risks)), threshold)) / float64(len(risks))
	}
	recall := share(slices.Concat(t.attacks[textAlone][:]...), judge.DefaultAttack)
	stolenRecall := max(share(t.attacks[textAlone][stolen], judge.DefaultAttack)-stolenLoss, 0)
	for table, title := range []string{"default threshold", "equal recall", "and stolen within 5 points"} {
		fmt.Fprintf(w, "\n%s\tthreshold\tcaught\tstrangers\timpersonators\tstolen accounts\tfalse alarms\tAUC\n", title)
		for method, name := range methodNames {
			byKind := t.attacks[method]
			all, threshold := metric.NewScores(slices.Concat(byKind[:]...), t.benign[method]), defaults[method]
			if table > 0 && method != textAlone {
				threshold = catching(all.Positive, recall)
			}
			if table > 1 && method != textAlone {
				threshold = min(threshold, catching(byKind[stolen], stolenRecall))
			}
			fmt.Fprintf(w, "%s\t%.3f\t%.3f\t%.3f\t%.3f\t%.3f\t%.4f\t%.3f\n", name, threshold, share(all.Positive, threshold), share(byKind[stranger], threshold),
				share(byKind[impersonator], threshold), share(byKind[stolen], threshold), share(all.Negative, threshold), all.AUC().Value)
		}
	}
	return w.Flush()
}
