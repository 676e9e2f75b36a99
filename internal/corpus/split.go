package corpus

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/wary/wary/internal/labelled"
)

// SplitReport says what Split did.
type SplitReport struct {
	// Rows counts the rows of each of labelled.Splits.
	Rows [3]int
	// Moved counts the rows that had a split, and left it to join their group in one more held back.
	Groups, Largest, Moved int
}

// Split gives every record a split, keeping groups whole and each label's shares close to those asked for. A group keeps
// the most held-back split that any of its rows has, so no test row is ever trained on.
func Split(records []labelled.Record, dev, test float64, seed uint64) SplitReport {
	all := shuffledGroups(records, seed)
	report := SplitReport{Groups: len(all)}
	given := func(rows []int) int {
		part := -1
		for _, row := range rows {
			part = max(part, slices.Index(labelled.Splits, records[row].Split))
		}
		return part
	}
	d := newDealer(1-dev-test, dev, test)
	var open [][]int
	assign := func(rows []int, part int) {
		d.give(records, rows, part)
		report.Rows[part], report.Largest = report.Rows[part]+len(rows), max(report.Largest, len(rows))
		for _, row := range rows {
			if old := records[row].Split; old != "" && old != labelled.Splits[part] {
				report.Moved++
			}
			records[row].Split = labelled.Splits[part]
		}
	}
	for _, rows := range all {
		if part := given(rows); part >= 0 {
			assign(rows, part)
		} else {
			open = append(open, rows)
		}
	}
	for _, rows := range open {
		assign(rows, d.neediest(records, rows))
	}
	return report
}

// shuffledGroups returns the groups at random, but the large ones first, so that the small ones can even out the shares.
func shuffledGroups(records []labelled.Record, seed uint64) [][]int {
	all := groups(records)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	large := len(records) / 20
	slices.SortStableFunc(all, func(a, b []int) int { return cmp.Compare(max(len(b), large), max(len(a), large)) })
	return all
}

// dealer shares groups out among parts.
type dealer struct {
	shares []float64
	// owed holds how many rows of each label each part lacks.
	owed []map[string]float64
}

func newDealer(shares ...float64) dealer {
	d := dealer{shares: shares}
	for range shares {
		d.owed = append(d.owed, map[string]float64{})
	}
	return d
}

func (d dealer) neediest(records []labelled.Record, rows []int) int {
	sizes := map[string]float64{}
	for _, row := range rows {
		sizes[records[row].Label]++
	}
	needs := make([]float64, len(d.shares))
	for part, share := range d.shares {
		for _, row := range rows {
			needs[part] += d.owed[part][records[row].Label] + share*sizes[records[row].Label]
		}
	}
	return slices.Index(needs, slices.Max(needs))
}

func (d dealer) give(records []labelled.Record, rows []int, to int) {
	for _, row := range rows {
		for part, share := range d.shares {
			d.owed[part][records[row].Label] += share
		}
		d.owed[to][records[row].Label]--
	}
}
