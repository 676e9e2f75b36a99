// Package policy chooses the action for a verdict, by rules that people write or by a table that was learnt.
package policy

import (
	"slices"

	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ontology"
)

// ManyTargets is how many people a sender must have approached to count as going round.
const ManyTargets = 3

// The names and bytes at which a message's knowledge and effort are full.
const (
	fullKnowledge = 4
	fullEffort    = 600
)

// Situation is all that a policy sees, and what its conditions can name. The game can produce every field.
type Situation struct {
	Sign
	// EarlierRisk is the highest risk of the sender's earlier messages in the conversation.
	EarlierRisk float64 `expr:"earlier_risk"`
	Refusals    int     `expr:"refusals"`
	ManyTargets bool    `expr:"many_targets"`
	Known       bool    `expr:"known"`
}

// Sign is what the detector made of one message. It holds no text.
type Sign struct {
	Risk    float64  `expr:"risk" json:"risk"`
	Verdict string   `expr:"verdict" json:"verdict"`
	Asks    []string `expr:"asks" json:"asks,omitempty"`

	// The factors of Interpersonal Deception Theory, each from 0 to 1.
	Completeness   float64 `expr:"completeness" json:"completeness,omitempty"`
	Directness     float64 `expr:"directness" json:"directness,omitempty"`
	Clarity        float64 `expr:"clarity" json:"clarity,omitempty"`
	Knowledge      float64 `expr:"knowledge" json:"knowledge,omitempty"`
	Arousal        float64 `expr:"arousal" json:"arousal,omitempty"`
	NegativeAffect float64 `expr:"negative_affect" json:"negative_affect,omitempty"`
	Effort         float64 `expr:"effort" json:"effort,omitempty"`
	Control        float64 `expr:"control" json:"control,omitempty"`
}

// SignOf measures a verdict.
func SignOf(v *message.Verdict) Sign {
	has := slices.Contains[[]string]
	asks := len(v.Asks) > 0
	return Sign{
		Risk: v.Risk, Verdict: string(v.Level), Asks: v.Asks,
		Completeness:   share(HasPretext(v), len(v.Principles) > 0, asks),
		Directness:     share(asks, has(v.Tone, "imperative")),
		Clarity:        share(!v.Obfuscated, len(v.Asks) <= 1),
		Knowledge:      min(float64(len(v.Tags))/fullKnowledge, 1),
		Arousal:        share(has(v.Principles, "scarcity")),
		NegativeAffect: share(has(v.Tone, "accusing")),
		Effort:         min(float64(len(v.Restored))/fullEffort, 1),
		Control:        share(has(v.Principles, "authority"), has(v.Principles, "commitment"), has(v.Asks, ontology.Channel)),
	}
}

// HasPretext reports whether the sender takes a role.
func HasPretext(v *message.Verdict) bool { return v.Pretext != "" && v.Pretext != ontology.NoPretext }

func share(signs ...bool) float64 {
	count := 0.0
	for _, present := range signs {
		if present {
			count++
		}
	}
	return count / float64(len(signs))
}

// SituationOf describes an outsider's message from its verdict and the history that includes it.
func SituationOf(v *message.Verdict, h *history.Snapshot) Situation {
	approaches, answered := h.Sender.Approaches()
	s := Situation{
		Sign: SignOf(v), Refusals: h.Conversation.Refusals, Known: v.Relation == string(social.Known),
		ManyTargets: v.Campaign != "" || approaches-answered >= ManyTargets,
	}
	if earlier := h.Thread; len(earlier.Turns) > 1 {
		earlier.Turns = earlier.Turns[:len(earlier.Turns)-1]
		s.EarlierRisk = nn.Sigmoid(earlier.Peak())
	}
	return s
}

// WantsData reports whether the message asks for something that a decoy can stand in for.
func (s *Sign) WantsData() bool {
	return slices.Contains(s.Asks, ontology.Secret) || slices.Contains(s.Asks, ontology.Details)
}
