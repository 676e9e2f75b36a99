// Package trust screens a message's source: against lists, against an organisation's people and domains, and by the
// verdicts that people have confirmed.
package trust

import "slices"

// Ruling is a person's word on a verdict.
type Ruling string

// The rulings. Withdrawn undoes an earlier one.
const (
	Real      Ruling = "real"
	Fine      Ruling = "fine"
	Withdrawn Ruling = ""
)

// maxRulings is how many of each kind a standing keeps.
const maxRulings = 8

// Standing lists the latest cases in which a sender was ruled on. Nothing that the sender writes changes it.
type Standing struct {
	Real []uint64 `json:"real,omitempty"`
	Fine []uint64 `json:"fine,omitempty"`
}

// Ruled returns the standing with a ruling, which replaces any earlier one on the same case.
func (s Standing) Ruled(caseID uint64, ruling Ruling) Standing {
	file := func(cases []uint64, kind Ruling) []uint64 {
		cases = slices.DeleteFunc(slices.Clone(cases), func(id uint64) bool { return id == caseID })
		if kind == ruling {
			cases = append(cases, caseID)
		}
		return cases[max(len(cases)-maxRulings, 0):]
	}
	return Standing{file(s.Real, Real), file(s.Fine, Fine)}
}
