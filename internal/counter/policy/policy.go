package policy

import (
	"cmp"

	"github.com/wary/wary/internal/detect/rule"
	"github.com/wary/wary/internal/message"
)

// Actions are the defender's moves.
var Actions = []message.Action{
	message.Allow, message.Watch, message.Warn, message.Verify, message.Stall, message.Decoy, message.Block, message.Escalate,
}

// Policy is safe for concurrent use. Its zero value warns of attacks and watches what is suspicious.
type Policy struct {
	// Rules come before the table, and the first that holds decides.
	Rules []Rule
	Table Table
}

// Rule chooses an action, or forbids one, when a condition holds.
type Rule struct {
	Action message.Action
	Never  bool
	// Source is the condition as it was written.
	Source string
	when   rule.Condition[Situation]
}

// holds takes a condition that fails as false, which leaves the choice to the rest of the policy and to its floor.
func (r *Rule) holds(s *Situation) bool {
	holds, err := r.when.Holds(s)
	return holds && err == nil
}

// Choose returns the action for an outsider's message.
func (p *Policy) Choose(s *Situation) message.Action {
	if s.Verdict == string(message.Safe) {
		return message.Allow
	}
	return p.Bound(s, p.Table[s.State()])
}

// Bound returns the action for a message that is not safe, when the table or a learner proposes one. Whatever it
// proposes and the rules say, an attack at least warns.
func (p *Policy) Bound(s *Situation, proposed message.Action) message.Action {
	floor := Floor(s.State())
	action := cmp.Or(proposed, floor)
	for i := range p.Rules {
		if r := &p.Rules[i]; !r.Never && r.holds(s) {
			action = r.Action
			break
		}
	}
	// Nobody is told to mislead a sender who is merely suspicious.
	if action == message.Decoy && (floor != message.Warn || !s.WantsData()) {
		action = message.Stall
	}
	for i := range p.Rules {
		if r := &p.Rules[i]; r.Never && r.Action == action && r.holds(s) {
			return floor
		}
	}
	if floor == message.Warn && !Disturbs(action) {
		return floor
	}
	return action
}

// Disturbs reports whether an action interrupts anybody.
func Disturbs(action message.Action) bool { return action != message.Allow && action != message.Watch }
