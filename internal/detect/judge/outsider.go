package judge

import (
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/dialogue"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/nn"
)

// Weights in log-odds.
const (
	persistenceWeight = 1.5
	escalationWeight  = 0.7
	// mostRelief bounds how far harmless earlier turns can lower a message's risk, so filler cannot wash a lure out.
	mostRelief = 1
	// inheritedLoss is how far below a sender's gravest turn their later asks are held. It keeps a risk from feeding itself.
	inheritedLoss = 0.5
)

func newTurn(m *message.Message, f *analyze.Findings, h *history.Snapshot) dialogue.Turn {
	turn := dialogue.Turn{
		Time: m.Time, Gist: f.Gist, Alone: f.Logit(), Asks: dialogue.KindsOf(f.Asks...), Refusals: h.Conversation.Refusals,
		Pressing: slices.Contains(f.Principles, "scarcity") || slices.Contains(f.Tone, "accusing"), Valuable: namesValuable(f),
	}
	if m.ID != "" {
		turn.ID = uint64(social.Hash(m.ID))
	}
	if turn.Asks != 0 {
		turn.Vector = dialogue.Compact(f.Vector)
	}
	return turn
}

func (j *Judge) outsider(m *message.Message, f *analyze.Findings, h *history.Snapshot, v *message.Verdict) tally {
	t := tally{f.Logit(), slices.Concat(f.Terms, f.Evidence)}
	v.Class = f.Class
	turn := newTurn(m, f, h)
	earlier, words := h.Thread.Before(&turn), f.Terms[0].Span

	if f.Recap != nil {
		if gain := f.Recap.Wording - f.Wording; gain > 0 {
			t.add("context", "Together with the sender's earlier messages, this reads like a con.", gain, words)
			v.Class = f.Recap.Class
		} else {
			t.add("context", "The sender's earlier messages make this look more ordinary.", max(gain/2, -mostRelief), message.Span{})
		}
	}
	if earlier.Persists(&turn) {
		t.add("persistence", "Asks again after being refused.", persistenceWeight, words)
	}
	if earlier.Escalates(&turn) {
		t.add("escalation", "Moves on to a bigger ask, and presses for it.", escalationWeight, words)
	}
	source := j.weighSource(m, f, h, v, &t)
	turn.Judged = t.logit
	if peak := earlier.Peak(); turn.Asks != 0 && peak >= Logit(j.settings.Suspicious) {
		t.raise("earlier_risk", "Asks for something, and the sender's earlier messages were risky.", peak-inheritedLoss, words)
	}
	exempt := j.conclude(m, f, h, v, &t, &source)
	turn.Judged = min(turn.Judged, t.logit)

	sender := uint64(social.Hash(m.Sender))
	h.Thread = h.Thread.With(turn)
	h.Conversation = h.Conversation.Heard(sender, &turn, nn.Sigmoid(t.logit), v.Class)
	if !exempt && j.settings.Leak > 0 && turn.Asks != 0 && h.Conversation.Suspect == sender && h.Conversation.LeakRisk() >= j.settings.Leak {
		t.raise("leak_likely", "This conversation is likely to end with something given away.", Logit(j.settings.Attack), words)
	}
	return t
}
