package main

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/wary/wary/internal/detect/link"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
)

// tally counts, by label, the rows that have a link and those on which each code fired.
type tally struct {
	rows  map[string]float64
	fired map[[2]string]float64
}

func count(rows []row, weights map[string]float64) tally {
	t := tally{map[string]float64{}, map[[2]string]float64{}}
	for _, r := range rows {
		var found []link.Found
		for _, f := range indicator.Scan(r.Text) {
			if f.Kind == indicator.URL || f.Kind == indicator.Domain {
				found = append(found, link.Found{Indicator: f})
			}
		}
		if len(found) == 0 {
			continue
		}
		t.rows[r.Label]++
		for _, e := range link.Check(&message.Message{Text: r.Text, Subject: r.Subject}, found) {
			t.fired[[2]string{e.Code, r.Label}]++
			weights[e.Code] = e.Weight
		}
	}
	return t
}

// cells gives a code's rates and the log of their ratio, with one added to each count.
func (t tally) cells(code string) string {
	attacks, benign := t.fired[[2]string{code, "attack"}], t.fired[[2]string{code, "benign"}]
	ratio := math.Log((attacks + 1) / t.rows["attack"] / ((benign + 1) / t.rows["benign"]))
	return fmt.Sprintf(" %.2f / %.2f | %.1f |", 100*attacks/t.rows["attack"], 100*benign/t.rows["benign"], ratio)
}

func measure(data string) {
	weights := map[string]float64{}
	tallies := []tally{
		count(labelled(data, "messages", "train"), weights),
		count(labelled(data, "messages", "dev"), weights),
		count(labelled(data, "knowledge", "dev"), weights),
	}
	fmt.Print("| code | weight | train messages | ln ratio | dev messages | ln ratio | dev URLs | ln ratio |\n",
		"| --- | --- | --- | --- | --- | --- | --- | --- |\n| rows with a link | |")
	for _, t := range tallies {
		fmt.Printf(" %.0f / %.0f | |", t.rows["attack"], t.rows["benign"])
	}
	for _, code := range slices.Sorted(maps.Keys(weights)) {
		fmt.Printf("\n| `%s` | %g |", code, weights[code])
		for _, t := range tallies {
			fmt.Print(t.cells(code))
		}
	}
	fmt.Println()
}
