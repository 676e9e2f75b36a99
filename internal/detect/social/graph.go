package social

import "slices"

// Bounds on one search, so that a hub costs little more than anybody else.
const (
	mostProbes = 256
	mostHops   = 16
)

// Graph is imported knowledge of who knows whom and who goes where. It never changes, and a nil Graph is empty.
type Graph struct {
	// Each list is sorted.
	neighbours, places map[ID][]ID
}

func (g *Graph) knows(id ID) bool { return g != nil && len(g.neighbours[id]) > 0 }

func (g *Graph) joins(a, b ID) bool {
	if g == nil {
		return false
	}
	_, found := slices.BinarySearch(g.neighbours[a], b)
	return found
}

func (g *Graph) mutual(a, b ID) int {
	if g == nil {
		return 0
	}
	return common(g.neighbours[a], g.neighbours[b])
}

func (g *Graph) sharePlace(a, b ID) bool { return g != nil && common(g.places[a], g.places[b]) > 0 }

func (g *Graph) withinThree(a, b ID) bool {
	if g == nil {
		return false
	}
	if len(g.neighbours[a]) > len(g.neighbours[b]) {
		a, b = b, a
	}
	near := g.neighbours[a]
	return slices.ContainsFunc(near[:min(len(near), mostHops)], func(next ID) bool { return g.mutual(next, b) > 0 })
}

func common(a, b []ID) (count int) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, id := range a[:min(len(a), mostProbes)] {
		if _, found := slices.BinarySearch(b, id); found {
			count++
		}
	}
	return count
}
