package game

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/wary/wary/internal/message"
)

// sample holds a figure from each seed.
type sample []float64

// interval returns the mean and half the width of its 95% interval.
func (s sample) interval() (mean, reach float64) {
	mean, deviation := stat.MeanStdDev(s, nil)
	n := float64(len(s))
	return mean, distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * deviation / math.Sqrt(n)
}

func (s sample) show(decimals int) string {
	mean, reach := s.interval()
	return fmt.Sprintf("%.*f ± %.*f", decimals, mean, decimals, reach)
}

// over divides seed by seed, since a seed's policies meet the same dialogues.
func (s sample) over(other sample) sample { return floats.DivTo(make(sample, len(s)), s, other) }

// markdown builds tables that read well both in a terminal and in a document.
type markdown struct{ strings.Builder }

func (m *markdown) table(caption string, rows [][]string) {
	widths := make([]int, len(rows[0]))
	rule := make([]string, len(widths))
	for i := range widths {
		for _, row := range rows {
			widths[i] = max(widths[i], len([]rune(row[i])))
		}
		rule[i] = strings.Repeat("-", widths[i])
	}
	fmt.Fprintf(m, "%s\n\n", caption)
	for _, row := range slices.Insert(rows, 1, rule) {
		for i, cell := range row {
			fmt.Fprintf(m, "| %-*s ", widths[i], cell)
		}
		m.WriteString("|\n")
	}
	m.WriteString("\n")
}

// String returns the study as Markdown.
func (s *Study) String() string {
	var m markdown
	fmt.Fprintf(&m, "Simulated, not measured on people. Means of %d seeds with 95%% intervals; costs and leaks are per 1,000 senders.\n\n", len(s.results[0].cost))
	m.table("Against strategies and dialogues that were not trained on, and against an attacker trained on each policy:", s.policyRows())
	m.table("Each learner's cost over each rival's, seed by seed:", s.rivalRows())
	m.table("Learning curves, as cost after so many episodes:", s.curveRows())
	m.table("When one assumption is wrong and nothing is retrained, as q-learning's cost over that of warn at attack / of the tuned threshold and action:", s.shiftRows())
	m.table("The dialogues observed, and how many had an outsider's turn at each verdict or worse:", sourceRows(s.setup.Dialogues))
	return strings.TrimSuffix(m.String(), "\n")
}

func (s *Study) policyRows() [][]string {
	rows := [][]string{{"policy", "cost", "leaks", "honest disturbed, %", "cost, best response"}}
	for _, r := range s.results {
		rows = append(rows, []string{
			r.name, r.cost.show(0), r.leaks.show(2), r.disturbed.show(1), r.worstCase.show(0),
		})
	}
	return rows
}

// rivalRows compare each learner with each policy that is not learnt.
func (s *Study) rivalRows() [][]string {
	learners := s.results[independent : minimax+1]
	rows := [][]string{{"rival", learners[0].name, learners[1].name}}
	for _, rival := range slices.Concat(s.results[:independent], s.results[minimax+1:]) {
		row := []string{rival.name}
		for _, learner := range learners {
			ratio, finding := learner.cost.over(rival.cost), "no clear difference"
			if mean, reach := ratio.interval(); mean+reach < 1 {
				finding = "cheaper"
			} else if mean-reach > 1 {
				finding = "dearer"
			}
			row = append(row, ratio.show(2)+", "+finding)
		}
		rows = append(rows, row)
	}
	return rows
}

func (s *Study) curveRows() [][]string {
	start := s.results[untuned].cost.show(0)
	rows := [][]string{{"episodes", string(IndependentQ), string(MinimaxQ)}, {"0", start, start}}
	for stage := range stages {
		rows = append(rows, []string{fmt.Sprint((stage + 1) * s.setup.share(stages)), s.curves[0][stage].show(0), s.curves[1][stage].show(0)})
	}
	return rows
}

func (s *Study) shiftRows() [][]string {
	rows := [][]string{{"assumption", "meaning", "value", "halved", "doubled"}}
	for i, one := range Catalogue {
		row := []string{one.Name, one.About, fmt.Sprint(*one.field(&s.setup.Assumptions))}
		for _, ratios := range s.shifts[i] {
			row = append(row, fmt.Sprintf("%.2f / %.2f", stat.Mean(ratios[0], nil), stat.Mean(ratios[1], nil)))
		}
		rows = append(rows, row)
	}
	return rows
}

func sourceRows(dialogues []Dialogue) [][]string {
	rows := [][]string{{"source", "label", "dialogues", "suspicious", "attack"}}
	for _, group := range bySource(dialogues) {
		label := map[bool]string{false: "benign", true: "attack"}[group[0].Attack]
		row := []string{strings.Trim(fmt.Sprintf("%q", group[0].Source), `"`), label, fmt.Sprint(len(group))}
		for _, levels := range [][]message.Level{{message.Suspicious, message.Attack}, {message.Attack}} {
			count := 0
			for _, d := range group {
				if slices.ContainsFunc(d.Turns, func(t Turn) bool { return t.Move != Disguise && slices.Contains(levels, message.Level(t.Verdict)) }) {
					count++
				}
			}
			row = append(row, fmt.Sprint(count))
		}
		rows = append(rows, row)
	}
	return rows
}
