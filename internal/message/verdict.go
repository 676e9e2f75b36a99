package message

// Level says how much attention a message deserves.
type Level string

// The levels, from least to most alarming.
const (
	Safe       Level = "safe"
	Suspicious Level = "suspicious" // worth a look in the queue
	Attack     Level = "attack"     // interrupt someone
)

// Action is the move that Wary advises. Allow and Watch disturb nobody.
type Action string

// The moves that Wary can advise.
const (
	Allow    Action = "allow"
	Watch    Action = "watch"
	Warn     Action = "warn"
	Verify   Action = "verify"
	Stall    Action = "stall"
	Decoy    Action = "decoy"
	Block    Action = "block"
	Escalate Action = "escalate"
)

// Verdict is the judgement of one message, from it and those before it only.
type Verdict struct {
	ID           string `json:"id"`
	Conversation string `json:"conversation,omitempty"`
	Level        Level  `json:"verdict"`
	// Risk lies between 0 and 1.
	Risk float64 `json:"risk"`
	// Class is the kind of attack, and is empty when the message is safe.
	Class string `json:"class,omitempty"`
	// Restored is the text with any disguise undone.
	Restored   string `json:"restored"`
	Obfuscated bool   `json:"obfuscated"`
	Tags       []Tag  `json:"tags,omitempty"`
	// TagRelations join Tags. They are set when an outsider's message is not safe.
	TagRelations []Relation `json:"tag_relations,omitempty"`
	Intent
	// Claim is set when an outsider's message is not safe.
	Claim *Claim `json:"claim,omitempty"`
	// Leak is true when an own message gives sensitive data away in a risky conversation.
	Leak bool `json:"leak,omitempty"`
	// LeakRisk is the probability that the conversation ends in a leak if nobody steps in.
	LeakRisk float64 `json:"leak_risk,omitempty"`
	// Ledger lists what was asked for and given so far. It is set when the conversation is risky.
	Ledger *Ledger `json:"ledger,omitempty"`
	// Components are set for an outsider's message.
	Components Components `json:"components,omitzero"`
	// Relation is how the sender stands to the reader, such as "contact" or "stranger", and is empty when that is unknown.
	Relation string `json:"relation,omitempty"`
	// Standing is "blocked", "bad", "allowed", "good" or "member" when lists, rulings or the organisation know the sender.
	Standing string `json:"standing,omitempty"`
	// Group is shared by lures that look alike. Campaign is the same id, once the group has reached enough people, so
	// Group finds a campaign's first messages.
	Group    string `json:"group,omitempty"`
	Campaign string `json:"campaign,omitempty"`
	Action   Action `json:"action"`
	// Advice tells the reader what to do, and is empty when the message is safe.
	Advice   string     `json:"advice,omitempty"`
	Evidence []Evidence `json:"evidence"`
}

// Components are SEAD's three scores. Each lies between 0 and 1, and rises with the threat.
type Components struct {
	Source float64 `json:"source"`
	// Graph is nil when nothing is known of how the sender stands to the reader.
	Graph *float64 `json:"graph"`
	Text  float64  `json:"text"`
}

// Intent is what a message tries to do, honest or not.
type Intent struct {
	Asks       []string `json:"asks,omitempty"`
	Discloses  []string `json:"discloses,omitempty"`
	Refuses    []string `json:"refuses,omitempty"`
	Pretext    string   `json:"pretext,omitempty"`
	Principles []string `json:"principles,omitempty"`
	Tone       []string `json:"tone,omitempty"`
}

// Claim says who the sender passes for, whom they address, and what they want.
type Claim struct {
	Claimed   string `json:"claimed,omitempty"`
	Addressed string `json:"addressed,omitempty"`
	Wanted    string `json:"wanted,omitempty"`
}

// Ledger lists the kinds of thing that an outsider asked for and that the protected person gave or refused.
type Ledger struct {
	Asked   []string `json:"asked,omitempty"`
	Given   []string `json:"given,omitempty"`
	Refused []string `json:"refused,omitempty"`
}

// Tag marks a mention or a value of sensitive data.
type Tag struct {
	Span
	Category string `json:"category"`
	// Label is the ontology's leaf.
	Label string `json:"label"`
}

// Relation says that one span IS, or is OF, another. From and To are indices into the spans.
type Relation struct {
	Type string `json:"type"`
	From int    `json:"from"`
	To   int    `json:"to"`
}

// Evidence is one reason for a verdict.
type Evidence struct {
	Code string `json:"code"`
	// Detail is a plain sentence. It may quote the message, so it is as hostile as the message.
	Detail string `json:"detail"`
	// Weight is what the reason adds to the risk, in log-odds. It is negative when it reassures.
	Weight float64 `json:"weight"`
	Span
}
