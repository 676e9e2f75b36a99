package dialogue

import (
	"slices"

	"github.com/wary/wary/internal/ontology"
)

// Kinds is a set of ontology.Kinds. Stored history depends on their order.
type Kinds uint8

var costly = KindsOf(ontology.Costly...)

// KindsOf returns the set of the named kinds.
func KindsOf(names ...string) Kinds {
	var set Kinds
	for _, name := range names {
		if i := slices.Index(ontology.Kinds, name); i >= 0 {
			set |= 1 << i
		}
	}
	return set
}

// Names lists the set's kinds.
func (k Kinds) Names() []string {
	var names []string
	for i, name := range ontology.Kinds {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}
