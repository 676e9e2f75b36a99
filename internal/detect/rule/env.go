package rule

import (
	"strings"
	"time"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
)

// Env is what an expression can name. docs/rules.md describes each field.
type Env struct {
	Text         string    `expr:"text"`
	Subject      string    `expr:"subject"`
	Quoted       string    `expr:"quoted"`
	Channel      string    `expr:"channel"`
	Conversation string    `expr:"conversation"`
	Time         time.Time `expr:"time"`
	Sender       string    `expr:"sender"`
	SenderName   string    `expr:"sender_name"`
	SenderDomain string    `expr:"sender_domain"`
	Auth         string    `expr:"auth"`
	Recipients   []string  `expr:"recipients"`
	Attachments  []string  `expr:"attachments"`
	Hosts        []string  `expr:"hosts"`
	Phones       []string  `expr:"phones"`
	Wallets      []string  `expr:"wallets"`

	Risk       float64  `expr:"risk"`
	Class      string   `expr:"class"`
	Pretext    string   `expr:"pretext"`
	Asks       []string `expr:"asks"`
	Principles []string `expr:"principles"`
	Tone       []string `expr:"tone"`
	Tags       []string `expr:"tags"`
	Evidence   []string `expr:"evidence"`
	Obfuscated bool     `expr:"obfuscated"`

	Relation   string   `expr:"relation"`
	Standing   string   `expr:"standing"`
	Campaign   bool     `expr:"campaign"`
	FirstTime  bool     `expr:"first_time"`
	Unanswered int      `expr:"unanswered"`
	Turns      int      `expr:"turns"`
	Refusals   int      `expr:"refusals"`
	Asked      []string `expr:"asked"`
	Given      []string `expr:"given"`
}

// NewEnv describes a message, its verdict so far and the history before it.
func NewEnv(m *message.Message, f *analyze.Findings, v *message.Verdict, h *history.Snapshot) Env {
	approaches, answered := h.Sender.Approaches()
	env := Env{
		Text: strings.ToLower(f.Restored), Subject: strings.ToLower(m.Subject), Quoted: strings.ToLower(m.Quoted),
		Channel: m.Channel, Conversation: m.Conversation, Time: m.Time, Auth: m.Auth,
		Sender: social.Account(m.Sender), SenderName: strings.ToLower(m.SenderName),
		Risk: v.Risk, Class: v.Class, Pretext: v.Pretext, Asks: v.Asks, Principles: v.Principles, Tone: v.Tone, Obfuscated: v.Obfuscated,
		Relation: v.Relation, Standing: v.Standing, Campaign: v.Campaign != "",
		FirstTime: m.Sender != "" && h.Sender.Since == 0, Unanswered: approaches - answered, Turns: len(h.Thread.Turns),
		Refusals: h.Conversation.Refusals, Asked: h.Conversation.Asked.Names(), Given: h.Conversation.Given.Names(),
	}
	env.SenderDomain = trust.HostOf(env.Sender)
	for _, recipient := range m.Recipients {
		env.Recipients = append(env.Recipients, social.Account(recipient))
	}
	for _, name := range m.Attachments {
		env.Attachments = append(env.Attachments, strings.ToLower(name))
	}
	for _, tag := range v.Tags {
		env.Tags = append(env.Tags, tag.Label)
	}
	for _, e := range v.Evidence {
		env.Evidence = append(env.Evidence, e.Code)
	}
	trust.EachIndicator(m, f.Indicators, func(found indicator.Indicator, _ message.Span) {
		switch found.Kind {
		case indicator.URL, indicator.Domain, indicator.IP:
			env.Hosts = append(env.Hosts, found.Host)
		case indicator.Phone:
			env.Phones = append(env.Phones, social.Account(found.Value))
		case indicator.Wallet:
			env.Wallets = append(env.Wallets, found.Value)
		}
	})
	return env
}
