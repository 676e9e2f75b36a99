package reply

import (
	"cmp"
	"slices"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
)

// The purposes of a draft. Probe draws out the sender's payment details or infrastructure.
const (
	Check    = "check"
	Question = "question"
	Refuse   = "refuse"
	Stall    = "stall"
	Probe    = "probe"
)

// Draft is a reply for a person to send. It is made of fixed sentences only, so it cannot hold anything from the
// conversation: no secret, no name and no link.
type Draft struct {
	Purpose string `json:"purpose"`
	Text    string `json:"text"`
}

// role holds the sentences that fit one pretext.
type role struct{ check, question string }

var anyRole = role{
	"I'll get in touch through the contact details I already have, and we can carry on from there.",
	"Remind me when we were last in touch, and what it was about?",
}

var roles = map[string]role{
	"it_support":  {"I'll contact the IT desk on the usual number and pick this up with them.", "What's the ticket number? I'll look it up in our own system."},
	"bank":        {"I'll ring the bank on the number on my card and carry on from there.", "Can you put a message in my banking app, so that I can read it there?"},
	"executive":   {"I'll ring you on your usual number to confirm before I do anything.", "What did we settle the last time we spoke in person?"},
	"colleague":   {"I'll ring you on your usual number, or find you on the work chat.", "What did we last work on together?"},
	"supplier":    {"I'll confirm this with our usual contact, on the number in our records.", "Who signed our first order with you, and when?"},
	"government":  {"I'll contact the agency through its official site and ask about this.", "On what date did you write to me by post? I'll find the letter."},
	"delivery":    {"I'll check the delivery in the carrier's own app.", "Who sent the parcel, and on what day?"},
	"service":     {"I'll sign in the way I usually do and look at my account there.", "Can you put a notice in my account, so that I can read it there?"},
	"family":      {"I'm going to ring your old number first.", "Where were we the last time we saw each other?"},
	"recruiter":   {"I'll apply through the company's own careers page.", "What's the vacancy's reference on the company's own site?"},
	"prize":       {"I'll ask the organiser through their official site.", "When and where did I enter?"},
	"investment":  {"I'll look the firm up in the regulator's register, and ring the number listed there.", "Which regulator licenses you, and under what number?"},
	"romance":     {"I'd like to meet in person before we talk about anything like this.", "Can we have a live video call right now?"},
	"marketplace": {"Let's keep messages and payment on the marketplace itself.", "Can you make the offer through the listing, so that it shows in my account?"},
	"charity":     {"If I give, I'll do it through the charity's own site.", "What's the charity's registration number? I'll look it up."},
}

// ask holds the sentences that fit one kind of request.
type ask struct{ refuse, stall, probe string }

var anyAsk = ask{
	"Thanks, but I'm not going to take this any further.",
	"I can't look at this now. I'll come back to it later.",
	"Which organisation are you with, and what are its website and your direct number?",
}

var asks = map[string]ask{
	ontology.Secret: {
		"Sorry, I don't share passwords, codes or card details with anyone.", "I can't get to that right now. It will have to wait.",
		"In case we're cut off, what are your direct number and work email address?",
	},
	ontology.Details: {
		"Sorry, I can't give out those details here.", "I don't have that to hand. I'd have to look for it later.",
		"Which email address would that go to, and what's your direct number?",
	},
	ontology.Money: {
		"Sorry, I won't make or change a payment on the strength of a message.", "I can't make any payment today.",
		"Where exactly would the money go? Please write out the payee's name and the full account or wallet details.",
	},
	ontology.Click: {
		"Sorry, I don't open links or attachments that I wasn't expecting.", "I can't open that on this device. It will have to wait.",
		"I can't open that here. Is there another web address for it? Please write it out in full.",
	},
	ontology.Install: {
		"Sorry, I won't install anything or give access to my device.", "I'm away from that computer for the rest of the day.",
		"What's the program called, and which address does it come from? Please write it out in full.",
	},
	ontology.Channel: {
		"I'd rather keep this conversation here, thanks.", "I can't switch or call right now.",
		"Which number or account would that be? Is there a second one, in case it doesn't work?",
	},
}

// leading is the draft that carries out each action.
var leading = map[message.Action]string{message.Stall: Stall, message.Decoy: Stall, message.Block: Refuse}

// Drafts returns replies to an outsider's message, with the one that fits its action first. There are none for a safe
// message, nor for extortion, where any answer invites more.
func Drafts(v *message.Verdict) []Draft {
	if v.Level == message.Safe || v.Leak || v.Pretext == "extortion" {
		return nil
	}
	r, a := cmp.Or(roles[v.Pretext], anyRole), anyAsk
	if len(v.Asks) > 0 {
		a = asks[v.Asks[0]]
	}
	drafts := []Draft{{Check, r.check}, {Question, r.question}, {Refuse, a.refuse}, {Stall, a.stall}, {Probe, a.probe}}
	if at := slices.IndexFunc(drafts, func(d Draft) bool { return d.Purpose == leading[v.Action] }); at > 0 {
		drafts[0], drafts[at] = drafts[at], drafts[0]
	}
	return drafts
}
