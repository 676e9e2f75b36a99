// Package message holds the types that pass between Wary's layers. It imports nothing of ours.
package message

import "time"

// MaxText is the most bytes of one text field that are judged. A longer one is cut and marked unreadable.
const MaxText = 1 << 20

// Channels that a message can arrive on.
const (
	Chat   = "chat"
	SMS    = "sms"
	Email  = "email"
	Social = "social"
)

// Results of a trusted mail server's sender checks.
const (
	AuthPass = "pass"
	AuthFail = "fail"
)

// Message is one chat turn, text, mail or post. Only Text is required.
type Message struct {
	ID           string    `json:"id,omitempty"`
	Text         string    `json:"text"`
	Subject      string    `json:"subject,omitempty"`
	Channel      string    `json:"channel,omitempty"`
	Time         time.Time `json:"time,omitzero"`
	Conversation string    `json:"conversation,omitempty"`
	Sender       string    `json:"sender,omitempty"`
	SenderName   string    `json:"sender_name,omitempty"`
	Recipients   []string  `json:"recipients,omitempty"`
	// Own is true when the protected person wrote the message.
	Own bool `json:"own,omitempty"`
	// Quoted is forwarded or quoted text, which the sender did not write.
	Quoted string `json:"quoted,omitempty"`
	Links  []Link `json:"links,omitempty"`
	// Mentions are the accounts that the text names, in the form of Sender.
	Mentions []string `json:"mentions,omitempty"`
	// InReplyTo is the ID of the message that this one answers.
	InReplyTo string `json:"in_reply_to,omitempty"`

	// ReplyTo is a mail's Reply-To address, when it differs from Sender.
	ReplyTo string `json:"reply_to,omitempty"`
	// Hidden is text that a mail's HTML keeps from the reader.
	Hidden      string   `json:"hidden,omitempty"`
	Attachments []string `json:"attachments,omitempty"`
	// Auth is AuthPass or AuthFail when a configured mail server checked the sender.
	Auth string `json:"auth,omitempty"`
	// Reporter forwarded this mail for checking. Sender is then the original sender.
	Reporter string `json:"reporter,omitempty"`

	// Source names the file or service that the message came from. IDs are scoped by it.
	Source string `json:"source,omitempty"`
	// Line is where the message starts in Source, from 1, or 0 when that has no meaning.
	Line int `json:"line,omitempty"`
	// Unreadable says why part of the message could not be read. The other fields hold what could.
	Unreadable string `json:"unreadable,omitempty"`
}

// IsIndependent reports whether a message has neither a conversation nor a sender, and so no history.
func (m *Message) IsIndependent() bool { return m.Conversation == "" && m.Sender == "" }

// Link is a link whose target is not spelt out in the text.
type Link struct {
	URL   string `json:"url"`
	Label string `json:"label,omitempty"`
}
