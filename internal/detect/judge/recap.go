package judge

import (
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/message"
)

// recapFrom is the log-odds below which a turn that asks for nothing is not worth reading in context.
const recapFrom = -4.0

// valuables are the tags of what a con is usually after.
var valuables = []string{"password", "code", "key", "card", "bank_account", "gift_card", "wallet", "government_id"}

func namesValuable(f *analyze.Findings) bool {
	return slices.ContainsFunc(f.Tags, func(tag message.Tag) bool { return slices.Contains(valuables, tag.Label) })
}

// Recap returns the turns that the analyzer should read as one before Judge, or nil. An ask may be as bare as "read it
// out", so the turn after one that names a valuable is always read in context.
func (j *Judge) Recap(m *message.Message, f *analyze.Findings, h *history.Snapshot) []string {
	if m.Own || len(h.Thread.Turns) == 0 {
		return nil
	}
	turn := newTurn(m, f, h)
	earlier := h.Thread.Before(&turn)
	if len(earlier.Turns) == 0 {
		return nil
	}
	if turn.Asks != 0 || turn.Alone >= recapFrom || turn.Valuable || earlier.Turns[len(earlier.Turns)-1].Valuable {
		return earlier.Recap(f.Gist)
	}
	return nil
}
