package evaluate

import (
	"fmt"
	"iter"
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/detect/rule"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
)

func evidenceOf(v *message.Verdict, code string) *message.Evidence {
	if at := slices.IndexFunc(v.Evidence, func(e message.Evidence) bool { return e.Code == code }); at >= 0 {
		return &v.Evidence[at]
	}
	return nil
}

// RuleFailures judges each of a rule's examples, with no other rule and no other history, and describes those that fail.
func RuleFailures(e *engine.Engine, settings judge.Settings, r *rule.Rule) (failures []string, err error) {
	settings.Rules = []rule.Rule{*r}
	if e, err = e.With(settings); err != nil {
		return nil, err
	}
	for _, example := range r.Examples {
		messages := slices.Clone(example.Messages)
		for i := range messages {
			read.Bound(&messages[i])
		}
		var verdicts collector
		if err := e.Stream(slices.Values(messages), new(history.Memory), &verdicts); err != nil {
			return nil, err
		}
		last, problem := &verdicts[len(verdicts)-1], ""
		switch fault, matched := evidenceOf(last, judge.CodeRuleError), evidenceOf(last, r.Code()) != nil; {
		case fault != nil:
			problem = "cannot be judged. " + fault.Detail
		case matched == example.Matches:
			continue
		case matched:
			problem = "matches, and must not"
		default:
			problem = "does not match, and must"
		}
		failures = append(failures, fmt.Sprintf("%s: rule %s: example %d %s", example.Place, r.Name, example.Number, problem))
	}
	return failures, nil
}

// Change is a message whose verdict new rules change.
type Change struct {
	ID           string        `json:"id"`
	Conversation string        `json:"conversation,omitempty"`
	Before       message.Level `json:"before"`
	After        message.Level `json:"after"`
	// Rules are the new ones that match. There are none when the change follows from an earlier message's.
	Rules []string `json:"rules,omitempty"`

	Message *message.Message `json:"-"`
	Verdict *message.Verdict `json:"-"`
}

// ReplayTotals count what a replay saw. Matches has a count for each new rule.
type ReplayTotals struct {
	Read, Raised, Lowered int
	Matches               []int
}

// Replay judges messages with two engines, each with a history of its own, and visits those on which they differ.
func Replay(before, after *engine.Engine, added []rule.Rule, messages iter.Seq[message.Message], visit func(*Change) error) (ReplayTotals, error) {
	totals := ReplayTotals{Matches: make([]int, len(added))}
	var oldHistory, newHistory history.Memory
	err := before.Walk(messages, func(m *message.Message, f *analyze.Findings) error {
		was, err := before.Decide(m, f, &oldHistory)
		if err != nil {
			return err
		}
		now, err := after.Decide(m, f, &newHistory)
		if err != nil {
			return err
		}
		totals.Read++
		change := Change{ID: m.ID, Conversation: m.Conversation, Before: was.Level, After: now.Level, Message: m, Verdict: &now}
		for i := range added {
			if evidenceOf(&now, added[i].Code()) != nil {
				totals.Matches[i]++
				change.Rules = append(change.Rules, added[i].Name)
			}
		}
		switch {
		case was.Level == now.Level:
			return nil
		case now.Risk > was.Risk:
			totals.Raised++
		default:
			totals.Lowered++
		}
		return visit(&change)
	}, func() error { return nil })
	return totals, err
}
