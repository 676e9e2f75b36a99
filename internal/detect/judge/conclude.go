package judge

import (
	"fmt"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/rule"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/nn"
)

const (
	codeCleared = "cleared_duplicate"
	// CodeRuleError is the evidence of a rule whose condition failed on a message.
	CodeRuleError = "rule_error"
	// exemptMargin is how far under the suspicious threshold an exempt message is put, in log-odds.
	exemptMargin = 2
)

// conclude applies what overrules the evidence: another fusion, a ruling and the rules. It reports whether the message
// was made safe.
func (j *Judge) conclude(m *message.Message, f *analyze.Findings, h *history.Snapshot, v *message.Verdict, t *tally, s *source) (exempt bool) {
	if j.settings.Fusion == Mean {
		t.add("fusion_mean", "The risk is the mean of the source, graph and text scores.", Logit(min(max(MeanOf(v.Components), 1e-12), 1-1e-12))-t.logit, message.Span{})
	}
	if s.cleared {
		t.lower(codeCleared, "Nearly the same message from this sender was confirmed as fine.", Logit(j.settings.Suspicious)-exemptMargin)
	}
	if len(j.settings.Rules) > 0 {
		soFar := *v
		soFar.Risk, soFar.Evidence = nn.Sigmoid(t.logit), t.evidence
		env := rule.NewEnv(m, f, &soFar, h)
		exempt = j.applyRules(&env, t, f.Terms[0].Span)
		if s.blocked {
			t.raise("blocked", "No rule lowers what the block list names.", Logit(j.settings.Attack), f.Terms[0].Span)
			return false
		}
	}
	if exempt = exempt || s.cleared; exempt {
		v.Group, v.Campaign = "", ""
	}
	return exempt
}

// MeanOf returns SEAD's risk, in which a sender who is not known to be related is guilty.
func MeanOf(c message.Components) float64 {
	graph := 1.0
	if c.Graph != nil {
		graph = *c.Graph
	}
	return (c.Source + graph + c.Text) / 3
}

// applyRules adds weights, then least verdicts, then exemptions, so that the order of rules does not matter.
func (j *Judge) applyRules(env *rule.Env, t *tally, words message.Span) (exempt bool) {
	var floors, exemptions []*rule.Rule
	for i := range j.settings.Rules {
		r := &j.settings.Rules[i]
		switch holds, err := r.When.Holds(env); {
		case err != nil:
			t.add(CodeRuleError, fmt.Sprintf("The rule %q failed: %v.", r.Name, err), 0, message.Span{})
		case !holds:
		case r.Exempt:
			exemptions = append(exemptions, r)
		case r.Verdict != "":
			floors = append(floors, r)
		default:
			t.add(r.Code(), r.Reason, r.Weight, words)
		}
	}
	for _, r := range floors {
		least := j.settings.Suspicious
		if r.Verdict == message.Attack {
			least = j.settings.Attack
		}
		t.add(r.Code(), r.Reason, max(Logit(least)-t.logit+1e-9, 0), words)
	}
	for _, r := range exemptions {
		t.lower(r.Code(), r.Reason, Logit(j.settings.Suspicious)-exemptMargin)
	}
	return len(exemptions) > 0
}
