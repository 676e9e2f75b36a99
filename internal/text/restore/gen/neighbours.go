package main

import (
	"fmt"
	"maps"
	"slices"
)

// viperNeighbours returns the stand-ins for each letter in one of VIPER's spaces: eces, dces or ices.
func viperNeighbours(space string) map[string]string {
	columns := map[string]struct{ letter, standIn int }{"eces": {3, 0}, "dces": {0, 1}, "ices": {0, 2}}[space]
	neighbours := map[string]string{}
	for _, row := range table("viper_" + space) {
		if letter, standIn := row[columns.letter], codePoints(row[columns.standIn]); letter != standIn {
			neighbours[letter] += standIn
		}
	}
	return neighbours
}

func writeNeighbours() {
	var out []byte
	for _, space := range []string{"eces", "dces", "ices"} {
		neighbours := viperNeighbours(space)
		for _, letter := range slices.Sorted(maps.Keys(neighbours)) {
			out = fmt.Appendf(out, "%s\t%s\t%s\n", space, letter, neighbours[letter])
		}
	}
	write("../perturb/neighbours.tsv", out)
}
