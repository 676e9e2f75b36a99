// Package reply tells a person what to do about a message.
package reply

import (
	"cmp"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
)

var withhold = map[string]string{
	ontology.Secret:  "Do not share any password, code or card number.",
	ontology.Details: "Do not give out any details.",
	ontology.Money:   "Do not pay, buy or change any payment details.",
	ontology.Click:   "Do not open the link or attachment.",
	ontology.Install: "Do not install anything or give access.",
	ontology.Channel: "Do not use the contact details in the message.",
}

var checks = map[string]string{
	"it_support":  "Ask your IT desk, through the contact you already have.",
	"bank":        "Ring the number on the back of your card.",
	"executive":   "Ring the person on the number you already have.",
	"colleague":   "Ring the person on the number you already have.",
	"family":      "Ring them on their old number first.",
	"supplier":    "Confirm with the supplier, on the number in your own records.",
	"government":  "Look the agency up yourself, and contact it that way.",
	"delivery":    "Track the parcel in the carrier's own app or site.",
	"service":     "Sign in through the app or a bookmark, and look there.",
	"marketplace": "Keep talk and payment on the marketplace itself.",
	"extortion":   "Do not answer. Keep the message, and report it.",
}

var recoveries = map[string]string{
	ontology.Secret:  "Change or cancel what was given at once, and sign out of other sessions.",
	ontology.Details: "Tell your IT contact what was shared, and expect messages that use it.",
	ontology.Money:   "Ring your bank now, and ask it to stop the payment.",
	ontology.Click:   "Change any password that you typed after the click.",
	ontology.Install: "Take the device off the network, and tell your IT contact.",
}

// moves add to the advice for the actions that ask more than care and a check.
var moves = map[message.Action]string{
	message.Stall:    " Take your time: nothing real is lost by waiting.",
	message.Decoy:    " If you answer, give only a decoy.",
	message.Block:    " Consider blocking the sender.",
	message.Escalate: " Tell whoever looks after your security.",
}

// Advice returns what to do about a verdict, or nothing when it is safe.
func Advice(v *message.Verdict) string {
	switch {
	case v.Level == message.Safe:
		return ""
	case v.Leak:
		return "If this is not sent yet, do not send it. Otherwise: " + recoveries[v.Discloses[0]]
	}
	first := "Do not act on this message."
	if len(v.Asks) > 0 {
		first = withhold[v.Asks[0]]
	}
	return first + " " + cmp.Or(checks[v.Pretext], "Check with the supposed sender through a contact that you already trust.") + moves[v.Action]
}
