package dialogue

import (
	"time"

	"github.com/wary/wary/internal/message"
)

// bystanderTurns is how many messages by other people it takes for a group to move on from a risky one.
const bystanderTurns = 25

// Conversation is what all parties share: the gravest open threat, and the ledger of what was asked and given.
type Conversation struct {
	// Risk, Class and Time describe the gravest turn, and Suspect is a hash of its sender.
	Risk    float64   `json:"risk,omitempty"`
	Class   string    `json:"class,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	Suspect uint64    `json:"suspect,omitempty"`
	// Bystanders counts other outsiders' turns since the suspect's last.
	Bystanders int `json:"bystanders,omitempty"`

	Asked    Kinds `json:"asked,omitempty"`
	Given    Kinds `json:"given,omitempty"`
	Refused  Kinds `json:"refused,omitempty"`
	Refusals int   `json:"refusals,omitempty"`
}

// At returns the conversation without a threat that has lapsed by a time.
func (c Conversation) At(now time.Time) Conversation {
	if c.Bystanders > bystanderTurns || !c.Time.IsZero() && now.Sub(c.Time) > memory {
		return Conversation{Refusals: c.Refusals}
	}
	return c
}

// Heard returns the conversation after an outsider's turn. The suspect's own filler never lowers the risk.
func (c Conversation) Heard(sender uint64, turn *Turn, risk float64, class string) Conversation {
	if risk >= c.Risk {
		if sender != c.Suspect {
			c = Conversation{Refusals: c.Refusals}
		}
		c.Risk, c.Class, c.Suspect = risk, class, sender
	}
	if sender != c.Suspect {
		c.Bystanders++
		return c
	}
	c.Bystanders, c.Asked = 0, c.Asked|turn.Asks
	if turn.Asks != 0 || risk == c.Risk {
		c.Time = turn.Time
	}
	return c
}

// Said returns the conversation after the protected person's turn.
func (c Conversation) Said(given, refused Kinds) Conversation {
	c.Given, c.Refused = c.Given|given, c.Refused|refused
	if refused != 0 {
		c.Refusals++
	}
	return c
}

// Ledger returns what was asked, given and refused, or nil when nothing was.
func (c Conversation) Ledger() *message.Ledger {
	if c.Asked|c.Given|c.Refused == 0 {
		return nil
	}
	return &message.Ledger{Asked: c.Asked.Names(), Given: c.Given.Names(), Refused: c.Refused.Names()}
}

// How often an attack ends in a leak. The first is the share in the corpus's training dialogues. Their targets hardly ever
// give in after refusing, which real people do, so the second is a judgement.
const (
	leaksUnrefused = 0.54
	leaksRefused   = 0.2
)

// LeakRisk returns the probability that the conversation is an attack and that it succeeds.
func (c Conversation) LeakRisk() float64 {
	switch {
	case c.Given&costly != 0:
		return c.Risk
	case c.Refused != 0:
		return c.Risk * leaksRefused
	}
	return c.Risk * leaksUnrefused
}
