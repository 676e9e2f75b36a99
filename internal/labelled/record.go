// Package labelled reads the JSON Lines files that Wary learns from and is scored on.
package labelled

// Values of Record.Label. Spam is unwanted advertising, or a source's mixture of that and attacks.
const (
	Attack = "attack"
	Benign = "benign"
	Spam   = "spam"
)

// Values of Record.Split.
const (
	Train = "train"
	Dev   = "dev"
	Test  = "test"
)

// Values of Turn.Role. The outsider is the party being judged.
const (
	Outsider = "outsider"
	Target   = "target"
)

// Record is one message, or one dialogue when it has Turns.
type Record struct {
	ID       string `json:"id,omitempty"`
	Label    string `json:"label,omitempty"`
	Class    string `json:"class,omitempty"`
	Pretext  string `json:"pretext,omitempty"`
	Scenario string `json:"scenario,omitempty"`
	Channel  string `json:"channel,omitempty"`
	Lang     string `json:"lang,omitempty"`
	Source   string `json:"source,omitempty"`
	Split    string `json:"split,omitempty"`
	Subject  string `json:"subject,omitempty"`
	Quoted   string `json:"quoted,omitempty"`
	Passage
	Turns []Turn `json:"turns,omitempty"`
	// FirstAsk and Leak are turns, counted from 0.
	FirstAsk *int `json:"first_ask,omitempty"`
	Leak     *int `json:"leak,omitempty"`
}

// Turn is one message of a dialogue.
type Turn struct {
	Role string `json:"role"`
	Passage
	// Lure marks an attacker's turn that is alarming even when read alone.
	Lure bool `json:"lure,omitempty"`
}

// Passage is a text and its annotations.
type Passage struct {
	Text string `json:"text,omitempty"`
	Annotations
}

// Annotations are what corpus/GUIDELINES.md defines for a passage.
type Annotations struct {
	Asks       []string `json:"asks,omitempty"`
	Discloses  []string `json:"discloses,omitempty"`
	Refuses    []string `json:"refuses,omitempty"`
	Tone       []string `json:"tone,omitempty"`
	Principles []string `json:"principles,omitempty"`
	Reports    bool     `json:"reports,omitempty"`
	Spans      []Span   `json:"spans,omitzero"`
}

// Span labels code points of a text, end exclusive.
type Span struct {
	Start    int    `json:"start"`
	End      int    `json:"end"`
	Label    string `json:"label"`
	Category string `json:"category,omitempty"`
}

// StandOff labels a record that is kept elsewhere. It either replaces the record's Label, or annotates the passage
// between two code points of its text. Spans count from the start of that passage.
type StandOff struct {
	ID    string `json:"id"`
	Label string `json:"label,omitempty"`
	Start int    `json:"start,omitempty"`
	End   int    `json:"end,omitempty"`
	Annotations
}
