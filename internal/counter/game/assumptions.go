// Package game simulates an organisation's conversations as a stochastic game between attackers and defenders, and
// learns policies in it. Attackers' moves are abstract: nothing here writes or holds the text of an attack.
package game

import (
	"fmt"
	"slices"
	"strings"
)

// Assumptions are the game's costs and chances. They are guesses, not measurements.
type Assumptions struct {
	leak, warning, check, delay, misled, blocked, analyst, queue float64

	attackers, lookalike, broadcast                                 float64
	comply, persuasion, heed, follow, caution, fatigue              float64
	unmask, report, impatience, bite, analystCatches, reviewCatches float64
}

// Assumption describes one of the Assumptions.
type Assumption struct {
	Name, About string
	Default     float64
	// Least and Most bound the value.
	Least, Most float64
	field       func(*Assumptions) *float64
}

const mostCost = 1e9

// Catalogue lists the assumptions, costs first.
var Catalogue = []Assumption{
	{"leak", "cost of a leak", 100, 0, mostCost, func(a *Assumptions) *float64 { return &a.leak }},
	{"warning", "cost of a needless warning", 1, 0, mostCost, func(a *Assumptions) *float64 { return &a.warning }},
	{"check", "cost of verifying an honest sender", 3, 0, mostCost, func(a *Assumptions) *float64 { return &a.check }},
	{"delay", "cost of stalling an honest sender", 2, 0, mostCost, func(a *Assumptions) *float64 { return &a.delay }},
	{"misled", "cost of a decoy given to an honest sender", 15, 0, mostCost, func(a *Assumptions) *float64 { return &a.misled }},
	{"blocked", "cost of a blocked customer", 30, 0, mostCost, func(a *Assumptions) *float64 { return &a.blocked }},
	{"analyst", "cost of an escalation", 10, 0, mostCost, func(a *Assumptions) *float64 { return &a.analyst }},
	{"queue", "cost of a watched message", 0.05, 0, mostCost, func(a *Assumptions) *float64 { return &a.queue }},
	{"attackers", "share of senders who attack", 0.01, 0.001, 0.5, func(a *Assumptions) *float64 { return &a.attackers }},
	{"lookalike", "share of honest senders who read exactly like an attacker", 0.002, 0, 1, func(a *Assumptions) *float64 { return &a.lookalike }},
	{"broadcast", "share of honest senders who write to many", 0.1, 0, 1, func(a *Assumptions) *float64 { return &a.broadcast }},
	{"comply", "chance that an average target gives in to a plain ask", 0.2, 0, 1, func(a *Assumptions) *float64 { return &a.comply }},
	{"persuasion", "how much the deception factors add to that", 1, 0, 10, func(a *Assumptions) *float64 { return &a.persuasion }},
	{"heed", "chance that a target takes notice of advice", 0.8, 0, 1, func(a *Assumptions) *float64 { return &a.heed }},
	{"follow", "chance that one who takes notice also verifies, stalls, gives a decoy or blocks", 0.7, 0, 1, func(a *Assumptions) *float64 { return &a.follow }},
	{"caution", "share of a target's trust that a heeded warning removes", 0.6, 0, 1, func(a *Assumptions) *float64 { return &a.caution }},
	{"fatigue", "share of a target's heed that each needless alert removes", 0.1, 0, 1, func(a *Assumptions) *float64 { return &a.fatigue }},
	{"unmask", "chance that verifying shows an attacker up", 0.85, 0, 1, func(a *Assumptions) *float64 { return &a.unmask }},
	{"report", "chance that an unmasked attacker is then shut out for everybody", 0.3, 0, 1, func(a *Assumptions) *float64 { return &a.report }},
	{"impatience", "chance that a stalled attacker drops the target", 0.2, 0, 1, func(a *Assumptions) *float64 { return &a.impatience }},
	{"bite", "chance that an attacker uses a decoy and is shut out", 0.5, 0, 1, func(a *Assumptions) *float64 { return &a.bite }},
	{"analyst_catches", "chance that an escalation shuts an attacker out", 0.8, 0, 1, func(a *Assumptions) *float64 { return &a.analystCatches }},
	{"review_catches", "chance that a watched message does", 0.03, 0, 1, func(a *Assumptions) *float64 { return &a.reviewCatches }},
}

// Assume returns the default assumptions with some changed.
func Assume(changes map[string]float64) (Assumptions, error) {
	var a Assumptions
	var names []string
	for _, one := range Catalogue {
		value, changed := changes[one.Name]
		if !changed {
			value = one.Default
		}
		if !(value >= one.Least && value <= one.Most) {
			return a, fmt.Errorf("%s, the %s, must lie between %g and %g", one.Name, one.About, one.Least, one.Most)
		}
		*one.field(&a), names = value, append(names, one.Name)
	}
	for name := range changes {
		if !slices.Contains(names, name) {
			return a, fmt.Errorf("%q is not an assumption: expected one of %s", name, strings.Join(names, ", "))
		}
	}
	return a, nil
}

// scaled multiplies one assumption, within its bounds.
func (a Assumptions) scaled(one Assumption, factor float64) Assumptions {
	value := one.field(&a)
	*value = min(max(*value*factor, one.Least), one.Most)
	return a
}
