package tune

import (
	"math/rand/v2"
	"slices"
)

// Fold is one of Count parts of the rows.
type Fold struct {
	Index, Count int
	Seed         uint64
}

// Split returns the rows outside a fold and those in it. The folds share each stratum as evenly as they can while the
// rows of a group stay together.
func Split[R any](rows []R, fold Fold, keys func(*R) (stratum, group string)) (rest, held []R) {
	var groups []string
	members, strata := make(map[string][]int), make([]string, len(rows))
	for i := range rows {
		var group string
		if strata[i], group = keys(&rows[i]); members[group] == nil {
			groups = append(groups, group)
		}
		members[group] = append(members[group], i)
	}
	rand.New(rand.NewPCG(fold.Seed, 0)).Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })

	type cell struct {
		fold    int
		stratum string
	}
	dealt, sizes := make(map[cell]int), make([]int, fold.Count)
	for _, group := range groups {
		// A fold's size only breaks ties.
		crowding := slices.Clone(sizes)
		for index := range crowding {
			for _, i := range members[group] {
				crowding[index] += dealt[cell{index, strata[i]}] * len(rows)
			}
		}
		emptiest := slices.Index(crowding, slices.Min(crowding))
		for _, i := range members[group] {
			dealt[cell{emptiest, strata[i]}]++
			sizes[emptiest]++
			if emptiest == fold.Index {
				held = append(held, rows[i])
			} else {
				rest = append(rest, rows[i])
			}
		}
	}
	return rest, held
}
