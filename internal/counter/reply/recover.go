package reply

import (
	"slices"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/secret"
)

var leafSteps = map[string]string{
	secret.Password:     "Reset the password, here and wherever else it is used, and turn on a second factor.",
	secret.Code:         "Open the account that sent the code, sign out of all sessions, and remove any device or recovery contact that you do not know.",
	secret.Card:         "Freeze the card, and ring the number on its back to have it replaced.",
	secret.BankAccount:  "Ring your bank, and ask it to watch the account for new payees and debits.",
	secret.Key:          "Revoke the key or token and issue a new one. For a recovery phrase, move the funds to a new wallet now.",
	secret.GovernmentID: "Tell the office that issued the number, and put a fraud alert or a freeze on your credit file.",
	secret.GiftCard:     "Ring the gift card's issuer with the receipt, and ask it to freeze the balance.",
}

// Recovery returns the steps to take after the verdicts that are leaks, each step once.
func Recovery(verdicts ...*message.Verdict) (steps []string) {
	add := func(step string) {
		if step != "" && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	for _, v := range verdicts {
		if !v.Leak {
			continue
		}
		for _, tag := range v.Tags {
			add(leafSteps[tag.Label])
		}
		for _, kind := range ontology.Kinds {
			if slices.Contains(v.Discloses, kind) {
				add(recoveries[kind])
			}
		}
	}
	if steps != nil {
		add("Keep the conversation as evidence, report it, and distrust anyone who offers to recover the loss.")
	}
	return steps
}
