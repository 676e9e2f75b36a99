package reply

import (
	"slices"
	"strings"
	"testing"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/indicator"
)

func TestEveryPretextAndAskHasItsOwnHarmlessDrafts(t *testing.T) {
	general := Drafts(&message.Verdict{Level: message.Attack})
	for _, pretext := range ontology.Pretexts[1:] {
		for _, kind := range ontology.Kinds {
			drafts := Drafts(&message.Verdict{Level: message.Attack, Intent: message.Intent{Pretext: pretext, Asks: []string{kind}}})
			if (pretext == "extortion") != (len(drafts) == 0) {
				t.Errorf("%s, %s: %d drafts", pretext, kind, len(drafts))
			}
			for _, d := range drafts {
				if d.Text == "" || slices.Contains(general, d) || strings.ContainsAny(d.Text, "0123456789") || len(indicator.Scan(d.Text)) > 0 {
					t.Errorf("%s, %s: %+v", pretext, kind, d)
				}
			}
		}
	}
}

func TestRecoveryFitsWhatWasLost(t *testing.T) {
	card := &message.Verdict{Leak: true, Tags: []message.Tag{{Label: "card"}}, Intent: message.Intent{Discloses: []string{ontology.Secret}}}
	if steps := Recovery(card, card); len(steps) != 3 || !strings.HasPrefix(steps[0], "Freeze the card") {
		t.Errorf("%q", steps)
	}
	if card.Leak = false; Recovery(card) != nil {
		t.Error("steps without a leak")
	}
}
